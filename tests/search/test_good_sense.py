"""Fixed positions, over many seeds, where any player with sense knows what to do."""

import random
from itertools import combinations, islice

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from tests.engine.dealing import basketball_match, hasp_match, oh_hell_match, play
from tests.engine.playing import positions, steps
from tests.reference import hasp

THINKERS = ["beginner", "casual", "strong", "expert", "ismcts"]
SENSIBLE = [*THINKERS, "greedy"]
PASS = "predict:pass"


def moves_of(bot, position, seeds=25):
    iterations = 4000 if bot == "ismcts" else 400
    return {
        facedown.best_move(position, bot, iterations=iterations, seed=s).move for s in range(seeds)
    }


def on_turn(match):
    return match.observation(match.turn)


def first_trick(cards):
    return " ".join(f"{PASS} {card}" for card in cards.split())


@pytest.mark.parametrize("bot", SENSIBLE)
def test_hasp_takes_a_rich_trick_that_only_it_can_save(bot):
    hands = [
        "B5 G1 G2 P1 P2 Y1 V7",
        "B3 G3 G4 P3 P4 Y2 V8",
        "B4 G5 G6 P5 Y3 Y4 V9",
        "B6 B1 B2 P6 Y5 Y6 V10",
    ]
    match = play(hasp_match(hands), f"trump:Y {first_trick('B5 B3 B4')} {PASS}")
    assert moves_of(bot, on_turn(match)) == {"play:B6"}


@pytest.mark.parametrize("bot", SENSIBLE)
@pytest.mark.parametrize("scores", [[0, 0], [9, 3], [6, 9]])
def test_hasp_does_not_call_all_on_nothing(bot, scores):
    hand = ["B1", "B3", "G2", "G4", "P1", "P3", "Y2"]
    position = {
        "hasp": {"seat": 0, "dealer": 3, "scores": scores, "hand": hand, "moves": ["trump:Y"]}
    }
    assert "predict:all" not in moves_of(bot, position, seeds=100)


@pytest.mark.parametrize("bot", ["casual", "strong", "expert"])
def test_hasp_calls_all_when_it_cannot_fail(bot):
    hand = ["V10", "V9", "V8", "V7", "Y6", "Y5", "Y4"]
    position = {"hasp": {"seat": 0, "dealer": 3, "hand": hand, "moves": ["trump:Y"]}}
    assert moves_of(bot, position) == {"predict:all"}


@pytest.mark.parametrize("bot", SENSIBLE)
def test_hasp_breaks_a_call_to_win_the_match(bot):
    hands = [
        "G5 V10 V9 V8 V7 Y6 Y5",
        "G2 G3 P1 P2 P3 B1 B2",
        "G4 P4 P5 P6 B3 Y1 Y2",
        "G6 G1 B4 B5 B6 Y3 Y4",
    ]
    moves = f"trump:Y predict:all G5 {first_trick('G2 G4')} {PASS}"
    match = play(hasp_match(hands, rules={"targetScore": 3}), moves)
    assert moves_of(bot, on_turn(match)) == {"play:G6"}
    if bot != "greedy":
        assert facedown.best_move(on_turn(match), bot, iterations=400).candidates[0].value == 1


@pytest.mark.parametrize("bot", ["strong", "expert", "ismcts", "greedy"])
def test_hasp_gives_up_the_cheapest_card_when_the_match_is_lost(bot):
    hands = [
        "V10 V9 V8 V7 Y6 Y5 Y4",
        "G1 G2 G3 G4 G5 G6 Y1",
        "P1 P2 P3 P4 P5 P6 Y2",
        "B1 B2 B3 B4 B5 B6 Y3",
    ]
    moves = f"trump:Y predict:all V10 {first_trick('Y1 Y2 Y3')} V9"
    match = play(hasp_match(hands, rules={"targetScore": 3}), moves)
    assert match.legal_moves() == [f"play:G{n}" for n in range(1, 7)]
    for card in ["G1", "P1", "B1", "V8", "G2", "P2", "B2", "V7", "G3", "P3", "B3", "Y6"]:
        match.play(f"play:{card}")
    play(match, "G4 P4 B4 Y5")
    assert moves_of(bot, on_turn(match)) == {"play:G5"}


@pytest.mark.parametrize("bot", SENSIBLE)
@pytest.mark.parametrize(("bid", "card"), [(1, "SK"), (0, "S2")])
def test_oh_hell_takes_or_ducks_a_trick_to_make_its_bid(bot, bid, card):
    match = oh_hell_match(["S9 D5", "S5 D6", "SK S2"], "H2")
    play(match, f"bid:2 bid:1 bid:{bid} S9 S5")
    assert moves_of(bot, on_turn(match)) == {f"play:{card}"}


@pytest.mark.parametrize("bot", SENSIBLE)
def test_oh_hell_bids_the_tricks_that_it_cannot_lose(bot):
    match = oh_hell_match(["HA HK HQ", "S5 D6 D7", "SK S2 C3", "C4 C5 C6"], "H2")
    assert moves_of(bot, on_turn(match)) == {"bid:3"}


