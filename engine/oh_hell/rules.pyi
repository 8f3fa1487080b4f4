from facedown.engine.tricks.board import Board, TrickGame

BID_BONUS: int

class OhHell(TrickGame):
    def __init__(self, seats: int, tricks: int) -> None: ...
    def scores(self, board: Board) -> list[int]: ...
