"""What the bots know of Hasp."""

from facedown.games.hasp.policy import HaspPolicy
from facedown.games.hasp.view import HaspView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS

NETWORKS = {2: "two", 3: "three", 4: "four"}


def knowledge(view: HaspView, level: str, load: Load) -> Knowledge:
    network = load(NETWORKS[view.setup.players])
    return LEVELS[level](view.info_set, HaspPolicy(view.info_set.game, network))
