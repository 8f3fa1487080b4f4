from collections.abc import Callable
from typing import Any

from facedown.authoring.rules.table import Run

def ask_policy(policy: Callable[[Any], str], run: Run) -> str: ...
