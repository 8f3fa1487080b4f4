"""Spades' rules line by line, and what is refused."""

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from tests.engine.dealing import play, spades_match
from tests.engine.playing import refusal, view_of

HANDS = ["C", "S", "D", "H"]


def ending(hands, bids, rules=None, **standing):
    """The description of a round that is played out from this score."""
    match = play(spades_match(hands, {"rounds": 1}), [f"bid:{bid}" for bid in bids])
    while not match.over:
        match.play(match.legal_moves()[0])
    seen = MessageToDict(match.observation(0).spades) | {"rules": rules} | standing
    return facedown.describe({"spades": seen})


@pytest.mark.parametrize(
    ("bids", "most"), [("", 13), ("bid:9 bid:13", 4), ("bid:9 bid:0 bid:4", 13)]
)
def test_partners_bid_at_most_thirteen_together(bids, most):
    match = play(spades_match(HANDS), bids)
    assert set(match.legal_moves()) == {f"bid:{bid}" for bid in range(most + 1)}


@pytest.mark.parametrize(
    ("rules", "cards", "may_lead"),
    [({}, "", False), ({"spadesMustBreak": False}, "", True), ({}, "C2 S3 D2 CA", True)],
)
def test_breaking_spades(rules, cards, may_lead):
    hands = ["S2 C2 C3 C4 C5 C6 C7 C8 C9 CT CJ CQ CK", "D3 S", "D H3", "CA H2"]
    match = play(spades_match(hands, rules), "bid:1 bid:1 bid:1 bid:1 " + cards)
    assert any(move.startswith("play:S") for move in match.legal_moves()) == may_lead
    assert facedown.describe(match.observation(3)).spades.spades_broken == may_lead


def test_a_lead_of_unbroken_spades_shows_a_hand_of_nothing_else():
    match = play(spades_match(["C2 S2", "CA S", "C3", "C4"]), "bid:1 " * 4 + "C2 CA C3 C4 S9")
    view = view_of(match.observation(0))
    spades = view.notation.card_set(f"S{rank}" for rank in "345678TJQKA")
    assert {deal[1] for deal in view.info_set.sample_hands(1, 50)} == {spades}


@pytest.mark.parametrize(
    ("bids", "rules", "bags", "gains", "bags_after"),
    [
        ((2, 12, 1, 1), {}, [0, 0], [-30, 130], [0, 0]),
        ((0, 5, 0, 0), {}, [0, 1], [200, 158], [0, 9]),
        ((0, 5, 1, 0), {}, [3, 2], [90, 58], [3, 0]),
        ((1, 0, 1, 4), {}, [0, 0], [-20, -51], [0, 9]),
        ((1, 0, 1, 4), {"nilTricksHelp": False}, [0, 0], [-20, -227], [0, 3]),
        ((1, 0, 1, 0), {}, [0, 9], [-20, -187], [0, 2]),
    ],
)
def test_scoring_when_seat_1_takes_every_trick(bids, rules, bags, gains, bags_after):
    description = ending(HANDS, bids, rules, bags=bags)
    result = description.spades.result
    assert (result.gains, description.scores) == (gains, gains)
    assert [side.bags for side in description.spades.sides] == bags_after
    assert [sum(value for _, value in line.ListFields()) for line in result.sides] == gains


@pytest.mark.parametrize(
    ("scores", "rules", "winners"),
    [
        ([0, 369], {}, []),
        ([0, 370], {}, [1, 3]),
        ([-170, -150], {}, [1, 3]),
        ([-169, -150], {}, []),
        ([600, 600], {}, [1, 3]),
        ([150, -10], {"targetScore": 151, "floorScore": -11}, []),
        ([150, -10], {"rounds": 1}, [0, 1, 2, 3]),
    ],
)
def test_the_end_of_the_match(scores, rules, winners):
    description = ending(HANDS, (2, 12, 1, 1), rules, scores=scores)
    assert description.winners == winners
    assert description.phase == ("match_over" if winners else "round_over")


def test_sides_that_are_level_at_the_target_play_on():
    seen = MessageToDict(spades_match(HANDS).observation(0).spades) | {"scores": [510, 510]}
    assert facedown.describe({"spades": seen}).phase == "bid"


OPENING = {
    "seat": 0,
    "dealer": 3,
    "hand": ["C2", "C3", "C4", "D2", "D3", "D4", "H2", "H3", "H4", "S2", "S3", "S4", "S5"],
}
BIDS = ["bid:3"] * 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dealer": None}, "dealer: is required"),
        ({"rules": {"floorScore": 0}}, "rules.floorScore: must be from -5000 to -1"),
        ({"bags": [0, 10]}, "bags[1]: must be from 0 to 9, not 10"),
        ({"bags": [1]}, "bags: must list 2 bags, one for each side"),
        ({"scores": [0, 0, 0, 0]}, "scores: must list 2 scores, one for each side"),
        ({"scores": [500, 0]}, "scores: cannot arise"),
        ({"scores": [0, -200]}, "scores: cannot arise"),
        ({"round": -1}, "round: must be from 0"),
        ({"moves": ["bid:18"]}, "moves[0]: 'bid:18' is not a move"),
        ({"moves": ["bid:7", "bid:1", "bid:7"]}, "moves[2]: seat 2 cannot make bid:7: partners"),
        (
            {"moves": [*BIDS, "play:S9"], "hand": OPENING["hand"][1:]},
            "hand[0]: seat 0 would have had to play C3 or its like in place of S9",
        ),
        (
            {"moves": [*BIDS, "play:SA"], "dealer": 0},
            "moves: no deal fits these moves and this hand: "
            "seat 1 must hold 12 of the unseen cards, but only 8 fit after SA",
        ),
        (
            {"moves": [*BIDS, "C9", "D9", "H9", "S9"], "dealer": 3, "seat": 0}
            | {"hand": OPENING["hand"][1:]},
            "moves: no deal fits these moves and this hand: seat 1 and seat 2 and seat 3 must "
            "hold 36 of the unseen cards, but only 26 fit after D9, H9, S9",
        ),
    ],
)
def test_refusals(change, message):
    assert refusal({"spades": OPENING | change}).startswith(f"spades.{message}")


@pytest.mark.parametrize(
    "typed", ["nil bid:Nil 3 bid:4 2♣ play:♧3", "0 NIL 3 4 2♣\N{VARIATION SELECTOR-16} 3c"]
)
def test_nil_and_suit_signs_are_read_as_people_write_them(typed):
    seen = {"seat": 3, "dealer": 3, "hand": [f"{rank}♠" for rank in [*range(2, 11), *"JQKA"]]}
    read = facedown.describe({"spades": seen | {"moves": typed.split()}}).observation.spades
    assert read.moves == ["bid:0", "bid:0", "bid:3", "bid:4", "play:C2", "play:C3"]
    assert read.hand[:2] == ["S2", "S3"]
