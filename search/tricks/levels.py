"""How far each level looks in a trick game, how much it remembers, and what it will consider."""

from typing import Any

from facedown.engine.tricks.view import TrickView
from facedown.search.knowledge import Knowledge
from facedown.search.tricks.doubts import Leeway, raise_doubts
from facedown.search.tricks.knowledge import TrickKnowledge
from facedown.search.tricks.policy import Policy
from facedown.search.tricks.tuning import LEAST_GAIN_OF_A_LEVEL, TRUST_BY_STAKE

_LEVEL = {"opponent_types": (), "plans": False, "blurs": True, "least_gain": LEAST_GAIN_OF_A_LEVEL}
_NOVICE = _LEVEL | {"solves": False}
LEVELS: dict[str, dict[str, Any]] = {
    "beginner": _NOVICE | {"depth": 1, "memory": 0, "trust": 1, "leeway": Leeway(16, 18, 10)},
    "casual": _NOVICE | {"depth": 2, "memory": 1, "trust": 6, "leeway": Leeway(4, 6, 6)},
    "strong": _LEVEL | {"depth": 4, "trust": 20, "solver_nodes": 2048, "leeway": Leeway(6, 6, 6)},
    # Any narrower, and it loses gains that are real but too small to prove.
    "expert": {"leeway": Leeway(10, 10, 10, waste=0.55)},
}


def to_the_score(level: str, stake: float, swing: float, points_share: float) -> dict[str, Any]:
    """The settings that make a search play for what its policy was trained to.

    `stake` is the reward, and `swing` the margin, between a good round and a bad one.
    """
    unit = stake / (1 - points_share)
    settings = {"stake": stake, "margin_weight": points_share * unit / swing}
    return settings | ({"trust": TRUST_BY_STAKE * unit} if level == "expert" else {})


def level_knowledge(view: TrickView, level: str, policy: Policy, **changes: Any) -> Knowledge:
    """`changes` are to the level's `leeway`, or to its settings of `TrickKnowledge`."""
    settings = LEVELS[level] | changes
    leeway = settings.pop("leeway")
    knowledge = TrickKnowledge(view.info_set, policy, **settings)
    if len(view.moves) > 1:
        raise_doubts(view, knowledge, leeway)
    return knowledge
