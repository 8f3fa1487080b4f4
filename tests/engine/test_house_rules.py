"""What the house rules add to Spades and Hearts. The shared tests play their variants too."""

import random
from collections import Counter
from itertools import product

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.chance import Chance
from facedown.engine.match import restore
from facedown.v1.hearts_pb2 import HeartsRules
from tests.engine.dealing import play, rigged, spades_match, stacked
from tests.engine.playing import refusal, view_of
from tests.engine.test_agreement import canonical, side_by_side
from tests.engine.test_spades import HANDS, ending
from tests.engine.worlds import worlds_of
from tests.reference import hearts, spades, tricks
from tests.reference.matches import PlainMatch

SPADES_CHOICES = {
    "partners": [True, True, False],
    "players": [4, 4, 4, 3],
    "trumps": ["standard", "standard", "jokers", "jokers_deuce"],
    "nilValue": [0, 50, 100, 100],
    "blindNil": [False, True],
    "nilPass": [0, 0, 1, 2],
    "minimumContract": [0, 0, 4, 13],
    "tenForTwoHundred": [False, True],
    "bagLimit": [0, 1, 5, 10],
    "bagPenalty": [0, 30, 100],
    "nilTricksHelp": [False, True],
    "spadesMustBreak": [False, True],
}


CLUBS = [f"C{rank}" for rank in tricks.RANKS]
# With these, seat 0 takes every trick if all play high.
MOON_HANDS = {3: [[*CLUBS, "DA", "SA", "HA", "HK"]], 4: [CLUBS], 5: [CLUBS[3:]]}


def rank(move):
    return tricks.RANKS.index(move[-1])


def makes_sense(rules):
    for_partners = rules["nilPass"] or rules["minimumContract"]
    if rules["players"] == 3 and (rules["partners"] or rules["trumps"] != "standard"):
        return False
    return (rules["partners"] or not for_partners) and (rules["nilValue"] or not rules["blindNil"])


def assert_sees_alike(match, plain, seat):
    """The observation is the plain game's, is accepted, and gives deals that replay there."""
    seen = match.observation(seat)
    assert seen == canonical(match.game, plain.state.observation(seat))
    view = view_of(seen)
    assert view.describe().observation == seen
    if seat in match.to_move:
        [deal] = (worlds := worlds_of(view)).sample(1, 1)
        assert view.legal_moves() == sorted(worlds.state(deal).legal(seat))
        assert view.legal_moves() == match.legal_moves(seat)
    if match.game == "spades" or view.phase == "moon":
        assert view.to_move == match.to_move
        held = [len(hand) for hand in plain.state.hands]
        assert view.cards_held(seat) == held[seat]


def test_any_mix_of_spades_rules_is_refused_or_agrees_with_the_plain_game():
    rng, played = random.Random(1), 0
    for seed in range(200):
        rules = {key: rng.choice(values) for key, values in SPADES_CHOICES.items()} | {"rounds": 3}
        if not makes_sense(rules):
            with pytest.raises(facedown.InvalidArgumentError, match=r"^rules\.\w+: must be"):
                facedown.new_match("spades", rules=rules)
            continue
        for match, plain in side_by_side("spades", rules, seed):
            if not plain.state.played() or match.over:
                assert_sees_alike(match, plain, rng.choice([*match.to_move, *range(match.seats)]))
        assert restore(match.record()).scores == match.scores
        played += 1
    assert played > 60


@pytest.mark.parametrize(
    ("players", "way"), list(product([3, 4, 5], ["add", "subtract", "choose"]))
)
def test_a_moon_scores_as_in_the_plain_game(players, way):
    rules = {"players": players, "moon": way, "passing": False, "jackOfDiamonds": True, "rounds": 1}
    chance = {"deal/0": stacked(hearts.deck(rules), MOON_HANDS[players], None)}
    for choice in ["add", "subtract"] if way == "choose" else [way]:
        match = rigged("hearts", rules, chance)
        plain = PlainMatch("hearts", rules, Chance(0, chance))
        while not match.over:
            seat, legal = match.turn, match.legal_moves()
            assert_sees_alike(match, plain, seat)
            move = f"moon:{choice}" if legal[0].startswith("moon") else max(legal, key=rank)
            match.play(move)
            plain.play(seat, move)
        assert_sees_alike(match, plain, 1)
        others = 26 * (choice == "add")
        assert match.scores == plain.state.scores == [others - 36] + [others] * (players - 1)
        assert (match.moves[-1][1] == f"moon:{choice}") == (way == "choose")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"players": 5}, "players: must be from 3 to 4, not 5"),
        ({"players": 3, "partners": True}, "partners: must be false with 3 players"),
        ({"players": 3, "trumps": "jokers"}, "trumps: must be standard with 3 players"),
        ({"players": 3, "nilPass": 1}, "nilPass: must be 0 without partners"),
        ({"partners": False, "minimumContract": 4}, "minimumContract: must be 0 without partners"),
        ({"blindNil": True, "nilValue": 0}, "blindNil: must be false when nilValue is 0"),
        ({"trumps": "wild"}, "trumps: must be one of standard, jokers, jokers_deuce"),
        ({"nilPass": 3}, "nilPass: must be from 0 to 2"),
        ({"minimumContract": 14}, "minimumContract: must be from 0 to 13"),
        ({"nilValue": -1}, "nilValue: must be from 0 to 1000"),
        ({"bagLimit": -1}, "bagLimit: must be from 0 to 100"),
        ({"bagPenalty": 1001}, "bagPenalty: must be from 0 to 1000"),
    ],
)
def test_senseless_rules_of_spades(rules, message):
    with pytest.raises(facedown.InvalidArgumentError, match=f"^rules.{message}"):
        facedown.new_match("spades", rules=rules)


