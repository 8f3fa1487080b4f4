from facedown.games.basketball.rules import Basketball
from facedown.search.network import Network

NETWORK_ROWS: int

class Planner:
    def __init__(self, game: Basketball, network: Network, value_weight: float = 1) -> None: ...
