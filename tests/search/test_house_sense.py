"""The bots make the choices that the house rules add."""

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.search.bots import BOTS
from tests.engine.dealing import hearts_match, play, spades_match
from tests.engine.playing import view_of

THINKING = ["greedy", "beginner", "casual", "strong", "expert"]
NIL_HAND = "SA HA C2 C3 C4 C5 D2 D3 D4 H2 H3 H4 S2"


def move_of(bot, position, seed=0):
    iterations = 1500 if bot in ("expert", "ismcts") else None
    return facedown.best_move(position, bot, iterations=iterations, seed=seed).move


@pytest.mark.parametrize("bot", [*THINKING, "ismcts"])
@pytest.mark.parametrize(
    ("scores", "move"), [([50, 80, 60, 60], "moon:add"), ([70, 80, 20, 60], "moon:subtract")]
)
def test_a_shooter_ends_the_match_only_if_it_wins(bot, scores, move):
    match = hearts_match(["C", "D", "S", "H"], {"moon": "choose"})
    while not match.legal_moves()[0].startswith("moon"):
        match.play(match.legal_moves()[0])
    seen = MessageToDict(match.observation(0).hearts) | {"scores": scores}
    assert move_of(bot, {"hearts": seen}) == move


@pytest.mark.parametrize("bot", THINKING)
def test_a_blind_nil_is_declined_early_in_a_match(bot):
    seen = {"rules": {"blindNil": True}, "seat": 0, "dealer": 3, "scores": [20, 130]}
    assert {move_of(bot, {"spades": seen}, seed) for seed in range(5)} == {"blind:no"}


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_blind_nil_is_bid_when_little_else_can_win(bot):
    rules = {"blindNil": True, "rounds": 1}
    seen = {"rules": rules, "seat": 2, "dealer": 3, "scores": [0, 200], "moves": ["blind:no"]}
    assert move_of(bot, {"spades": seen}) == "blind:nil"


@pytest.mark.parametrize("bot", THINKING)
def test_a_nil_passes_the_cards_that_would_take_tricks(bot):
    match = play(spades_match([NIL_HAND, "", "", ""], {"nilPass": 2}), "bid:0 bid:3 bid:4 bid:3")
    for _ in range(2):
        match.play(move_of(bot, match.observation(0)))
    assert "SA" in match.observation(0).spades.passed


@pytest.mark.parametrize("bot", THINKING)
def test_a_nils_partner_passes_low_cards_back(bot):
    hands = [NIL_HAND.replace("2", "7"), "", "C2 D2 H2 CA CK DA DK HK HQ SK SQ SJ ST", ""]
    match = play(spades_match(hands, {"nilPass": 2}), "bid:0 bid:2 bid:7 bid:2 pass:SA pass:HA")
    for _ in range(2):
        match.play(move_of(bot, match.observation(2)))
    assert set(match.observation(2).spades.passed) <= {"C2", "D2", "H2"}


def test_the_expert_bids_nil_with_the_ace_only_if_it_can_pass_it():
    def bid(rules):
        match = play(spades_match(["", "", NIL_HAND, ""], rules), "bid:4 bid:3")
        return move_of("expert", match.observation(2))

    assert bid({}) != "bid:0" == bid({"nilPass": 2})


@pytest.mark.parametrize("bot", THINKING)
@pytest.mark.parametrize(("trumps", "high"), [("jokers", "XB S3"), ("jokers_deuce", "S2 XL")])
def test_the_highest_trumps_are_no_hand_for_a_nil(bot, trumps, high):
    hand = f"{high} C3 C4 C5 C6 D2 D3 D4 D5 H3 H4 H5".split()
    seen = {"rules": {"trumps": trumps}, "seat": 0, "dealer": 3, "hand": hand}
    assert move_of(bot, {"spades": seen}) != "bid:0"


def test_the_partners_bid_is_read_by_the_hand_that_it_was_dealt():
    """A nil that held SA and SK when it bid can have had few other high cards."""
    hands = [NIL_HAND.replace("HA", "SK"), "", "C6 D5 H5 CT CJ DT DJ HT HJ S5 S6 S7 S8", ""]
    match = play(spades_match(hands, {"nilPass": 2}), "bid:0 bid:3 bid:4 bid:3 pass:SA pass:SK")
    answer = facedown.best_move(match.observation(2), iterations=1, seed=1, beliefs=True)
    chances = {
        belief.card: sum(place.chance for place in belief.places if place.name == "seat:0")
        for belief in answer.beliefs
    }
    assert sum(chances.values()) == pytest.approx(11, abs=0.01)
    assert chances["SQ"] < chances["S2"] / 2


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("spades", {"players": 3, "blindNil": True}),
        (
            "spades",
            {"trumps": "jokers_deuce", "nilPass": 2, "blindNil": True, "minimumContract": 6},
        ),
        ("hearts", {"players": 3, "moon": "choose"}),
        ("hearts", {"players": 5, "moon": "subtract"}),
    ],
)
def test_every_bot_plays_a_match_that_can_be_reviewed(game, rules):
    match = facedown.new_match(game, seed=2, rules=rules | {"rounds": 3})
    while not match.over:
        bot = list(BOTS)[len(match.moves) % len(BOTS)]
        answer = facedown.best_move(match.observation(match.turn), bot, iterations=20, seed=1)
        match.play(answer.move)
    assert view_of(match.observation(0)).winners == match.winners
    assert all(0 <= move.value <= 1 for move in facedown.review(match, iterations=20).moves)
