"""Hearts' rules line by line, what an observation gives away, and what is refused."""

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from tests.engine.dealing import hearts_match, play
from tests.engine.playing import refusal, view_of

# Seat 0 leads, and seat 1 has no clubs.
NO_CLUBS = ["C2 CA H2 H3 D2", "SQ H4 D3 D4 D5 D6 D7 D8 D9 DT DJ DQ DK", "C3", "C4"]
ONE_SUIT_EACH = ["C", "D", "S", "H"]
PASSES = ["C2 C3 C4", "D2 D3 D4", "SQ SK SA", "H2 H3 H4"]


def cards(match):
    return " ".join(move[5:] for move in match.legal_moves())


def pass_cards(match, parcels, seats=range(4)):
    for seat in seats:
        for card in parcels[seat].split():
            match.play(f"pass:{card}", seat)
    return match


def play_out(match):
    while not match.over and not match.round:
        match.play(match.legal_moves()[0])
    return match


def places(observation, card):
    view = view_of(observation)
    number = view.notation.cards.meanings[card]
    deals = view.info_set.sample_hands(1, 300)
    return {seat for deal in deals for seat, hand in enumerate(deal) if hand >> number & 1}


def test_the_rounds_pass_left_right_across_and_not_at_all():
    match, seen = facedown.new_match("hearts", seed=1, rules={"targetScore": 500}), []
    while match.round < 5:
        if len(seen) == match.round:
            details = facedown.describe(match.observation(1)).hearts
            seen.append((details.direction, details.passes_to, details.cards_to_pass))
        match.play(match.legal_moves()[0])
    turn = [("left", 2, 3), ("right", 0, 3), ("across", 3, 3), ("none", 0, 0)]
    assert seen == [*turn, turn[0]]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_no_pass_shows_until_all_have_passed_and_then_only_to_its_receiver(order):
    match = hearts_match(ONE_SUIT_EACH, {"passing": True})
    before = match.observation(3)
    for seat in order:
        for card in PASSES[seat].split():
            assert (seat in match.to_move, match._is_secret(seat)) == (True, True)
            match.play(f"pass:{card}", seat)
            assert match.observation(3) == before
    assert facedown.describe(match.observation(0)).to_move == [1, 2, 3]
    play(match, "pass:H2 pass:H3")
    assert (match.to_move, match._is_secret(3)) == ((3,), True)
    seen = play(match, "pass:H4").observation(3).hearts
    assert (seen.passed, seen.received, seen.leader) == (["H2", "H3", "H4"], ["SA", "SK", "SQ"], 1)
    assert (seen.moves, cards(match), match._is_secret(1)) == ([], "C2", False)
    assert "D2" not in str(seen)


@pytest.mark.parametrize(
    ("rules", "allowed"), [({}, "D3 D4"), ({"pointsOnFirstTrick": True}, "D3 D4 H4 SQ")]
)
def test_points_on_the_first_trick(rules, allowed):
    match = play(hearts_match(NO_CLUBS, rules), "C2")
    assert set(cards(match).split()) & {"D3", "D4", "H4", "SQ"} == set(allowed.split())


@pytest.mark.parametrize(
    ("discard", "rules", "broken"),
    [
        ("D4", {}, False),
        ("H4", {}, True),
        ("SQ", {}, True),
        ("SQ", {"queenBreaksHearts": False}, False),
    ],
)
def test_breaking_hearts(discard, rules, broken):
    hands = ["C2 CA CK H2 H3 D2", NO_CLUBS[1], "C3 C5", "C4 C6"]
    match = play(hearts_match(hands, rules), f"C2 D3 C3 C4 C6 CA {discard} C5")
    assert (match.turn, "H2" in cards(match)) == (0, broken)
    assert facedown.describe(match.observation(2)).hearts.hearts_broken == broken


@pytest.mark.parametrize(
    ("rules", "scores"), [({}, [0, 26, 26, 26]), ({"jackOfDiamonds": True}, [-10, 26, 26, 26])]
)
def test_shooting_the_moon(rules, scores):
    match = play_out(hearts_match(ONE_SUIT_EACH, rules))
    details = facedown.describe(match.previous_round(1)).hearts
    assert (match.scores, details.result.gains) == (scores, scores)
    assert (details.result.HasField("moon"), details.result.moon) == (True, 0)
    assert (details.seats[0].points, len(details.seats[0].taken)) == (
        26 + scores[0],
        14 + bool(rules),
    )


@pytest.mark.parametrize(
    ("rules", "winners"),
    [({"targetScore": 26}, [0]), ({"targetScore": 27}, []), ({"rounds": 1}, [0])],
)
def test_the_lowest_score_wins_at_the_target_or_the_last_round(rules, winners):
    assert play_out(hearts_match(ONE_SUIT_EACH, rules)).winners == winners


def test_the_dealer_knows_the_cards_passed_and_who_has_the_two_of_clubs():
    match = pass_cards(hearts_match(ONE_SUIT_EACH, {"passing": True}), PASSES)
    seen = match.observation(2)
    assert [places(seen, card) for card in ("SQ", "C2", "C3")] == [{3}, {1}, {0, 1, 3}]


