from collections.abc import Sequence

from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.knowledge import Knowledge
from facedown.search.tricks.inference import Temper
from facedown.search.tricks.own_tree import OwnTree
from facedown.search.tricks.policy import Policy

class TrickKnowledge(Knowledge):
    def __init__(
        self,
        info_set: TrickInfoSet,
        policy: Policy,
        *,
        tempers: Sequence[Temper] = ...,
        rapport: float = 1,
        solves: bool = True,
        plans: bool = True,
        absurd: float = 0,
        foresight: int = 99,
        memory: int = 99,
        trust: float = 60,
        futile: int = ...,
        frowned_on: int = ...,
        sprint: int = 512,
        stacked: tuple[int, float] = ...,
    ) -> None: ...
    @property
    def policy(self) -> Policy: ...
    @property
    def tree(self) -> OwnTree | None: ...
    def logits(self) -> list[float]: ...