@pytest.mark.parametrize(
    ("rules", "message"),
    [({"players": 6}, "players: must be from 3 to 5"), (HeartsRules(moon=9), "moon: must be one")],
)
def test_senseless_rules_of_hearts(rules, message):
    with pytest.raises(facedown.InvalidArgumentError, match=f"^rules.{message}"):
        facedown.new_match("hearts", rules=rules)


def test_house_rules_at_their_defaults_leave_a_record_as_it_was_released():
    usual = {"partners": True, "players": 4, "trumps": "standard", "nilValue": 100, "bagLimit": 10}
    assert facedown.new_match("spades", rules=usual).record()["rules"] == {
        "targetScore": 500,
        "floorScore": -200,
        "nilTricksHelp": True,
        "spadesMustBreak": True,
    }
    rules = facedown.new_match("hearts", rules={"players": 4, "moon": "add"}).record()["rules"]
    assert not rules.keys() & {"players", "moon"}


@pytest.mark.parametrize(
    ("bids", "rules", "bags", "gains", "bags_after"),
    [
        ((0, 9, 1, 1), {"tenForTwoHundred": True, "nilValue": 30}, [0, 0], [20, 203], [0, 3]),
        ((9, 8, 1, 1), {"tenForTwoHundred": True}, [0, 0], [-100, 94], [0, 4]),
        ((1, 1, 1, 1), {"bagLimit": 5, "bagPenalty": 40}, [4, 4], [-20, -89], [4, 0]),
        ((1, 1, 1, 1), {"bagLimit": 0}, [0, 25], [-20, 31], [0, 36]),
    ],
)
def test_scoring_when_seat_1_takes_every_trick(bids, rules, bags, gains, bags_after):
    description = ending(HANDS, bids, rules, bags=bags)
    assert description.spades.result.gains == gains
    assert [side.bags for side in description.spades.sides] == bags_after


@pytest.mark.parametrize(("trumps", "winner"), [("jokers", 1), ("jokers_deuce", 0)])
def test_the_order_of_the_highest_trumps(trumps, winner):
    rules = {"trumps": trumps, "spadesMustBreak": False}
    deck = spades.deck(rules)
    rest = iter(
        card for card in deck if card not in ("S2", "SA", "XL", "XB", "S3", "S4", "S5", "S6")
    )
    tops = [["S2", "S5"], ["SA", "S6"], ["S3", "XL"], ["S4", "XB"]]
    order = [card for top in tops for card in [*top, *(next(rest) for _ in range(11))]]
    match = play(rigged("spades", rules, {"dealer": 3, "deal/0": order}), "bid:3 " * 4)
    assert play(match, "S2 SA S3 S4").turn == winner
    cards = ["S5", "S6", "XL", "XB"]
    assert play(match, cards[winner:] + cards[:winner]).turn == 3


BLIND = {"rules": {"blindNil": True}, "seat": 0, "dealer": 3, "scores": [0, 100]}


@pytest.mark.parametrize(
    ("change", "phase", "to_move"),
    [
        ({}, "blind", 0),
        ({"dealer": 0}, "blind", 2),
        ({"scores": [1, 100], "hand": CLUBS}, "bid", 0),
        ({"moves": ["blind:no"], "hand": CLUBS}, "blind", 2),
        ({"moves": ["blind:nil"], "hand": CLUBS}, "bid", 1),
        ({"moves": ["blind:nil"], "hand": CLUBS, "seat": 2}, "bid", 1),
        (
            {"rules": {"blindNil": True, "players": 3}, "dealer": 1, "scores": [0, 0, 100]},
            "blind",
            0,
        ),
    ],
)
def test_who_is_asked_for_a_blind_nil(change, phase, to_move):
    description = facedown.describe({"spades": BLIND | change})
    assert (description.phase, description.to_move) == (phase, [to_move])


def test_a_seat_that_has_not_looked_may_be_dealt_any_cards():
    view = view_of({"spades": BLIND})
    held = Counter(
        c for d in view.info_set.sample_hands(1, 4000) for c in view.notation.names(d[0])
    )
    assert len(held) == 52
    assert 880 < min(held.values()) <= max(held.values()) < 1120


def exchanging(moves):
    return play(spades_match(HANDS, {"nilPass": 2}), moves)


