"""Basketball's rules, row by row."""

import random

import pytest

import facedown
from facedown.engine.match import restore
from tests.engine.dealing import basketball_match, play
from tests.engine.playing import finished, steps, view_of

ALL_BLOCKS = ["B", "BW", "R", "RB", "RW", "W", "none", "perfect"]


def court(match, seat=0):
    return match.observation(seat).basketball


def free_slots(match):
    return facedown.describe(match.observation(0)).basketball.free_slots


def attack(card, chosen, block, made=0):
    """Seat 0 attacks a face-down card. The same number, in white, loses the tip-off to red."""
    hands = [f"R{card} R{card % 6 + 1} R{(card + 1) % 6 + 1}", f"W{card} W{card % 6 + 1} W{card}"]
    match = basketball_match(hands, {26: chosen}, luck={"throws/0": made})
    return play(match, f"open:R{card} open:W{card} attack:26 block:{block}")


def earned(card, chosen, block):
    """The points, and the free throws: the most that a record may say were made."""
    points = attack(card, chosen, block).scores[0] - 60
    for throws in range(5):
        try:
            if attack(card, chosen, block, throws + 1).scores[0] - 60 != points + throws + 1:
                break
        except facedown.InvalidArgumentError:
            break
    return points, throws


def behind():
    """Seat 1 is three points behind at its second attack."""
    match = basketball_match(["R2 R3 R4", "B2 B4 B5"], {27: "W2", 28: "W6", 22: "W5", 26: "R5"})
    play(match, "open:R2 open:B2 attack:27")
    assert match.scores == [63, 60]
    assert not [move for move in match.legal_moves() if move.startswith("sub")]
    play(match, "attack:28")
    assert not [move for move in match.legal_moves() if move.startswith("sub")]
    return play(match, "attack:26 block:R")


def test_the_set_up():
    match = facedown.new_match("basketball", seed=1)
    seen = court(match)
    face_up = [slot for slot, card in enumerate(seen.pile) if card != "?"]
    assert face_up == [1, 6, 9, 13, 16, 19, 22, 24, 27, 28]
    assert (len(seen.pile), len(seen.hand)) == (30, 3)
    assert (seen.scores, seen.block_tokens, seen.rules.free_throw) == ([60, 60], [2, 2], [0.6] * 2)
    assert sorted(match.record()["chance"]["deal"]) == sorted(
        [colour + number for colour in "RBW" for number in "123456"] * 2
    )


@pytest.mark.parametrize(
    ("layout", "taken", "free"),
    [
        ("pyramid", [], [26, 27, 28, 29]),
        ("pyramid", [26], [21, 27, 28, 29]),
        ("pyramid", [27], [26, 28, 29]),
        ("pyramid", [26, 27], [21, 22, 28, 29]),
        ("pyramid", [26, 21, 15, 8], [0, 27, 28, 29]),
        ("columns", [], [7, 14, 20, 25, 29]),
        ("columns", [7, 29, 28, 27, 26], [6, 14, 20, 25]),
    ],
)
def test_layouts(layout, taken, free):
    match = basketball_match(["R2 R3 R4", "B2 B4 B5"], rules={"layout": layout})
    play(match, "open:R2 open:B2")
    for slot in taken:
        match.play(f"attack:{slot}")
        if court(match).HasField("target"):
            match.play("block:none")
    assert free_slots(match) == free
    attacks = [move for move in match.legal_moves() if move.startswith("attack")]
    assert attacks == sorted(f"attack:{slot}" for slot in free)


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [("W5", "R4"), ("W1", "R6"), ("W2", "R1"), ("W6", "R5"), ("R3", "B3"), ("B3", "W3")],
)
@pytest.mark.parametrize("winner", [0, 1])
def test_the_tip_off(stronger, weaker, winner):
    cards = [stronger, weaker][:: 1 - 2 * winner]
    for first in (0, 1):
        match = basketball_match([f"{card} B1 B2" for card in cards])
        for seat in (first, 1 - first):
            match.play(f"open:{cards[seat]}", seat)
        assert (match.to_move, court(match).attack_cards) == ((winner,), cards)


@pytest.mark.parametrize("coin", [0, 1])
def test_identical_cards_toss_a_coin_and_twins_give_one_move(coin):
    match = basketball_match(["R3 B1 B1", "R3 B2 B4"], luck={"tip-off": coin})
    assert match.legal_moves(0) == ["open:B1", "open:R3"]
    assert play(match, "open:R3 open:R3").turn == coin


