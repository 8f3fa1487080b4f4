from collections.abc import Sequence
from typing import TypeAlias

from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.tricks.policy import Policy

Temper: TypeAlias = tuple[float, float, float]
TEMPERS: Sequence[Temper]

class Inference:
    def __init__(
        self, info_set: TrickInfoSet, policy: Policy, tempers: Sequence[Temper], rapport: float
    ) -> None: ...
