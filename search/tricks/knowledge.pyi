from collections.abc import Sequence

from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.knowledge import Knowledge
from facedown.search.tricks.policy import Policy
from facedown.search.tricks.seat_tree import SeatTree
from facedown.search.tricks.tuning import OpponentType

class TrickKnowledge(Knowledge):
    def __init__(
        self,
        info_set: TrickInfoSet,
        policy: Policy,
        *,
        opponent_types: Sequence[OpponentType] = ...,
        partner_sharpening: float = 1,
        solves: bool = True,
        plans: bool = True,
        call_margin: float = 0,
        depth: int = 99,
        memory: int = 99,
        trust: float = ...,
        futile: int = ...,
        discouraged: int = ...,
        solver_nodes: int = ...,
        stacked: tuple[int, float] = ...,
    ) -> None: ...
    @property
    def policy(self) -> Policy: ...
    @property
    def tree(self) -> SeatTree | None: ...
    def logits(self) -> list[float]: ...
