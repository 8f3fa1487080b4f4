"""How far each level looks in a trick game, and how much it remembers."""

from collections.abc import Callable
from functools import partial

from facedown.search.knowledge import Knowledge
from facedown.search.tricks.knowledge import TrickKnowledge

LEVELS: dict[str, Callable[..., Knowledge]] = {
    "beginner": partial(TrickKnowledge, infers=False, foresight=1, memory=0, trust=1),
    "casual": partial(TrickKnowledge, infers=False, foresight=2, memory=1, trust=6),
    "strong": partial(TrickKnowledge, infers=False, foresight=4, trust=20),
    "expert": TrickKnowledge,
}
