"""Observations that no game could give are refused, with the field and the cause."""

import random
from itertools import combinations

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.v1.game_pb2 import Observation
from tests.engine.playing import finished, positions, refusal, view_of
from tests.engine.worlds import fits, worlds_of
from tests.reference.hasp import deck

PASS = "predict:pass"
HASP = {
    "seat": 1,
    "dealer": 3,
    "hand": ["B2", "B6", "G1", "P4", "V9", "Y3", "Y5"],
    "moves": ["trump:Y", PASS, "play:B5"],
}
OH_HELL = {
    "rules": {"players": 3, "tricks": 2},
    "seat": 0,
    "dealer": 2,
    "hand": ["SA", "C2"],
    "turnedUp": "H9",
}
PILE = "? W1 ? ? ? ? R3 ? ? B6 ? ? ? W4 ? ? R2 ? ? B1 ? ? W6 ? R4 ? ? B3 W2 ?"


def pile(**slots):
    return [slots.get(f"s{slot}", card) for slot, card in enumerate(PILE.split())]


OPENING = {"seat": 0, "hand": ["B4", "R1", "R5"], "pile": pile()}
COURT = OPENING | {"attacker": 0, "hand": ["B4", "R1"], "attackCards": ["R5", "B2"]}
LATER = COURT | {
    "pile": pile(s26="-", s27="-", s28="-", s23="-"),
    "discards": ["R6", "W5", "B3", "W2"],
    "scores": [62, 64],
    "blockTokens": [2, 2],
}
LAST_MINUTE = positions("basketball", {}, seed=1)[-2]["basketball"]
LEVEL = MessageToDict(finished("basketball", {}, seed=1).observation(0).basketball)
LEVEL["scores"] = [80, 80]


def first_trick(*cards):
    return ["trump:Y", *(move for card in cards for move in (PASS, f"play:{card}"))]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seat": None}, "seat: is required: give a seat from 0 to 3"),
        ({"dealer": 4}, "dealer: must be from 0 to 3, not 4"),
        ({"rules": {"players": 5}}, "rules.players: must be from 2 to 4, not 5"),
        ({"rules": {"targetScore": 0}}, "rules.targetScore: must be from 1 to 100"),
        ({"rules": {"targetScore": 101}}, "rules.targetScore: must be from 1 to 100"),
        ({"rules": {"cardValues": {"Y1": 21}}}, "rules.cardValues.Y1: must be from 0 to 20"),
        ({"rules": {"cardValues": {"Y7": 1}}}, "rules.cardValues: 'Y7' is not a card"),
        ({"rules": {"cardValues": {"Y1": 1, "y1": 2}}}, "rules.cardValues: gives Y1 twice"),
        (
            {"rules": {"cardValues": dict.fromkeys(deck(4), 0) | {"Y1": 9}}},
            "rules.cardValues: the cards in play must total at least 10 points, not 9",
        ),
        ({"rules": {"players": 3, "tie": "defenders"}}, "rules.tie: TIE_DEFENDERS needs four"),
        ({"rules": {"players": 3}, "dealer": 0}, "turnedUp: is required"),
        ({"rules": {"players": 3}, "dealer": 0, "turnedUp": "Y1"}, "turnedUp: Y1 is not used"),
        ({"turnedUp": "Y1"}, "turnedUp: must be left out"),
        ({"scores": [1, 2, 3]}, "scores: must list 2 scores"),
        ({"scores": [0, -1]}, "scores[1]: must be from 0"),
        ({"scores": [12, 12]}, "scores: cannot arise"),
        ({"scores": [17, 0]}, "scores: cannot arise"),
        ({"hand": ["B7"]}, "hand[0]: 'B7' is not a card: write Y, G, B or P with 1-6"),
        ({"hand": ["B2", "b2"]}, "hand[1]: B2 is listed twice"),
        ({"hand": ["B5"]}, "hand[0]: B5 is already played"),
        ({"hand": ["B2"]}, "hand: seat 1 holds 7 cards after these moves, not 1"),
        ({"moves": []}, "hand: seat 1 holds 3 cards after these moves, not 7"),
        ({"moves": [PASS] * 65}, "moves: is longer than any deal allows"),
        ({"moves": ["trump:V"]}, "moves[0]: 'trump:V' is not a move"),
        ({"moves": ["trump:Y", "play:B5"]}, "moves[1]: seat 0 has to make a 'predict:' move"),
        ({"moves": ["trump:Y", "predict:great"]}, "hand[4]: seat 0 has shown V9"),
        ({"moves": [*first_trick("B5"), "predict:minor"]}, "hand: must hold V7 and V8"),
        (
            {"moves": [*first_trick("V7"), "predict:minor"]},
            "moves[3]: seat 1 cannot make predict:minor: V7 is already played",
        ),
        (
            {"moves": ["trump:Y", "predict:all", "play:B5", "predict:none"]},
            "moves[3]: seat 1 cannot make predict:none: all or none has already been called",
        ),
        (
            {"moves": first_trick("B5", "Y1"), "hand": HASP["hand"][:6]},
            "hand[0]: seat 1 would have had to play B2",
        ),
        (
            {"moves": [*first_trick("B5", "B6", "P1", "B1"), "play:G1", "play:Y1"]},
            "moves[10]: seat 2 cannot make play:Y1: seat 2 would have had to play Y1",
        ),
        (
            {"moves": [*first_trick("B5", "B6"), "predict:minor", "play:P1"]},
            "moves: seat 2 has shown V7, so seat 2 would have had to play V7",
        ),
        (
            {"moves": ["trump:Y", "predict:all", *first_trick("B5", "B6", "B1", "B3")[2:], PASS]},
            "moves[9]: predict:pass comes after the end of the round",
        ),
        (
            {"seat": 0, "hand": ["G1", "G2", "G3", "G4", "G5", "G6"]}
            | {"moves": first_trick("B5", "P1", "P2", "P3")},
            "moves: no deal fits these moves and this hand",
        ),
    ],
)
def test_hasp(change, message):
    assert refusal({"hasp": HASP | change}).startswith(f"hasp.{message}")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": {"players": 2}}, "rules.players: must be from 3 to 7"),
        ({"turnedUp": None}, "turnedUp: is required"),
        ({"rules": {"noTrumps": True}}, "turnedUp: must be left out"),
        ({"rules": {"schedule": [2, 14]}}, "rules.schedule[1]: must be from 1 to 13, not 14"),
        ({"rules": {"schedule": [1] * 101}}, "rules.schedule: may list at most 100 rounds"),
        ({"rules": {"schedule": [2], "tricks": 2}}, "rules.tricks: must be left out"),
        ({"rules": {"schedule": [2, 1]}, "round": 2}, "round: must be from 0 to 1, not 2"),
        ({"rules": {"schedule": [2, 1]}, "round": 1}, "hand: seat 0 holds 1 cards"),
        ({"round": 1}, "round: needs rules.schedule"),
        ({"scores": [1, 0, 0]}, "scores: needs rules.schedule"),
        ({"turnedUp": "SA"}, "hand[0]: SA is turned up"),
        ({"hand": ["S1", "C2"]}, "hand[0]: 'S1' is not a card: write a suit"),
        ({"moves": ["bid:3"]}, "moves[0]: seat 0 cannot make bid:3: there are only 2 tricks"),
        ({"moves": ["bid:1", "bid:1", "bid:0"]}, "moves[2]: seat 2 cannot make bid:0: the dealer"),
        ({"moves": ["bid:1", "play:SA"]}, "moves[1]: seat 1 has to make a 'bid:' move"),
    ],
)
def test_oh_hell(change, message):
    assert refusal({"ohHell": OH_HELL | change}).startswith(f"ohHell.{message}")