@pytest.mark.parametrize("bot", ["beginner", "casual", "strong"])
def test_hasp_does_not_name_a_suit_that_it_lacks_over_three_of_another(bot):
    for suit in "YP":
        for strengths in combinations(range(1, 7), 3):
            hand = [f"{suit}{strength}" for strength in strengths]
            position = {"hasp": {"seat": 0, "dealer": 3, "hand": hand}}
            assert moves_of(bot, position, seeds=4) <= {f"trump:{suit}", "trump:none"}


@pytest.mark.parametrize("bot", ["beginner", "casual", "strong"])
def test_oh_hell_does_not_bid_nothing_with_the_ace_of_trumps(bot):
    checked = 0
    for seed in range(150):
        rules = {"players": 3 + seed % 5, "tricks": 2 + seed % 6}
        rules["scoring"] = ("tricks", "exact", "penalty", "tricks")[seed % 4]
        for match in islice(steps("oh_hell", rules, seed), rules["players"]):
            seen = on_turn(match).oh_hell
            if f"{seen.turned_up[0]}A" in seen.hand:
                assert "bid:0" not in moves_of(bot, on_turn(match), seeds=3), seen
                checked += 1
    assert checked > 40


@pytest.mark.parametrize("bot", ["beginner", "casual", "strong", "expert"])
@pytest.mark.parametrize(("top", "turned_up"), [("HA", "H2"), ("HK", "HA")])
def test_oh_hell_would_rather_overbid_than_bid_nothing_with_the_top_trump(bot, top, turned_up):
    seen = {"rules": {"players": 3, "tricks": 2, "scoring": "exact"}, "seat": 2, "dealer": 2}
    seen |= {"turnedUp": turned_up, "hand": [top, "C2"], "moves": ["bid:1", "bid:0"]}
    assert moves_of(bot, {"ohHell": seen}) == {"bid:2"}


@pytest.mark.parametrize("bot", ["beginner", "casual", "strong"])
def test_spades_does_not_bid_nil_with_the_ace_of_spades(bot):
    hand = ["SA", *(f"{suit}{rank}" for suit in "CDH" for rank in range(2, 6))]
    assert "bid:0" not in moves_of(bot, {"spades": {"seat": 0, "dealer": 3, "hand": hand}})


def under_the_partners_ten(seed):
    """The last seat holds V9 and a lower trump, and its partner has played V10."""
    luck = random.Random(seed)
    cards = [card for card in hasp.deck(4) if card not in ("V9", "V10", "Y1")]
    luck.shuffle(cards)
    hands = [cards[:7], ["V10", *cards[7:13]], cards[13:20], ["V9", "Y1", *cards[20:]]]
    match = play(hasp_match(hands, rules={"targetScore": 1}), "trump:Y")
    while not match.over:
        moves = [m for m in match.legal_moves() if m not in ("predict:all", "predict:none")]
        spared = [m for m in moves if m not in ("play:V9", "play:V10", "play:Y1")]
        last = [move for _, move in match.moves[-2:]]
        if match.turn == 3 and {"play:V9", "play:Y1"} <= set(moves) and "play:V10" in last:
            return on_turn(match)
        is_due = match.turn == 1 and "play:V10" in moves and len(match.moves) > 16
        match.play("play:V10" if is_due else luck.choice(spared or moves))
    return None


def test_hasp_keeps_its_best_trump_when_the_match_is_all_but_decided():
    checked = 0
    for position in filter(None, map(under_the_partners_ten, range(200))):
        for bot in ("strong", "expert"):
            found = facedown.best_move(position, bot, iterations=2000, seed=1)
            if all(not 0.01 < candidate.value < 0.99 for candidate in found.candidates):
                assert found.move != "play:V9", position
                checked += 1
    assert checked >= 20


def last_block(lead, tokens):
    """The defender's view of the game's last attack, by a 5 on a 3."""
    for seed in range(200):
        seen = positions("basketball", {}, seed)[-1]["basketball"]
        unseen = facedown.describe({"basketball": seen}).basketball.unseen
        if seen["attackCards"][seen["attacker"]][1] == "5" and unseen[0][1] == "3":
            scores = [80, 80]
            scores[seen["seat"]] += lead
            return {"basketball": seen | {"scores": scores, "blockTokens": [tokens] * 2}}, unseen[0]
    raise AssertionError("no game ended that way")


@pytest.mark.parametrize("bot", SENSIBLE)
def test_basketball_blocks_the_shot_that_would_lose_the_game(bot):
    position, card = last_block(lead=1, tokens=2)
    assert all(move == "block:perfect" or card[0] in move for move in moves_of(bot, position))


@pytest.mark.parametrize("bot", SENSIBLE)
@pytest.mark.parametrize("lead", [12, -12])
def test_basketball_still_blocks_cheaply_when_nothing_can_change(bot, lead):
    position, card = last_block(lead, tokens=2)
    assert moves_of(bot, position) == {f"block:{card[0]}"}


@pytest.mark.parametrize("bot", SENSIBLE)
def test_basketball_takes_an_open_three_pointer(bot):
    match = basketball_match(["R1 B4 W4", "B6 W3 R3"], {27: "W6", 28: "B5"})
    play(match, "open:R1 open:B6")
    assert MessageToDict(on_turn(match))["basketball"]["attacker"] == 0
    assert moves_of(bot, on_turn(match)) == {"attack:27"}
