"""What the pass says of the hidden cards, for the expert's inference.

The other seats trade cards that are worth passing among themselves. But the seat that we passed to
gave its own away and got only ours, so it is the less likely to hold each of them.
"""

from functools import cache

# How often the shipped policy passes a card that it is dealt, in percent, from the two to the ace.
_PASSED = {
    "C": (26, 4, 6, 10, 16, 20, 26, 29, 35, 36, 42, 40, 47),
    "D": (4, 11, 15, 16, 23, 24, 31, 25, 40, 35, 42, 39, 40),
    "H": (2, 2, 7, 14, 20, 27, 33, 38, 42, 47, 43, 37, 39),
    "S": (3, 3, 5, 5, 3, 5, 4, 2, 6, 8, 42, 39, 39),
}
_PASSED_WITH_JACK = _PASSED | {"D": (14, 20, 22, 26, 35, 31, 43, 36, 37, 3, 8, 2, 0)}


@cache
def chances_kept(jack: bool) -> list[float]:
    """By card."""
    passed = _PASSED_WITH_JACK if jack else _PASSED
    return [1 - percent / 100 for suit in "CDSH" for percent in passed[suit]]
