from collections.abc import Sequence

from facedown.games.basketball.planner import Planner
from facedown.search.network import Network

def practise(planner: Planner, gradient: Network, seed: int, games: int) -> None: ...

class Response:
    def __init__(
        self, frozen: Planner, planners: Sequence[Planner], gradients: Sequence[Network]
    ) -> None: ...
    def play(self, seed: int, seat: int) -> float: ...
