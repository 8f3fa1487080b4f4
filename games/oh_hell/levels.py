"""What the bots know of Oh Hell."""

from facedown.games.oh_hell.policy import OhHellPolicy
from facedown.games.oh_hell.view import OhHellView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS


def knowledge(view: OhHellView, level: str, load: Load) -> Knowledge:
    network = load("policy")
    return LEVELS[level](view.info_set, OhHellPolicy(view.info_set.game, network))
