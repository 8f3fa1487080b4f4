"""What the pass says of the hidden cards, which the bots' inference leaves out.

The other seats trade cards that are worth passing among themselves. But the seat that we passed to
gave its own away and got only ours, so it is the less likely to hold each of them.
"""

from facedown.engine.tricks.standard import RANKS
from facedown.games.hearts.view import HeartsView
from facedown.v1.bot_service_pb2 import Belief

# How often the shipped policy passes a card that it is dealt, in percent, from the two to the ace.
_PASSED = {
    "C": (33, 3, 8, 8, 15, 24, 32, 27, 38, 38, 44, 46, 49),
    "D": (2, 7, 14, 15, 20, 21, 29, 35, 41, 36, 49, 40, 38),
    "H": (2, 2, 5, 13, 16, 21, 25, 37, 41, 48, 44, 36, 42),
    "S": (1, 2, 2, 2, 4, 2, 3, 1, 2, 3, 46, 45, 44),
}
_PASSED_WITH_JACK = _PASSED | {"D": (10, 12, 15, 21, 29, 31, 34, 41, 40, 3, 10, 3, 1)}
_SWEEPS = 20


def allow_for_pass(view: HeartsView, beliefs: list[Belief]) -> None:
    """Iterative proportional fitting then restores each card's total, and each hand's size."""
    if not view.received:
        return
    passed = _PASSED_WITH_JACK if view.setup.rules.jack_of_diamonds else _PASSED
    places = [place for belief in beliefs for place in belief.places]
    hands = [[p for p in places if p.name == name] for name in view.places()]
    totals = [(hand, sum(place.chance for place in hand)) for hand in hands]
    totals += [(list(belief.places), 1) for belief in beliefs]
    for belief in beliefs:
        for place in belief.places:
            if place.name == f"seat:{view.passes_to}":
                place.chance *= 1 - passed[belief.card[0]][RANKS.index(belief.card[1])] / 100
    for group, total in totals * _SWEEPS:
        now = sum(place.chance for place in group)
        for place in group:
            place.chance = place.chance / now * total
