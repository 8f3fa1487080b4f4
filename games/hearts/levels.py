"""What the bots know of Hearts."""

from facedown.games.hearts.moon import suspect
from facedown.games.hearts.passes import chances_kept
from facedown.games.hearts.policy import HeartsPolicy
from facedown.games.hearts.tuning import POINTS_SHARE, SWING
from facedown.games.hearts.view import HeartsView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import level_knowledge, to_the_score

NETWORKS = {4: "policy", 3: "three", 5: "five"}
"""By players."""


def knowledge(view: HeartsView, level: str, load: Load) -> Knowledge:
    policy = HeartsPolicy(view.round_rules, load(NETWORKS[view.setup.players]))
    settings = to_the_score(level, view.round_rules.stake(view.seat), SWING, POINTS_SHARE)
    if view.received:
        settings["kept"] = view.passes_to, chances_kept(view.setup.rules.jack_of_diamonds)
    if level in ("strong", "expert") and (shooter := suspect(view)):
        # Random play beyond a horizon would spoil any moon.
        settings |= {"stacked": shooter, "depth": view.round_rules.tricks}
    return level_knowledge(view, level, policy, **settings)
