"""What the pass says of the hidden cards, for the expert's inference.

The other seats trade cards that are worth passing among themselves. But the seat that we passed to
gave its own away and got only ours, so it is the less likely to hold each of them.
"""

from functools import cache

# How often the shipped policy passes a card that it is dealt, in percent, from the two to the ace.
_PASSED = {
    "C": (33, 3, 8, 8, 15, 24, 32, 27, 38, 38, 44, 46, 49),
    "D": (2, 7, 14, 15, 20, 21, 29, 35, 41, 36, 49, 40, 38),
    "H": (2, 2, 5, 13, 16, 21, 25, 37, 41, 48, 44, 36, 42),
    "S": (1, 2, 2, 2, 4, 2, 3, 1, 2, 3, 46, 45, 44),
}
_PASSED_WITH_JACK = _PASSED | {"D": (10, 12, 15, 21, 29, 31, 34, 41, 40, 3, 10, 3, 1)}


@cache
def chances_kept(jack: bool) -> list[float]:
    """By card."""
    passed = _PASSED_WITH_JACK if jack else _PASSED
    return [1 - percent / 100 for suit in "CDSH" for percent in passed[suit]]
