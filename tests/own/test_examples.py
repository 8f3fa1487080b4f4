"""The example games: their scoring in known cases, their options, and their policies."""

import random
import runpy
from collections import Counter
from itertools import combinations
from types import SimpleNamespace

import pytest

import facedown
from facedown.engine import registry
from tests.own.helpers import after, forget_games, log  # noqa: F401
from tests.own.positions import EXAMPLES, positions, sample_games  # noqa: F401
from tests.support import REPOSITORY


def names_in(example):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_registered", {})
        return SimpleNamespace(**runpy.run_path(str(REPOSITORY / f"examples/games/{example}.py")))


GIN, CRIBBAGE, ROWS = map(names_in, ("gin_rummy", "cribbage", "ups_and_downs"))


def events(match, kind):
    return [event[kind] for event in log(match, 0) if kind in event]


def scored(match):
    return [(each.get("side", 0), each["points"], each["why"]) for each in events(match, "scored")]


def notes(match):
    return {note.name: note.text for note in facedown.describe(match.observation(0)).own.notes}


def play(name, seed, bots, rules=None):
    """A whole match, in which the seats take these bots in turn."""
    match = facedown.new_match(name, rules=rules, seed=seed)
    while not match.over:
        seen, bot = match.observation(match.turn), bots[match.turn % len(bots)]
        match.play(facedown.best_move(seen, bot, seed=1000 * seed + len(match.moves)).move)
    return match


def lay_out(table, *hands):
    return [table.pile(f"hand {seat}", cards.split(), seat) for seat, cards in enumerate(hands)]


@pytest.mark.parametrize(
    ("knocker", "defender", "score"),
    [
        ("CA C2 C3 D7 H7 S7 H9 HT HJ S4", "D2 D3 D4 CK DK SK S2 H5 C9 DQ", (0, 22, "a knock")),
        # The defender lays off the fourth seven, and the queen and then the king.
        ("CA C2 C3 D7 H7 S7 H9 HT HJ S4", "D2 D3 D4 C7 HQ HK S2 H5 C9 DA", (0, 12, "a knock")),
        ("CA C2 C3 D7 H7 S7 H9 HT HJ S4", "D2 D3 D4 C7 HQ HK H8 C4 C5 DA", (1, 29, "an undercut")),
        # Equal deadwood is an undercut too.
        ("CA C2 C3 D7 H7 S7 H9 HT HJ S4", "D2 D3 D4 CK DK SK C9 D9 S9 H4", (1, 25, "an undercut")),
        # Nothing is laid off on gin, and a defender without deadwood does not undercut it.
        ("CA C2 C3 D7 H7 S7 H9 HT HJ HQ", "D2 D3 D4 CK DK SK C7 C4 H8 SA", (0, 45, "gin")),
        ("CA C2 C3 D7 H7 S7 H9 HT HJ HQ", "D2 D3 D4 D5 CK DK SK C9 D9 S9", (0, 25, "gin")),
        # The seven goes on the run, not on the set, to make room for the eight.
        ("C4 C5 C6 D7 H7 S7 H9 HT HJ SA", "D2 D3 D4 CK DK SK C7 C8 S2 S3", (0, 4, "a knock")),
        # Breaking up four eights lets the nine be laid off.
        ("C5 C6 C7 D2 H2 S2 HJ HQ HK SA", "C8 D8 H8 S8 C9 D4 D5 D6 S3 H4", (0, 6, "a knock")),
        # Nothing is laid off on deadwood.
        ("C5 C6 C7 C8 H9 HT HJ HQ SA DA", "D4 D5 D6 CK DK SK HA CA S2 S3", (0, 5, "a knock")),
    ],
)
def test_gin_scores_a_showdown(knocker, defender, score):
    match = after(lambda table: GIN.showdown(table, 0, lay_out(table, knocker, defender)), 2)
    assert scored(match) == [score]


def least_deadwood(cards):
    """By trying every group of cards, without the example's tables."""
    for size in (3, 4, 5):
        for group in combinations(cards, size):
            ranks = sorted("A23456789TJQK".index(card[1]) for card in group)
            run = len({card[0] for card in group}) == 1 and ranks[-1] - ranks[0] == size - 1
            if run or ranks[0] == ranks[-1]:
                yield from least_deadwood([card for card in cards if card not in group])
    yield sum(min("A23456789TJQK".index(card[1]) + 1, 10) for card in cards)


