from facedown.search.network import Network
from facedown.search.tricks.policy import Policy

class SelfPlay:
    def __init__(
        self,
        policy: Policy,
        gradient: Network,
        first_cards: int = 0,
        call_exploration: float = 0,
        learners: int = ...,
    ) -> None: ...
    def run(self, seed: int, rounds: int, temperature: float) -> None: ...