def test_points_on_the_first_trick_show_a_hand_of_nothing_else():
    hands = ["C2 H2", "SQ H", "C3", "C4"]
    seen = play(hearts_match(hands), "C2 H9").observation(0)
    assert [places(seen, card) for card in ("SQ", "HA", "SK")] == [{1}, {1}, {2, 3}]


def test_a_lead_of_unbroken_hearts_shows_a_hand_of_nothing_else():
    hands = ["C2 H2", "CA H", "C3", "C4"]
    seen = play(hearts_match(hands), "C2 CA C3 C4 H9").observation(0)
    assert [places(seen, card) for card in ("SQ", "HA")] == [{2, 3}, {1}]


PASSING = {
    "seat": 0,
    "hand": ["C5", "C6", "C7", "D2", "D3", "D4", "H2", "H3", "H4", "S2", "S3", "S4"],
    "passed": ["SA"],
}
PASSED = PASSING | {
    "hand": [*PASSING["hand"], "S5"],
    "passed": ["SA", "SK", "CA"],
    "received": ["C7", "D4", "S5"],
    "leader": 2,
}


@pytest.mark.parametrize(
    ("observation", "message"),
    [
        (PASSING | {"rules": {"targetScore": 0}}, "rules.targetScore: must be from 1 to 1000"),
        (PASSING | {"rules": {"rounds": 0}}, "rules.rounds: must be from 1 to 100"),
        (PASSING | {"rules": {"rounds": 2}, "round": 2}, "round: must be from 0 to 1, not 2"),
        (PASSING | {"scores": [1, 2]}, "scores: must list 4 scores, one for each seat"),
        (PASSING | {"scores": [0, 100, 0, 4]}, "scores: cannot arise"),
        (PASSING | {"round": 3}, "passed: must be left out: no cards are passed"),
        (PASSING | {"passed": ["SA", "sa"]}, "passed[1]: SA is listed twice"),
        (PASSING | {"passed": ["SA", "SK", "SQ", "SJ"]}, "passed: may list at most 3 cards"),
        (PASSING | {"passed": []}, "hand: seat 0 holds 13 cards"),
        (PASSING | {"passed": ["S2"]}, "hand: lists S2, which this seat has passed"),
        (PASSING | {"leader": 1}, "passed: must list 3 cards once the passing is over, not 1"),
        (PASSED | {"received": []}, "received: must list 3 cards once the passing is over"),
        (PASSED | {"received": ["SA", "D4", "S5"]}, "received: SA is also among the cards passed"),
        (PASSED | {"received": ["C9", "D4", "S5"]}, "hand: must hold C9: C9 was passed to seat 0"),
        (PASSED | {"passed": ["C5", "SK", "CA"]}, "hand[0]: C5 was passed to seat 1"),
        (PASSED | {"passed": ["C2", "SK", "CA"]}, "leader: must be 1, as C2 was passed"),
        (PASSED | {"leader": 0}, "hand: must hold C2: seat 0 leads C2"),
        (PASSED | {"leader": None, "moves": ["C2"]}, "leader: is required"),
        (PASSED | {"moves": ["play:C3"]}, "moves[0]: must be play:C2"),
        (PASSED | {"moves": ["C2", "pass:C3"]}, "moves[1]: seat 3 has to make a 'play:' move"),
        (PASSED | {"moves": ["C2", "CA"]}, "moves[1]: seat 3 cannot make play:CA: CA was passed"),
        (
            PASSED | {"moves": ["C2", "H9"]},
            "moves: no deal fits these moves and this hand: "
            "seat 3 must hold 12 of the unseen cards, but only 10 fit after H9",
        ),
        (
            PASSED | {"moves": ["C2", "C3", "C5", "D9"], "hand": PASSED["hand"][1:]},
            "moves: CA was passed to seat 1, so seat 1 would have had to play CA",
        ),
    ],
)
def test_refusals(observation, message):
    assert refusal({"hearts": observation}).startswith(f"hearts.{message}")


@pytest.mark.parametrize(
    ("change", "to_move"),
    [
        ({}, [1, 2, 3]),
        ({"passed": ["C2", "SK", "CA"]}, [1]),
        ({"hand": ["2c", *PASSED["hand"][1:]]}, [0]),
    ],
)
def test_before_the_lead_the_leader_may_be_left_out(change, to_move):
    description = facedown.describe({"hearts": PASSED | {"leader": None} | change})
    assert description.to_move == to_move
    assert description.hearts.HasField("trick") == (len(to_move) == 1)


def test_the_description():
    hands = ["C2 CA CK H2 H3 D2", NO_CLUBS[1], "C3 C5", "C4 C6"]
    description = facedown.describe(
        play(hearts_match(hands), "C2 D3 C3 C4 C6 CA SQ C5 H2").observation(1)
    )
    details = MessageToDict(description.hearts)
    assert (description.phase, description.legal_moves) == ("play", ["play:H4"])
    assert details["trick"] == {"leader": 0, "cards": ["H2"], "winner": 0}
    assert details["seats"][0] == {"cardsHeld": 10, "tricks": 1, "points": 13, "taken": ["SQ"]}
    assert "Points this round: 13, 0, 0, 0. Hearts are broken" in description.text