def test_gin_finds_the_least_deadwood_among_melds_that_overlap():
    rng, crowded = random.Random(1), [suit + rank for suit in "CDSH" for rank in "A234QK"]
    for _ in range(40):
        hand = rng.sample(crowded, 11)
        assert GIN.deadwood_after_discard(frozenset(hand)) == {
            card: min(least_deadwood([kept for kept in hand if kept != card])) for card in hand
        }


def test_gin_offers_the_upcard_to_both_and_forbids_throwing_back_a_card_just_taken():
    match = facedown.new_match("gin_rummy", seed=1)
    for seat in (0, 1):
        assert (match.turn, match.legal_moves()[0]) == (seat, "pass")
        match.play("pass")
    assert (match.turn, len(match.legal_moves())) == (0, 11)
    match.play(thrown := match.legal_moves()[0])
    match.play(f"take {thrown}")
    assert (len(match.legal_moves()), thrown in match.legal_moves()) == (10, False)


def test_gin_scores_nothing_when_the_stock_is_down_to_two():
    match = facedown.new_match("gin_rummy", seed=1)
    while match.round == 0:
        match.play(next(m for m in match.legal_moves() if not m.startswith(("take", "knock"))))
    stock = facedown.describe(match.previous_round(0)).own.piles[0]
    assert (stock.name, stock.size, match.scores, match.turn) == ("stock", 2, [0, 0], 1)


@pytest.mark.parametrize(
    ("cards", "starter", "in_hand", "in_crib"),
    [
        ("C5 D5 H5 SJ", "S5", 29, 29),
        ("C5 D5 H5 S5", "SJ", 28, 28),
        ("C4 D4 H5 S6", "C6", 24, 24),
        ("C7 D7 H7 S8", "C9", 21, 21),
        ("CA D2 H3 S4", "C5", 7, 7),
        ("CQ DK HA S2", "C6", 0, 0),
        ("C2 C4 C6 C8", "DK", 4, 0),
        ("C2 C4 C6 C8", "CK", 5, 5),
        ("C2 C4 C6 D8", "CK", 0, 0),
    ],
)
def test_cribbage_counts_a_hand(cards, starter, in_hand, in_crib):
    counts = (CRIBBAGE.hand_points(cards.split(), starter, is_crib) for is_crib in (False, True))
    assert [sum(count.values()) for count in counts] == [in_hand, in_crib]


@pytest.mark.parametrize(
    ("ranks", "points"),
    [
        ((7, 8), 2),
        ((5, 5, 5), 8),
        ((2, 2, 2, 2), 12),
        ((10, 13), 0),
        ((4, 9, 4), 0),
        ((4, 6, 5), 5),
        ((8, 7, 7, 6), 0),
        ((2, 5, 3, 1, 4), 7),
        ((12, 13, 1), 0),
        ((13, 6, 8, 7), 5),
    ],
)
def test_cribbage_pegs_a_card(ranks, points):
    assert sum(each for _, each in CRIBBAGE.pegging_points(ranks)) == points


@pytest.mark.parametrize(
    ("hands", "order", "target", "scores"),
    [
        # After a go, the other plays on alone, and the one who said it leads.
        (("CK CQ C9", "D8 DA D2"), "CK D8 CQ DA D2 C9", 121, [(1, 2), (0, 1)]),
        (("CK CQ C9", "DJ D8 D7"), "CK DJ CQ D8 C9 D7", 121, [(0, 3), (0, 1), (1, 3), (1, 1)]),
        # The match ends in the middle of the play.
        (("C7 C9", "D8 DK"), "C7 D8", 2, [(1, 2)]),
    ],
)
def test_cribbage_plays_out_the_hands(hands, order, target, scores):
    @facedown.game(2)
    def pegging(table):
        yield from CRIBBAGE.pegging(table, 0, lay_out(table, *hands), target)
        return table.scores

    match = facedown.new_match("pegging")
    for card in order.split():
        match.play(card)
    assert (match.over, [score[:2] for score in scored(match)]) == (True, scores)


def test_cribbage_stops_counting_once_somebody_is_out():
    for seed in range(25):
        match = play("cribbage", seed, ["greedy"], {"target": 9})
        assert min(match.scores) < 9 <= max(match.scores)


