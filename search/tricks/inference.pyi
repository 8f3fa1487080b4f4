from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.tricks.policy import Policy

class Inference:
    def __init__(self, info_set: TrickInfoSet, policy: Policy, oddness: float) -> None: ...
