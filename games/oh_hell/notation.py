"""Oh Hell's cards and moves."""

from facedown.engine.tricks.standard import standard_notation

MOST_TRICKS = 17

NOTATION = standard_notation(
    {"bid": [str(tricks) for tricks in range(MOST_TRICKS + 1)]}, "write bid:2 or play:SA"
)
