from facedown.engine.tricks.position import TrickGame
from facedown.search.network import Network
from facedown.search.tricks.policy import Policy

class Rivals(Policy):
    def __init__(
        self, game: TrickGame, network: Network, ours: Policy, theirs: Policy, seats: int
    ) -> None: ...
    def duel(self, seed: int, deals: int, first_cards: int = 0) -> list[tuple[float, float]]: ...
