from facedown.engine.tricks.position import TrickInfoSet
from facedown.search.knowledge import Knowledge
from facedown.search.tricks.policy import Policy

class TrickKnowledge(Knowledge):
    def __init__(
        self,
        info_set: TrickInfoSet,
        policy: Policy,
        *,
        infers: bool = True,
        foresight: int = 99,
        memory: int = 99,
        trust: float = 60,
        oddness: float = 0.05,
    ) -> None: ...
    @property
    def policy(self) -> Policy: ...
    def logits(self) -> list[float]: ...
