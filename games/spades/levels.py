"""What the bots know of Spades."""

from facedown.games.spades.policy import SpadesPolicy
from facedown.games.spades.view import SpadesView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS
from facedown.search.tricks.trick_sense import futile_bids


def knowledge(view: SpadesView, level: str, load: Load) -> Knowledge:
    policy = SpadesPolicy(view.round_rules, load("policy"))
    return LEVELS[level](view.info_set, policy, futile=futile_bids(view))
