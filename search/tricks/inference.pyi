from collections.abc import Sequence

from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.tricks.policy import Policy
from facedown.search.tricks.tuning import OpponentType

class Inference:
    def __init__(
        self,
        info_set: TrickInfoSet,
        policy: Policy,
        opponent_types: Sequence[OpponentType],
        partner_sharpening: float,
        kept: tuple[int, Sequence[float]],
    ) -> None: ...
