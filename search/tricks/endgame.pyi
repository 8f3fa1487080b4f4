from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.tricks.policy import Policy

def is_endgame(info_set: TrickInfoSet) -> bool: ...

class Endgame:
    def __init__(self, info_set: TrickInfoSet, policy: Policy, solver_nodes: int) -> None: ...
