"""Hasp's rules, row by row."""

import pytest

import facedown
from tests.engine.dealing import hasp_match, play
from tests.reference.hasp import deck

MIXED = [
    "Y1 Y2 Y3 G1 G2 V7 V8",
    "Y4 Y5 Y6 G3 B1 B2 V9",
    "G4 G5 G6 B3 P1 P2 V10",
    "B4 B5 B6 P3 P4 P5 P6",
]
# With Y as trumps, seat 0 takes every trick.
SWEEP = ["V7 V8 V9 V10 Y4 Y5 Y6", "G3 G4 G5 G6 B3 B4 B5"]
SWEEP_OF_THREE = [*SWEEP, "B6 P2 P3 P4 P5 P6 G2"]
SWEEP_OF_FOUR = [*SWEEP_OF_THREE, "Y1 Y2 Y3 G1 B1 B2 P1"]
WORTHLESS = dict.fromkeys(deck(4), 0)


def table(match, seat=0):
    return facedown.describe(match.observation(seat)).hasp


def play_round(match, predictions=None):
    """Plays the round out with the last legal cards, and gives its finished table."""
    while not match.round and not match.over:
        legal = match.legal_moves()
        call = f"predict:{(predictions or {}).get(match.turn, 'pass')}"
        match.play(call if legal[0].startswith("predict") else legal[-1])
    return facedown.describe(match.previous_round(0) if match.round else match.observation(0)).hasp


def first_trick(trumps, cards):
    moves = [move for card in cards.split() for move in ("predict:pass", card)]
    return play(hasp_match(MIXED), [f"trump:{trumps}", *moves])


@pytest.mark.parametrize(
    ("strength", "points"),
    [(1, 0), (2, 0), (3, 1), (4, 2), (5, 3), (6, 4), (7, 2), (8, 2), (9, 2), (10, 4)],
)
def test_default_points(strength, points):
    values = table(hasp_match(MIXED)).card_values
    suits = "YGBP" if strength <= 6 else "V"
    assert {card: value for card, value in values.items() if card[1:] == str(strength)} == {
        f"{suit}{strength}": points for suit in suits
    }


@pytest.mark.parametrize(("players", "cards", "lowest"), [(4, 28, 1), (3, 24, 2), (2, 20, 3)])
def test_the_cards_in_play(players, cards, lowest):
    match = facedown.new_match("hasp", seed=1, rules={"players": players})
    assert len(table(match).card_values) == cards
    assert min(int(card[1:]) for card in table(match).card_values) == lowest
    assert bool(match.observation(0).hasp.turned_up) == (players < 4)
    assert match.sides == {4: (0, 1, 0, 1), 3: (0, 1, 2), 2: (0, 1)}[players]


def test_the_seat_left_of_the_dealer_names_trumps_on_three_cards_and_leads():
    match = hasp_match(MIXED, dealer=1)
    assert match.turn == 2
    assert match.legal_moves() == ["trump:B", "trump:G", "trump:P", "trump:Y", "trump:none"]
    for seat, hand in enumerate(MIXED):
        assert match.observation(seat).hasp.hand == hand.split()[:3]
    match.play("trump:G")
    assert (match.turn, table(match).pot, table(match).trumps) == (2, 1, "G")
    assert match.observation(2).hasp.hand == sorted(MIXED[2].split())


@pytest.mark.parametrize(
    ("seat", "prediction", "pot", "shown"),
    [
        (0, "pass", 1, []),
        (0, "minor", 2, ["V7", "V8"]),
        (1, "great", 2, ["V9"]),
        (2, "all", 3, []),
        (3, "none", 3, []),
    ],
)
def test_predictions(seat, prediction, pot, shown):
    match = play(hasp_match(MIXED, dealer=(seat - 1) % 4), f"trump:Y predict:{prediction}")
    seen = table(match, (seat + 1) % 4)
    assert (seen.pot, seen.seats[seat].prediction) == (pot, prediction)
    assert (seen.seats[seat].shown, seen.seats[seat].cards_held) == (shown, 7)
    assert match.turn == seat
    assert len(match.legal_moves()) == 7


@pytest.mark.parametrize(
    ("villages", "extra"),
    [("V7 V10", []), ("V8 V9", ["great"]), ("V7 V8", ["minor"]), ("V7 V8 V9", ["great", "minor"])],
)
def test_a_discovery_needs_its_cards(villages, extra):
    hand = [*villages.split(), *deck(4)][:7]
    rest = [card for card in deck(4) if card not in hand]
    match = play(hasp_match([hand, rest[:7], rest[7:14], rest[14:]]), "trump:Y")
    assert match.legal_moves() == sorted(f"predict:{p}" for p in ["pass", "all", "none", *extra])


@pytest.mark.parametrize("call", ["all", "none"])
def test_only_one_seat_calls_all_or_none(call):
    match = play(hasp_match(MIXED), f"trump:Y predict:{call} G1")
    assert match.legal_moves() == ["predict:great", "predict:pass"]


def test_the_pot_reaches_five_and_predictions_end_with_the_first_trick():
    moves = "trump:Y predict:minor G1 predict:great G3 predict:all G4 predict:pass B4"
    match = play(hasp_match(MIXED), moves)
    assert table(match).pot == 5
    assert all(move.startswith("play:") for move in match.legal_moves())


