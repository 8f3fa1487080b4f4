from collections.abc import Sequence

from facedown.engine.tricks.position import TrickGame, TrickPosition
from facedown.v1.spades_pb2 import SpadesRules

BAGS_PER_PENALTY: int

class Spades(TrickGame):
    def __init__(
        self,
        rules: SpadesRules,
        scores: Sequence[int] = ...,
        bags: Sequence[int] = ...,
        rounds_after: int = 0,
    ) -> None: ...
    def progress(self, position: TrickPosition, side: int) -> tuple[int, int]: ...
    def result(
        self, position: TrickPosition, side: int, bags: int
    ) -> tuple[int, int, int, int]: ...
