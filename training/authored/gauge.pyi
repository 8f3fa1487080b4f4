from collections.abc import Callable, Sequence
from typing import Any

from facedown.authoring.learning.model import Model
from facedown.authoring.rules.options import Setup

def gauge(
    model: Model,
    setup: Setup,
    policy: Callable[[Any], str] | None,
    seed: int,
    seconds: float,
    deals: int,
) -> list[Any]: ...
def result_of(setup: Setup, both: Sequence[Sequence[float]]) -> float | tuple[float, float]: ...
