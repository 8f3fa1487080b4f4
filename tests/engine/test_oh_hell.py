"""Oh Hell's rules, line by line."""

from itertools import pairwise

import pytest

import facedown
from tests.engine.dealing import oh_hell_match, play

HANDS = ["SA S2 C9", "SK H2 D5", "HA D4 C3"]


@pytest.mark.parametrize(("players", "most"), [(3, 17), (4, 13), (5, 10), (6, 8), (7, 7)])
def test_the_largest_hands(players, most):
    match = facedown.new_match("oh_hell", rules={"players": players, "tricks": most})
    assert [len(match.observation(seat).oh_hell.hand) for seat in range(players)] == [
        most
    ] * players
    for tricks in (0, most + 1):
        with pytest.raises(
            facedown.InvalidArgumentError, match=f"tricks: must be from 1 to {most}"
        ):
            facedown.new_match("oh_hell", rules={"players": players, "tricks": tricks})


@pytest.mark.parametrize(
    ("bids", "allowed"),
    [("", "0123"), ("3", "0123"), ("11", "023"), ("00", "012"), ("21", "123"), ("22", "0123")],
)
def test_only_the_dealer_may_not_make_the_bids_add_up(bids, allowed):
    match = play(oh_hell_match(HANDS, "H9"), [f"bid:{bid}" for bid in bids])
    assert (match.turn, match.legal_moves()) == (len(bids), [f"bid:{bid}" for bid in allowed])


@pytest.mark.parametrize(("lead", "playable"), [("S2", ["SK"]), ("C9", ["D5", "H2", "SK"])])
def test_follow_suit_or_else_play_anything(lead, playable):
    match = play(oh_hell_match(HANDS, "H9"), f"bid:0 bid:0 bid:0 {lead}")
    assert match.legal_moves() == [f"play:{card}" for card in playable]


@pytest.mark.parametrize(
    ("turned_up", "cards", "taker"),
    [("D9", "S2 SK HA", 1), ("H9", "C9 H2 C3", 1), ("C2", "SA SK C3", 2), ("S9", "SA SK HA", 0)],
)
def test_taking_a_trick(turned_up, cards, taker):
    assert play(oh_hell_match(HANDS, turned_up), f"bid:0 bid:0 bid:0 {cards}").turn == taker


@pytest.mark.parametrize(("low", "high"), list(pairwise("23456789TJQKA")))
def test_ranks(low, high):
    match = oh_hell_match([f"C{low}", f"C{high}", "DA"], "H2")
    assert play(match, f"bid:1 bid:1 bid:1 C{low} C{high} DA").scores == [0, 11, 0]


@pytest.mark.parametrize(
    ("bids", "scores", "winners"),
    [
        ("bid:3 bid:0 bid:1", [13, 10, 0], [0]),
        ("bid:2 bid:2 bid:0", [3, 0, 10], [2]),
        ("bid:0 bid:1 bid:1", [3, 0, 0], [0]),
    ],
)
def test_a_trick_scores_one_and_the_exact_bid_ten_more(bids, scores, winners):
    match = play(oh_hell_match(HANDS, "CA"), f"{bids} C9 H2 C3 SA SK D4")
    assert match.scores == [2, 0, 0]
    assert (play(match, "S2 D5 HA").scores, match.winners) == (scores, winners)


def test_level_top_scores_share_the_win():
    match = play(oh_hell_match(["CA", "C2", "C3"], "H2"), "bid:0 bid:0 bid:0 CA C2 C3")
    assert (match.scores, match.winners) == ([1, 10, 10], [1, 2])
