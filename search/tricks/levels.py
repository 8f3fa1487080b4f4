"""How far each level looks in a trick game, and how much it remembers."""

from collections.abc import Callable
from functools import partial

from facedown.search.knowledge import Knowledge
from facedown.search.tricks.knowledge import TrickKnowledge

_level = partial(TrickKnowledge, tempers=(), plans=False)

LEVELS: dict[str, Callable[..., Knowledge]] = {
    "beginner": partial(_level, solves=False, absurd=18, foresight=1, memory=0, trust=1),
    "casual": partial(_level, solves=False, absurd=4, foresight=2, memory=1, trust=6),
    "strong": partial(_level, foresight=4, trust=20, sprint=2048),
    "expert": TrickKnowledge,
}
