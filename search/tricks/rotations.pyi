from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.tricks.policy import Policy

def deal_luck(
    info_set: TrickInfoSet,
    policy: Policy,
    hands: list[int],
    openings: list[int],
    seed: int,
    playouts: int,
) -> list[float]: ...