@pytest.mark.parametrize(
    ("observation", "message"),
    [
        (COURT | {"rules": {"freeThrow": [0.5]}}, "rules.freeThrow: must list 2 chances"),
        (COURT | {"rules": {"freeThrow": [0.5, 0]}}, "rules.freeThrow[1]: must be from 0.01"),
        (OPENING | {"hand": ["B4", "R1"]}, "hand: must list 3 cards before the tip-off"),
        (OPENING | {"attacker": 0}, "attackCards: is required once the tip-off is over"),
        (OPENING | {"target": 26}, "target: must be left out before the tip-off"),
        (COURT | {"attackCards": ["R5"]}, "attackCards: must list 2 cards"),
        (COURT | {"attacker": None}, "attacker: is required"),
        (COURT | {"attacker": 1}, "attacker: must be 0: after R5 against B2 at the tip-off"),
        (COURT | {"hand": ["B4"]}, "hand: must list 2 cards after the tip-off"),
        (COURT | {"hand": ["W1", "W1"]}, "hand[1]: is a third W1"),
        (COURT | {"pile": pile()[:29]}, "pile: must list 30 slots, not 29"),
        (COURT | {"pile": pile(s0="R6")}, "pile[0]: this slot lies face down"),
        (COURT | {"pile": pile(s1="?")}, "pile[1]: this slot lies face up"),
        (COURT | {"pile": pile(s21="-")}, "pile[21]: cannot have been taken"),
        (COURT | {"pile": pile(s26="-")}, "discards: must list 1 cards"),
        (COURT | {"target": 30}, "target: must be from 0 to 29"),
        (COURT | {"target": 27}, "target: slot 27 is face up"),
        (COURT | {"target": 0}, "target: slot 0 is covered"),
        (COURT | {"scores": [0, 0]}, "scores[0]: must be from 60 to 60"),
        (COURT | {"blockTokens": [2, 1]}, "blockTokens[1]: must be 2"),
        (COURT | {"opponentKnown": ["R6"]}, "opponentKnown: lists more cards than seat 1"),
        (LATER | {"target": 26}, "target: slot 26 is taken"),
        (LATER | {"scores": []}, "scores: is required once there are discards"),
        (LATER | {"scores": [69, 60]}, "scores[0]: must be from 60 to 68 after 2 attacks"),
        (LATER | {"blockTokens": [3, 2]}, "blockTokens[0]: must be from 0 to 2"),
        (
            LATER | {"pile": pile(s26="-", s27="-", s28="-", s22="-"), "blockTokens": [1, 1]},
            "blockTokens: show more blocks than the face-down cards taken so far allow",
        ),
        (LATER | {"ownKnown": ["W3"]}, "ownKnown: must list only cards that are in the hand"),
        (
            LATER | {"scores": [60, 64], "opponentKnown": ["W3"]},
            "opponentKnown: must be empty: seat 1 has never been behind",
        ),
        (LATER | {"scores": [64, 64], "substituted": True}, "substituted: must be false"),
        (LATER | {"seat": 1, "substituted": True}, "opponentKnown: must list the card"),
        (LATER | {"shootOut": [3, 2]}, "shootOut: must be empty unless the game finished level"),
        (LAST_MINUTE | {"pile": pile()}, "pile: must list 4 slots, not 30"),
        (LEVEL | {"shootOut": [2, 2]}, "shootOut: cannot arise"),
        (LEVEL | {"shootOut": [5, 3]}, "shootOut: cannot arise"),
    ],
)
def test_basketball(observation, message):
    assert refusal({"basketball": observation}).startswith(f"basketball.{message}")


