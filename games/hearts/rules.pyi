from collections.abc import Sequence

from facedown.engine.tricks.position import TrickGame, TrickPosition
from facedown.v1.hearts_pb2 import HeartsRules

CARDS_PASSED: int

class Hearts(TrickGame):
    def __init__(
        self, rules: HeartsRules, pass_to: int, scores: Sequence[int] = ..., rounds_after: int = 0
    ) -> None: ...
    def points(self, cards: int) -> int: ...
    def is_broken(self, position: TrickPosition) -> bool: ...
    def result(self, position: TrickPosition) -> tuple[list[int], int | None]: ...
