from facedown.engine.tricks.position import TrickGame, TrickPosition

BID_BONUS: int

class OhHell(TrickGame):
    def __init__(self, seats: int, tricks: int) -> None: ...
    def scores(self, position: TrickPosition) -> list[int]: ...
