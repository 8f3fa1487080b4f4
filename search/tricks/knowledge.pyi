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
        depth: int = 99,
        blurs: bool = False,
        minds_trumps: bool = True,
        memory: int = 99,
        trust: float = ...,
        solver_nodes: int = ...,
        least_gain: float = ...,
        stacked: tuple[int, float] = ...,
        kept: tuple[int, Sequence[float]] = ...,
        stake: float = 1,
        margin_weight: float = 0,
    ) -> None: ...
    @property
    def policy(self) -> Policy: ...
    @property
    def tree(self) -> SeatTree | None: ...
    def doubt(self, moves: int, hopeless: int = 0) -> None: ...
    def can_keep(self, bid: int) -> bool: ...
    def logits(self, forgets: bool = True) -> list[float]: ...