@pytest.mark.parametrize(
    "observation",
    [
        {"hasp": HASP},
        {"hasp": HASP | {"scores": [16, 11]}},
        {"hasp": HASP | {"rules": {"cardValues": dict.fromkeys(deck(4), 0) | {"Y1": 10}}}},
        {"ohHell": OH_HELL | {"hand": ["s10", "c2"]}},
        {"basketball": OPENING},
        {"basketball": COURT | {"rules": {"freeThrow": [0.01, 0.99]}}},
        {"basketball": LATER | {"scores": [68, 60], "blockTokens": [0, 0]}},
        {"basketball": LATER | {"substituted": True}},
        {"basketball": LEVEL},
        {"basketball": LEVEL | {"shootOut": [9, 10]}},
    ],
)
def test_the_edges_of_the_possible_are_accepted(observation):
    assert facedown.describe(observation).phase


def test_basketball_discards_may_come_in_any_order_and_own_known_left_out():
    rng = random.Random(1)
    for seed in range(10):
        for position in positions("basketball", {}, seed):
            legal, seen = facedown.legal_moves(position), position["basketball"]
            rng.shuffle(seen.get("discards", []))
            seen.pop("ownKnown", None)
            assert facedown.legal_moves(position) == legal


@pytest.mark.parametrize(
    ("message", "start"),
    [
        (Observation(), "observation: names no game: give one of hasp, basketball, ohHell"),
        (Observation(hasp={"rules": {"tie": 9}}), "hasp.rules.tie: must be"),
        (Observation(oh_hell={"rules": {"scoring": 9}}), "ohHell.rules.scoring: must be"),
        (Observation(basketball={"rules": {"layout": 9}}), "basketball.rules.layout: must be"),
        (
            Observation(basketball={"rules": {"free_throw": [float("nan"), 0.5]}}),
            "basketball.rules.freeThrow[0]: must be",
        ),
    ],
)
def test_what_only_a_binary_message_can_say(message, start):
    assert refusal(message).startswith(start)


def test_unknown_binary_fields_are_ignored():
    message = facedown.describe({"hasp": HASP}).observation
    for part in (message, message.hasp, message.hasp.rules):
        part.MergeFromString(b"\xf8\x07\x01")
    assert facedown.legal_moves(message) == facedown.legal_moves({"hasp": HASP})


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("hasp", {"targetScore": 1}),
        ("oh_hell", {"players": 3, "tricks": 17}),
        ("spades", {"rounds": 1}),
    ],
)
def test_a_hand_is_accepted_exactly_when_some_deal_fits_it(game, rules):
    """Late in a round, tries every hand that the seat could claim."""
    verdicts = set()
    for seed in range(25):
        for position in positions(game, rules, seed)[-7:-6]:
            [(key, seen)] = position.items()
            worlds = worlds_of(view_of(position))
            if len(worlds.hidden) > 6:
                continue
            cards = sorted([*worlds.hidden, *worlds.hand])
            for hand in combinations(cards, len(worlds.hand)):
                worlds.hand, worlds.hidden = hand, sorted(set(cards) - set(hand))
                possible = any(fits(worlds, deal) for deal in worlds.candidates())
                try:
                    accepted = bool(view_of({key: seen | {"hand": hand}}))
                except facedown.InvalidArgumentError as error:
                    accepted = False
                    verdicts.add(error.field.split(".")[1][:4])
                assert accepted == possible
    assert verdicts == {"hand", "move"}
