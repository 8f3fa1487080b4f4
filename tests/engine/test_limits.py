"""A trick game that would overrun a fixed array is refused when it is set up."""

import pytest

from facedown.engine.tricks.position import TrickGame
from facedown.engine.tricks.sampler import DealSampler

DECK = 2**52 - 1
FULLEST = {"seats": 4, "tricks": 13, "deck": DECK, "turns_up": False, "calls": 28, "choices": 18}


def test_a_game_may_fill_every_limit():
    assert TrickGame(**FULLEST).tricks == 13


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"calls": 29}, "80 moves in a round, not 81"),
        ({"seats": 8, "tricks": 2}, "7 seats, not 8"),
        ({"seats": 2, "tricks": 19}, "18 cards in a hand, not 19"),
        ({"tricks": 0}, "18 cards in a hand, not 0"),
        ({"choices": 19}, "18 choices of a call, not 19"),
        ({"deck": 2**53 - 1}, "52 cards, not 53"),
        ({"turns_up": True}, "52 cards to deal, not 53"),
    ],
)
def test_one_more_is_refused(change, reason):
    with pytest.raises(ValueError, match=reason):
        TrickGame(**FULLEST | change)


def test_the_dealer_refuses_more_groups_than_it_holds():
    with pytest.raises(ValueError, match="too many groups"):
        DealSampler(0xFF, [1, 1, 1], [0x0F, 0x33, 0x55])
