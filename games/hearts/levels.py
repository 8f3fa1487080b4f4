"""What the bots know of Hearts."""

from facedown.games.hearts.policy import HeartsPolicy
from facedown.games.hearts.view import HeartsView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS


def knowledge(view: HeartsView, level: str, load: Load) -> Knowledge:
    return LEVELS[level](view.info_set, HeartsPolicy(view.round_rules, load("policy")))
