"""What the bots know of Hearts."""

from facedown.games.hearts.moon import suspect
from facedown.games.hearts.policy import HeartsPolicy
from facedown.games.hearts.view import HeartsView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import level_knowledge

NETWORKS = {4: "policy", 3: "three", 5: "five"}
"""By players."""


def knowledge(view: HeartsView, level: str, load: Load) -> Knowledge:
    policy = HeartsPolicy(view.round_rules, load(NETWORKS[view.setup.players]))
    if level in ("strong", "expert") and (shooter := suspect(view)):
        # Random play beyond a horizon would spoil any moon.
        return level_knowledge(view, level, policy, stacked=shooter, depth=view.round_rules.tricks)
    return level_knowledge(view, level, policy)
