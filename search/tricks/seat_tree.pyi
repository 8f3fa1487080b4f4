from facedown.search.tricks.playouts import Playouts

class SeatTree:
    def __init__(
        self, playouts: Playouts, seat: int, trust: float, margin_weight: float
    ) -> None: ...
    @property
    def size(self) -> int: ...
