"""What the bots know of Oh Hell."""

from typing import Any

from facedown.games.oh_hell.policy import OhHellPolicy
from facedown.games.oh_hell.view import OhHellView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.doubts import Leeway
from facedown.search.tricks.levels import level_knowledge

# Most cards are never dealt, so forgetting costs next to nothing here. To lie apart, the levels
# look less far, lose track of the trumps too, and lean less on the policy.
_HAZY = {"depth": 1, "minds_trumps": False}
_CHANGES: dict[str, dict[str, Any]] = {
    "beginner": _HAZY | {"trust": 0, "leeway": Leeway(36, 24, 14)},
    "casual": _HAZY | {"trust": 1, "leeway": Leeway(18, 14, 10)},
    "strong": _HAZY | {"depth": 2, "trust": 3, "leeway": Leeway(10, 10, 8)},
}


def knowledge(view: OhHellView, level: str, load: Load) -> Knowledge:
    game = view.round_rules
    policy = OhHellPolicy(game, load("policy" if game.is_usual else "variants"))
    return level_knowledge(view, level, policy, **_CHANGES.get(level, {}))
