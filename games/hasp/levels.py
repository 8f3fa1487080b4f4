"""What the bots know of Hasp."""

from typing import Any

from facedown.games.hasp.notation import PREDICTIONS
from facedown.games.hasp.policy import HaspPolicy
from facedown.games.hasp.team import TeamPolicy
from facedown.games.hasp.view import HaspView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import level_knowledge
from facedown.search.tricks.policy import Policy
from facedown.search.tricks.tuning import OpponentType

NETWORKS = {2: "two", 3: "three", 4: "four"}
POLICIES: dict[int, type[Policy]] = {2: HaspPolicy, 3: HaspPolicy, 4: TeamPolicy}
# These take the place of the usual values in `search/tricks/tuning.py`.
# By the cards in hand, and chosen by hand. This early the policy errs less than a short search
# does, and a seat that keeps to it can be read more closely by its partner.
_EARLY_TRUST = {7: 1200, 6: 350, 5: 100}
# Fitted to the moves of experts, mostly, and of `ismcts`, `greedy` and `random`.
_TEAM_TYPES = (
    OpponentType(share=0.56, sharpness=1.05, epsilon=0.03),
    OpponentType(share=0.27, sharpness=0.35, epsilon=0.01),
    OpponentType(share=0.09, sharpness=0.15, epsilon=0.05),
    OpponentType(share=0.08, sharpness=0.0, epsilon=1.0),
)
# By hand. Only the first type is sharpened, so a partner that plays otherwise is still found out.
_PARTNER_SHARPENING = 3.5


def knowledge(view: HaspView, level: str, load: Load) -> Knowledge:
    network = load(NETWORKS[view.setup.players])
    policy = POLICIES[view.setup.players](view.info_set.game, network)
    settings = team_settings(view) if level == "expert" else {}
    return level_knowledge(view, level, policy, **settings)


def team_settings(view: HaspView) -> dict[str, Any]:
    """What the expert does differently when it has a partner."""
    if view.setup.players < 4:
        return {}
    if max(view.position.calls) >= PREDICTIONS.index("all"):
        return {"opponent_types": _TEAM_TYPES}
    settings = {"opponent_types": _TEAM_TYPES, "partner_sharpening": _PARTNER_SHARPENING}
    if view.phase == "play" and (trust := _EARLY_TRUST.get(view.hand.bit_count())):
        settings["trust"] = trust
    return settings
