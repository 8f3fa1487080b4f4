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


def test_without_the_hook_the_bids_may_add_up():
    match = play(oh_hell_match(HANDS, "H9", {"hook": False}), "bid:1 bid:1")
    assert match.legal_moves() == ["bid:0", "bid:1", "bid:2", "bid:3"]


@pytest.mark.parametrize("rules", [{"noTrumps": True}, {"tricks": 13}])
def test_a_round_without_trumps(rules):
    seen = facedown.new_match("oh_hell", rules=rules).observation(0)
    assert (seen.oh_hell.turned_up, facedown.describe(seen).oh_hell.trumps) == ("", "none")


@pytest.mark.parametrize(
    ("scoring", "scores"),
    [("tricks", [3, 10, 0]), ("exact", [0, 10, 0]), ("penalty", [-2, 10, -3])],
)
def test_the_scorings(scoring, scores):
    match = oh_hell_match(HANDS, "CA", {"scoring": scoring})
    assert play(match, "bid:1 bid:0 bid:3 C9 H2 C3 SA SK D4 S2 D5 HA").scores == scores


def test_a_schedule_passes_the_deal_and_adds_the_scores():
    match, seen = facedown.new_match("oh_hell", seed=1, rules={"schedule": [2, 3, 1]}), []
    while not match.over:
        if match.round == len(seen):
            seen.append(match.observation(0).oh_hell)
        match.play(match.legal_moves()[0])
    assert [(view.round, len(view.hand)) for view in seen] == [(0, 2), (1, 3), (2, 1)]
    assert [(view.dealer - seen[0].dealer) % 4 for view in seen] == [0, 1, 2]
    last = facedown.describe(match.observation(0)).oh_hell.result.gains
    assert match.scores == [old + new for old, new in zip(seen[2].scores, last, strict=True)]


def test_the_later_options_leave_default_rules_as_they_were_released():
    spelled_out = {"hook": True, "noTrumps": False, "scoring": "tricks", "schedule": []}
    rules = facedown.new_match("oh_hell", rules=spelled_out).record()["rules"]
    assert rules == {"players": 4, "tricks": 7}
