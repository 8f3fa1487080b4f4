"""Spades' cards and moves, for each choice of trumps."""

from collections.abc import Mapping

from facedown.engine.tricks.notation import FIRST_CALL_PHASE, Notation
from facedown.engine.tricks.standard import NUMBERS, standard_notation
from facedown.v1.spades_pb2 import TRUMPS_JOKERS, TRUMPS_JOKERS_DEUCE, TRUMPS_STANDARD

TRICKS, MOST_TRICKS = 13, 17
"""With four players, and with three."""
JOKERS = {"XL": 53, "XB": 54}

# As in rules.pxd.
NIL = 0
LOOK, BLIND_NIL = range(2)
EXCHANGING = FIRST_CALL_PHASE + 2


def _notation(cards: Mapping[str, int]) -> Notation:
    bids = [str(tricks) for tricks in range(MOST_TRICKS + 1)]
    return standard_notation(
        {"bid": bids, "blind": ["no", "nil"], "pass": cards},
        "write bid:3, bid:0 for nil, or play:SA",
        cards,
        nil=str(NIL),
    )


# Of two trumps the higher number wins, so those above SA are numbered past the four suits.
NOTATIONS = {
    TRUMPS_STANDARD: _notation(NUMBERS),
    TRUMPS_JOKERS: _notation(NUMBERS | JOKERS),
    TRUMPS_JOKERS_DEUCE: _notation(NUMBERS | {"S2": 52} | JOKERS),
}
parse_move = NOTATIONS[TRUMPS_JOKERS].parse_move
"""It takes the moves of all the house rules."""
