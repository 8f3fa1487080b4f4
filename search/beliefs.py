"""Where a bot thinks the unseen cards are."""

from collections import Counter
from collections.abc import Sequence

from facedown.engine.spec import View
from facedown.v1.bot_service_pb2 import Belief, Place

BELIEF_DEALS = 4000


def to_beliefs(view: View, weights: Sequence[Sequence[float]]) -> list[Belief]:
    """`weights` gives each card's weight in each place, with its copies together."""
    places = view.places()
    beliefs = []
    for (card, name), copies in sorted(Counter(view.unseen()).items(), key=lambda e: e[0][1]):
        total = sum(weights[card])
        chances = [
            Place(name=place, chance=weight / total)
            for place, weight in zip(places, weights[card], strict=False)
            if weight
        ]
        beliefs += [Belief(card=name, places=chances)] * copies
    return beliefs
