"""What the bots know of Hearts."""

from facedown.games.hearts.moon import suspect
from facedown.games.hearts.policy import HeartsPolicy
from facedown.games.hearts.view import HeartsView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS


def knowledge(view: HeartsView, level: str, load: Load) -> Knowledge:
    policy = HeartsPolicy(view.round_rules, load("policy"))
    if level in ("strong", "expert") and (shooter := suspect(view)):
        # Random play beyond a horizon would spoil any moon.
        return LEVELS[level](view.info_set, policy, stacked=shooter, depth=13)
    return LEVELS[level](view.info_set, policy)
