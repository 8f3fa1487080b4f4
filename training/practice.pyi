from facedown.search.network import Network
from facedown.search.tricks.policy import Policy

class Practice:
    def __init__(
        self, policy: Policy, gradient: Network, first_cards: int = 0, boldness: float = 0
    ) -> None: ...
    def run(self, seed: int, rounds: int, temperature: float) -> None: ...
