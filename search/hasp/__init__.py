"""What the bots know of Hasp."""

from facedown.engine.hasp.view import HaspView
from facedown.search.hasp.greedy import greedy
from facedown.search.hasp.policy import HaspPolicy
from facedown.search.knowledge import Knowledge
from facedown.search.network import load_network
from facedown.search.tricks.levels import LEVELS

__all__ = ["greedy", "knowledge"]

_NETWORKS = {2: "two", 3: "three", 4: "four"}


def knowledge(view: HaspView, level: str) -> Knowledge:
    network = load_network(__name__, _NETWORKS[view.setup.players])
    return LEVELS[level](view.info_set, HaspPolicy(view.info_set.game, network))
