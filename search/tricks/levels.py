"""How far each level looks in a trick game, and how much it remembers."""

from collections.abc import Callable
from functools import partial

from facedown.search.knowledge import Knowledge
from facedown.search.tricks.knowledge import TrickKnowledge

_level = partial(TrickKnowledge, opponent_types=(), plans=False)

LEVELS: dict[str, Callable[..., Knowledge]] = {
    "beginner": partial(_level, solves=False, call_margin=18, depth=1, memory=0, trust=1),
    "casual": partial(_level, solves=False, call_margin=4, depth=2, memory=1, trust=6),
    "strong": partial(_level, depth=4, trust=20, solver_nodes=2048),
    "expert": TrickKnowledge,
}
