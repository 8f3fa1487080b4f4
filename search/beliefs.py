"""Where a bot thinks the unseen cards are."""

from collections import Counter

from facedown.engine.spec import View
from facedown.search.knowledge import Knowledge
from facedown.v1.bot_service_pb2 import Belief, Place

_UNIFORM_DEALS = 4000
_INFERRED_DEALS = 1000
# A sample can miss a place that is unlikely, but inference must never rule one out.
_UNIFORM_SHARE = 0.02


def find_beliefs(view: View, seed: int, knowledge: Knowledge | None = None) -> list[Belief]:
    """Without knowledge, every deal that fits the rules counts alike."""
    uniform = Knowledge(view.info_set).sample_places(seed, _UNIFORM_DEALS)
    inferred = knowledge.sample_places(seed, _INFERRED_DEALS) if knowledge else uniform
    beliefs = []
    for (card, name), copies in sorted(Counter(view.unseen()).items(), key=lambda e: e[0][1]):
        shares = zip(_shares(uniform[card]), _shares(inferred[card]), strict=True)
        chances = [_UNIFORM_SHARE * flat + (1 - _UNIFORM_SHARE) * own for flat, own in shares]
        places = [
            Place(name=p, chance=c) for p, c in zip(view.places(), chances, strict=False) if c
        ]
        beliefs += [Belief(card=name, places=places)] * copies
    return beliefs


def _shares(counts: list[float]) -> list[float]:
    total = sum(counts)
    return [count / total for count in counts]
