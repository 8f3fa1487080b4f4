from facedown.engine.tricks.board import TrickInfoSet
from facedown.search.tricks.policy import Policy

class Inference:
    def __init__(self, info_set: TrickInfoSet, policy: Policy, oddness: float) -> None: ...