def test_whist_scores_the_tricks_past_six():
    match = play("whist", 1, ["greedy"], {"target": 1})
    won = Counter(int(text.split()[1]) % 2 for text in events(match, "announced"))
    assert (won.total(), match.scores) == (13, [max(won[side] - 6, 0) for side in (0, 1)])


def test_crazy_eights_notes_a_called_suit_for_as_long_as_it_holds():
    calls = 0
    for match in positions("crazy_eights", 1, {"target": 1}):
        last = match.moves[-1][1] if match.moves else ""
        called = last if len(last) > 2 else None
        assert notes(match).get("called suit") == called
        if called:
            calls += 1
            assert all(card[0] == called[0].upper() or "8" in card for card in match.legal_moves())
    assert calls


def test_crazy_eights_scores_the_cards_that_are_left():
    worth = {"A": 1, "8": 50} | dict.fromkeys("TJQK", 10)
    for seed in range(10):
        match = play("crazy_eights", seed, ["random"], {"players": 4, "target": 1})
        left = [card[1] for shown in events(match, "shown") for card in shown["cards"]]
        assert sorted(match.scores) == [0, 0, 0, sum(worth.get(r) or int(r) for r in left)]


def test_go_fish_scores_a_point_a_book():
    match = play("go_fish", 1, ["greedy"])
    books = facedown.describe(match.observation(0)).own.piles[-1]
    assert 4 * sum(match.scores) == books.size > 0


def test_poker_notes_the_pot_and_the_price():
    match, seen = facedown.new_match("poker"), []
    for move in ("bet", "raise", "call", "check", "bet"):
        match.play(move)
        seen.append((notes(match)["pot"], notes(match).get("to call")))
    assert seen == [("4", "2"), ("8", "2"), ("10", None), ("10", None), ("14", "4")]
    match.play("fold")
    assert match.scores == [-5, 5]


def test_a_row_goes_on_or_back_by_exactly_ten():
    assert list(ROWS.plays_on("up A", "97")) == ["87", "98", "99"]
    assert list(ROWS.plays_on("down B", "4")) == ["2", "3", "14"]


def test_a_turn_of_ups_and_downs_takes_two_cards_and_each_scores():
    match, may_stop = facedown.new_match("ups_and_downs", seed=1), []
    for _ in range(2):
        match.play(match.legal_moves()[0])
        may_stop.append("done" in match.legal_moves())
    assert (may_stop, match.scores) == ([False, True], [2])


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_question_has_a_prompt(name):
    for match in positions(name, 1):
        assert match.observation(match.turn).own.log[-1].asked.prompt


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("whist", "tricks", 0),
        ("whist", "tricks", 14),
        ("crazy_eights", "cards", 0),
        ("crazy_eights", "cards", 26),
        ("crazy_eights", "reshuffles", -1),
        ("poker", "hands", 0),
        ("poker", "hands", 1001),
        *[(name, "target", 0) for name in ("whist", "crazy_eights", "gin_rummy", "cribbage")],
    ],
)
def test_an_option_that_cannot_work_is_refused(name, option, value):
    with pytest.raises(facedown.InvalidArgumentError, match=rf"^rules\.{option}: "):
        facedown.new_match(name, rules={option: value})


@pytest.mark.parametrize(
    ("name", "deals"),
    [
        ("whist", 4),
        ("crazy_eights", 10),
        ("go_fish", 10),
        ("poker", 100),
        ("gin_rummy", 3),
        ("cribbage", 5),
    ],
)
def test_a_policy_beats_random_play(name, deals):
    rules, leads = {"players": 2} if name == "go_fish" else None, []
    for seed in range(deals):
        for side, bots in enumerate((["greedy", "random"], ["random", "greedy"])):
            scores = play(name, seed, bots, rules).scores
            leads.append(scores[side] - scores[1 - side])
    assert sum(lead > 0 for lead in leads) > 1.2 * sum(lead < 0 for lead in leads)
    assert sum(leads) > 0


def test_the_cooperative_policy_plays_far_more_cards_than_chance():
    for seed in range(3):
        [ours], [chance] = (play("ups_and_downs", seed, [b]).scores for b in ("greedy", "random"))
        assert ours > 2 * chance