@pytest.mark.parametrize(
    ("pairs", "unblocked", "fouled"),
    [
        pytest.param("11 16 21 22", (3, 0), (3, 1), id="1 or 2 beats or equals"),
        pytest.param("12 13 14 15 23 24 25 26", (0, 0), (0, 3), id="1 or 2 loses"),
        pytest.param("31 32 41 42 43 51 52 53 54 62 63 64 65", (2, 0), (2, 1), id="3-6 beats"),
        pytest.param("33 44 55 66", (0, 2), (0, 2), id="3-6 equals"),
        pytest.param("34 35 36 45 46 56 61", (0, 0), (0, 2), id="3-6 loses"),
    ],
)
def test_shots(pairs, unblocked, fouled):
    for card, chosen in pairs.split():
        assert earned(int(card), f"B{chosen}", "none") == unblocked
        assert earned(int(card), f"B{chosen}", "W") == fouled
        assert earned(int(card), f"B{chosen}", "B") == (0, 0)


@pytest.mark.parametrize(
    ("block", "tokens", "stops"),
    [
        ("none", 0, ""),
        *((colour, 0, colour) for colour in "RBW"),
        *((colours, 1, colours) for colours in ("RB", "RW", "BW")),
        ("perfect", 2, "RBW"),
    ],
)
def test_blocks(block, tokens, stops):
    for colour in "RBW":
        scored = (0, 0) if colour in stops else (2, int(block != "none"))
        assert earned(4, f"{colour}2", block) == scored
        seen = court(attack(4, f"{colour}2", block))
        assert seen.block_tokens == [2, 2 - tokens]
        assert (seen.attack_cards, seen.discards) == ([f"{colour}2", "W4"], ["R4"])
        assert (seen.attacker, seen.pile[26]) == (1, "-")


@pytest.mark.parametrize(
    ("first", "left"),
    [("R", ALL_BLOCKS), ("RB", ALL_BLOCKS[:-1]), ("perfect", ["B", "R", "W", "none"])],
)
def test_blocks_need_their_tokens(first, left):
    match = play(attack(4, "B2", first), "attack:27 attack:29")
    assert (match.turn, match.legal_moves()) == (1, [f"block:{block}" for block in left])
    assert court(match, 1).pile[29] == "?"


def test_a_substitution_is_made_once_and_shows_the_old_card():
    match = behind()
    assert match.legal_moves()[-2:] == ["sub:B4", "sub:B5"]
    match.play("sub:B5")
    own, other = court(match, 1), court(match, 0)
    assert (own.hand, own.own_known, own.attack_cards[1]) == (["B4", "W6"], ["W6"], "B5")
    assert (other.opponent_known, other.own_known, other.substituted) == (["W6"], [], True)
    assert match.turn == 1
    assert not [move for move in match.legal_moves() if move.startswith("sub")]


def test_the_last_minute_is_played_with_the_four_hand_cards():
    history = [(court(match, 0), court(match, 1)) for match in steps("basketball", {}, seed=1)]
    start = next(step for step, (seen, _) in enumerate(history) if len(seen.pile) == 4)
    held = [card for seen in history[start - 1] for card in seen.hand]
    first, last = history[start][0], history[-1][0]
    assert (first.pile, first.hand, len(first.discards)) == (["?"] * 4, [], 30)
    assert first.attacker == history[2][0].attacker
    assert sorted([*last.discards[32:], *last.attack_cards]) == sorted(held)
    phases = [view_of({"basketball": seen}).phase for seen, _ in history[start:]]
    assert phases == ["attack", "block"] * 4 + ["match_over"]


def level_record(rules):
    matches = (finished("basketball", rules, seed) for seed in range(1000))
    return next(match for match in matches if match.scores[0] == match.scores[1]).record()


@pytest.mark.parametrize(
    ("turns", "made", "winner"),
    [([(3, 0)], [3, 0], 0), ([(1, 2)], [1, 2], 1), ([(2, 2), (1, 1), (0, 0), (0, 1)], [3, 4], 1)],
)
def test_the_shoot_out(turns, made, winner):
    record = level_record({})
    record["chance"] = {k: v for k, v in record["chance"].items() if "shoot-out" not in k}
    for turn, throws in enumerate(turns):
        record["chance"] |= {f"shoot-out/{turn}/{seat}": throws[seat] for seat in (0, 1)}
    match = restore(record | {"winners": [winner]})
    assert court(match).shoot_out == made
    assert facedown.describe(match.observation(1)).winners == [winner]


def test_the_search_values_a_level_game_at_the_odds_of_its_shoot_out():
    rng, rates, won = random.Random(1), [0.45, 0.7], 0
    for _ in range(20_000):
        made = [sum(rng.random() < rate for _ in range(3)) for rate in rates]
        while made[0] == made[1]:
            made = [rng.random() < rate for rate in rates]
        won += made[0] > made[1]
    view = view_of(restore(level_record({"freeThrow": rates})).observation(0))
    assert view.info_set.sample_rewards(1, 1, False) == [pytest.approx(won / 20_000, abs=0.01)]
