"""What the bots know of basketball."""

from typing import NamedTuple

from facedown.games.basketball.knowledge import CourtKnowledge
from facedown.games.basketball.last_minute import LastMinute
from facedown.games.basketball.notation import kinds
from facedown.games.basketball.planner import Planner
from facedown.games.basketball.view import BasketballView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load


class _Level(NamedTuple):
    value_weight: float
    """How much it cares for the position after an attack, beside the score."""
    horizon: int
    memory: int
    """The latest discards that it recalls."""


_LEVELS = {
    "beginner": _Level(value_weight=0.0, horizon=0, memory=0),
    "casual": _Level(value_weight=0.25, horizon=0, memory=4),
    "strong": _Level(value_weight=0.7, horizon=0, memory=12),
    "expert": _Level(value_weight=1.0, horizon=18, memory=99),
}


def knowledge(view: BasketballView, level: str, load: Load) -> Knowledge:
    at, (value_weight, horizon, memory) = view.facts, _LEVELS[level]
    # At every level, so that none throws away a game that is already won.
    if at.last_minute:
        return LastMinute(view.info_set)
    forgotten = kinds(at.discards[: max(at.done - memory, 0)])
    planner = Planner(at.game, load("value"), value_weight)
    return CourtKnowledge(view.info_set, planner, horizon, forgotten)
