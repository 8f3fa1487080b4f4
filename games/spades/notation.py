"""Spades' cards and moves."""

from facedown.engine.tricks.standard import standard_notation

TRICKS = 13
NIL = 0

NOTATION = standard_notation(
    {"bid": [str(tricks) for tricks in range(TRICKS + 1)]},
    "write bid:3, bid:0 for nil, or play:SA",
    nil=str(NIL),
)
