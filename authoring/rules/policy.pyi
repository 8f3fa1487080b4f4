from collections.abc import Callable
from typing import Any

from facedown.authoring.rules.run import Run

def ask_policy(policy: Callable[[Any], str], run: Run) -> str: ...
def policy_move(view: Any) -> str: ...