@pytest.mark.parametrize(
    ("trumps", "cards", "playable"),
    [
        pytest.param("none", "Y1", "Y4 Y5 Y6", id="follow suit"),
        pytest.param("B", "V7", "B1 B2 V9", id="the named suit follows a village card"),
        pytest.param("Y", "Y1", "V9 Y4 Y5 Y6", id="a village card follows the named suit"),
        pytest.param("none", "Y1 Y4", "V10", id="trump if you cannot follow"),
        pytest.param("P", "Y1 Y4 V10", "P3 P4 P5 P6", id="even under a higher trump"),
        pytest.param("G", "V7 V9", "G4 G5 G6 V10", id="nobody has to overtrump"),
        pytest.param("none", "Y1 Y4 V10", "B4 B5 B6 P3 P4 P5 P6", id="or else anything"),
    ],
)
def test_following(trumps, cards, playable):
    match = play(first_trick(trumps, cards), "predict:pass")
    assert match.legal_moves() == [f"play:{card}" for card in playable.split()]


@pytest.mark.parametrize(
    ("trumps", "cards", "taker", "points"),
    [
        pytest.param("none", "G1 G3 G4 B6", 2, [7, 0], id="the strongest of the suit led"),
        pytest.param("P", "G1 G3 G6 P3", 3, [0, 6], id="any trump beats it"),
        pytest.param("P", "Y3 Y6 P2 P4", 3, [0, 7], id="the stronger trump"),
        pytest.param("P", "V7 V9 P1 P6", 1, [0, 8], id="village cards top the named suit"),
    ],
)
def test_taking_a_trick(trumps, cards, taker, points):
    match = first_trick(trumps, cards)
    assert (match.turn, table(match).tricks[0].winner) == (taker, taker)
    assert table(match).points == points


@pytest.mark.parametrize(
    ("nine", "tie", "reason", "gains"),
    [
        (5, "nobody", "points", [1, 0]),
        (7, "nobody", "points", [0, 1]),
        (6, "nobody", "tie", [0, 0]),
        (6, "defenders", "tie", [0, 1]),
    ],
)
def test_card_points_decide_the_round(nine, tie, reason, gains):
    match = hasp_match(MIXED, rules={"tie": tie, "cardValues": WORTHLESS | {"V9": nine, "V10": 6}})
    play(match, "trump:none predict:pass Y1 predict:pass Y4 predict:pass V10 predict:pass P3")
    seen = play_round(match)
    assert (seen.points, seen.result.reason, seen.result.gains) == ([6, nine], reason, gains)
    assert match.scores == gains


@pytest.mark.parametrize(
    ("hands", "seat", "call", "reason", "tricks", "scores"),
    [
        (SWEEP_OF_FOUR, 0, "all", "call_made", 7, [3, 0]),
        (SWEEP_OF_FOUR, 2, "all", "call_made", 7, [3, 0]),
        (SWEEP_OF_FOUR, 1, "none", "call_made", 7, [0, 3]),
        (SWEEP_OF_FOUR, 1, "all", "call_broken", 1, [3, 0]),
        (SWEEP_OF_FOUR, 2, "none", "call_broken", 1, [0, 3]),
        (SWEEP_OF_THREE, 2, "none", "call_made", 7, [0, 0, 3]),
        (SWEEP_OF_THREE, 2, "all", "call_broken", 1, [3, 3, 0]),
        (SWEEP, 0, "none", "call_broken", 1, [0, 3]),
    ],
)
def test_all_and_none_ignore_card_points(hands, seat, call, reason, tricks, scores):
    match = hasp_match(hands, turned_up="Y3" if len(hands) < 4 else None)
    seen = play_round(play(match, "trump:Y" * (len(hands) == 4)), {seat: call})
    assert (seen.result.reason, len(seen.tricks), match.scores) == (reason, tricks, scores)


@pytest.mark.parametrize(("card", "trumps"), [("B6", "B"), ("V10", "none")])
def test_the_turned_up_card_gives_trumps(card, trumps):
    match = hasp_match(["Y3 Y4 Y5 Y6 G3 G4 G5", "P3 P4 P5 P6 B3 B4 V7"], turned_up=card)
    assert table(match).trumps == trumps
    play(match, "predict:pass Y3 predict:pass")
    assert match.legal_moves() == ["play:B3", "play:B4"] * (trumps == "B") + ["play:V7"]


@pytest.mark.parametrize(("target", "winners"), [(1, [0, 2]), (2, [])])
def test_the_target_ends_the_match_and_otherwise_the_deal_passes_left(target, winners):
    match = play(hasp_match(SWEEP_OF_FOUR, rules={"targetScore": target}), "trump:Y")
    play_round(match)
    assert (match.winners, match.over) == (winners, bool(winners))
    assert match.observation(0).hasp.dealer == (3 if winners else 0)


def test_three_players_level_at_the_target_play_on():
    match = hasp_match(SWEEP_OF_THREE, turned_up="Y3", rules={"targetScore": 3})
    play_round(match, {2: "all"})
    assert (match.scores, match.over) == ([3, 3, 0], False)
    assert facedown.best_move(match.observation(match.turn), "ismcts", iterations=50).move
