from collections.abc import Sequence

from facedown.engine.tricks.position import TrickGame, TrickPosition

BID_BONUS: int

class OhHell(TrickGame):
    def __init__(
        self,
        seats: int,
        tricks: int,
        hook: bool = True,
        trumps: bool = True,
        scoring: int = ...,
        totals: Sequence[int] = (),
        variance: float = 0,
    ) -> None: ...
    def scores(self, position: TrickPosition) -> list[int]: ...
    @property
    def scoring(self) -> int: ...
    @property
    def is_usual(self) -> bool: ...
