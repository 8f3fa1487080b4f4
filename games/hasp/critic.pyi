from facedown.games.hasp.policy import HaspPolicy
from facedown.search.network import Network
from facedown.search.tricks.critic import Critic

class HaspCritic(Critic):
    def __init__(self, policy: HaspPolicy, gradient: Network) -> None: ...
    @staticmethod
    def rows() -> int: ...
    @staticmethod
    def output_rows() -> list[int]: ...