def test_an_exchange_places_the_cards_that_stayed_with_the_partner_and_no_others():
    match = exchanging("bid:0 bid:3 bid:3 bid:3 pass:CA pass:CK pass:CK pass:D2")
    for seat, known in enumerate([{"CA"}, set(), {"CK", "D2"}, set()]):
        view = view_of(match.observation(seat))
        deals = view.info_set.sample_hands(1, 200)
        hands = [set(view.notation.names(deal[seat ^ 2])) for deal in deals]
        assert (set.intersection(*hands), set(map(len, hands))) == (known, {13})


def test_the_other_side_sees_nothing_of_which_cards_are_passed():
    def seen(passes):
        match = exchanging("bid:0 bid:3 bid:3 bid:3")
        steps = (play(match, move) for move in passes.split())
        return [(step.observation(1), step.observation(3)) for step in steps]

    assert seen("pass:CA pass:CK pass:CK pass:D2") == seen("pass:C2 pass:C5 pass:DA pass:DK")


def test_the_other_sides_exchange_need_not_be_mentioned():
    seen = MessageToDict(exchanging("bid:3 bid:0 bid:3 bid:3").observation(0).spades)
    assert facedown.describe({"spades": seen}).to_move == [1]
    del seen["parcels"]
    assert facedown.legal_moves({"spades": seen}) == sorted(f"play:{card}" for card in CLUBS)


NIL = {"rules": {"nilPass": 2}, "seat": 0, "dealer": 3, "hand": CLUBS}
NIL |= {"moves": ["bid:0", "bid:3", "bid:3", "bid:3"]}
JOKERS = {"rules": {"trumps": "jokers"}, "moves": []}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (BLIND | {"moves": []}, "hand: must be empty: seat 0 is asked for a blind nil"),
        (BLIND, "moves[0]: seat 0 has to make a 'blind:' move here, not bid:0"),
        ({"moves": ["blind:nil"]}, "moves[0]: seat 0 has to make a 'bid:' move here"),
        ({"moves": ["bid:14"]}, "moves[0]: seat 0 cannot make bid:14: a hand has only 13 cards"),
        (
            {"rules": {"minimumContract": 4}},
            "moves[2]: seat 2 cannot make bid:3: partners must bid at least 4",
        ),
        ({"rules": {"bagLimit": 5}, "bags": [5, 0]}, "bags[0]: must be from 0 to 4"),
        ({"rules": {"partners": False}, "scores": [0, 0]}, "scores: must list 4 scores"),
        ({"rules": {"players": 3}, "dealer": 2, "moves": []}, "hand[0]: C2 is not used with 3"),
        (JOKERS, "hand[0]: C2 is not used with jokers"),
        ({"hand": ["XB"]}, "hand[0]: 'XB' is not a card"),
        ({"rules": {}, "passed": ["C2"]}, "passed: must be left out: rules.nilPass is 0"),
        ({"rules": {"nilPass": 1, "trumps": "jokers"}, "passed": ["H2"]}, "passed[0]: H2 is not"),
        ({"passed": CLUBS}, "passed: may list at most 4 cards"),
        ({"passed": ["C2"], "moves": []}, "passed: can list only 0 cards by now"),
        ({"passed": ["C2", "C2"]}, "passed[1]: C2 is listed twice"),
        ({"passed": ["C2"], "hand": CLUBS[:12]}, "hand: lists C2, which this seat has passed"),
        ({"passed": ["C2", "C3"], "hand": CLUBS[:11]}, "hand[0]: C2 was passed to seat 2"),
        ({"passed": ["D2", "D3"]}, "hand: seat 0 holds 11 cards after these moves, not 13"),
        ({"passed": ["D2", "D3"], "received": ["C2"]}, "received: can list only 0 cards by now"),
        ({"passed": ["D2", "D3"], "received": ["C2", "D4"]}, "hand: must hold D4"),
        (
            {"moves": ["bid:0", "bid:3", "bid:0", "bid:3"], "passed": ["D2", "D3"]}
            | {"received": ["C2", "C3", "C3", "C4"]},
            "received[2]: seat 0 holds C3 by then",
        ),
        ({"parcels": 1}, "parcels: must be 0 after these bids and passes, not 1"),
        ({"moves": [*NIL["moves"], "pass:C2"]}, "moves[4]: pass:C2 is secret"),
        ({"moves": [*NIL["moves"], "play:C2"]}, "moves[4]: play:C2 comes before seat 0 has passed"),
    ],
)
def test_refusals_in_spades(change, message):
    assert refusal({"spades": NIL | change}).startswith(f"spades.{message}")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"passed": ["D2"]}, "passed[0]: D2 is not used with 5 players"),
        ({"hand": CLUBS[:10]}, "hand[0]: C2 is not used with 5 players"),
        ({"round": 2, "leader": 0, "moves": ["play:C4"]}, "moves[0]: must be play:C3"),
        ({"round": 2, "passed": ["C4"]}, "passed: must be left out: no cards are passed"),
        ({"moves": ["moon:add"], "round": 2, "leader": 0}, "moves[0]: must be play:C3"),
    ],
)
def test_refusals_in_hearts(change, message):
    seen = {"rules": {"players": 5}, "seat": 0, "hand": CLUBS[1:11]}
    assert refusal({"hearts": seen | change}).startswith(f"hearts.{message}")
