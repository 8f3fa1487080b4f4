"""What the bots know of Oh Hell."""

from facedown.games.oh_hell.policy import OhHellPolicy
from facedown.games.oh_hell.view import OhHellView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS
from facedown.search.tricks.trick_sense import futile_bids


def knowledge(view: OhHellView, level: str, load: Load) -> Knowledge:
    game = view.round_rules
    network = load("policy" if game.is_usual else "variants")
    return LEVELS[level](view.info_set, OhHellPolicy(game, network), futile=futile_bids(view))
