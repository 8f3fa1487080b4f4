from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.tricks.policy import Policy

def is_ending(info_set: TrickInfoSet) -> bool: ...

class Ending:
    def __init__(self, info_set: TrickInfoSet, policy: Policy, sprint: int) -> None: ...
