from facedown.games.basketball.planner import Planner
from facedown.search.network import Network

def practise(planner: Planner, gradient: Network, seed: int, games: int) -> None: ...
