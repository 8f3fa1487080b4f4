from collections.abc import Sequence

from facedown.engine.tricks.position import TrickGame, TrickPosition
from facedown.v1.spades_pb2 import SpadesRules

MOST_PASSED: int

class Spades(TrickGame):
    def __init__(
        self,
        rules: SpadesRules,
        deck: int,
        scores: Sequence[int] = ...,
        bags: Sequence[int] = ...,
        rounds_after: int = 0,
    ) -> None: ...
    def stake(self, seat: int) -> float: ...
    def progress(self, position: TrickPosition, side: int) -> tuple[int, int]: ...
    def is_blindfolded(self, position: TrickPosition, seat: int) -> bool: ...
    def result(
        self, position: TrickPosition, side: int, bags: int
    ) -> tuple[int, int, int, int]: ...
