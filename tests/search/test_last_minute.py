"""The expert's last minute is exact, and the textbook search converges to the same values."""

import math
from functools import cache

import pytest

import facedown
from facedown.games.basketball.notation import BLOCK_COSTS, BLOCKS, kinds
from tests.engine.playing import positions, view_of

RULES = {"freeThrow": [0.3, 0.8]}


def throws(tries, rate):
    return [
        (n, math.comb(tries, n) * rate**n * (1 - rate) ** (tries - n)) for n in range(tries + 1)
    ]


def shoot_out(ours, theirs):
    sudden = ours * (1 - theirs) / (ours * (1 - theirs) + theirs * (1 - ours))
    return sum(
        p * q * (sudden if a == b else a > b)
        for a, p in throws(3, ours)
        for b, q in throws(3, theirs)
    )


def chances_after_blocks(at):
    """The attacker's chance after each block, by plain recursion."""
    rates = at.rules.free_throw

    @cache
    def after_blocks(seat, left, cards, tokens, lead):
        found = {}
        for block, name in enumerate(BLOCKS):
            if BLOCK_COSTS[block] > tokens[1]:
                continue
            found[name] = 0
            for index, chosen in enumerate(left):
                points, tries = at.game.shot(cards[0], chosen, block)
                rest = left[:index] + left[index + 1 :]
                for made, chance in throws(tries, rates[seat]):
                    now = lead + points + made
                    if rest:
                        spare = (tokens[1] - BLOCK_COSTS[block], tokens[0])
                        won = 1 - min(
                            after_blocks(1 - seat, rest, (cards[1], chosen), spare, -now).values()
                        )
                    else:
                        won = now > 0 if now else shoot_out(rates[seat], rates[1 - seat])
                    found[name] += chance * won / len(left)
        return found

    seat = at.attacker
    cards, tokens = (tuple(pair[:: 1 - 2 * seat]) for pair in (kinds(at.attack_cards), at.tokens))
    lead = at.scores[seat] - at.scores[1 - seat]
    return after_blocks(seat, tuple(kinds(at.unseen)), cards, tokens, lead)


def close_ending(seed, moves_left):
    seen = positions("basketball", RULES, seed)[-moves_left]["basketball"]
    tokens = [seed % 3, seed // 3 % 3]
    return {"basketball": seen | {"scores": [80, 78 + seed % 5], "blockTokens": tokens}}


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("moves_left", [1, 3, 5, 7, 8])
def test_the_expert_solves_it(seed, moves_left):
    position = close_ending(seed, moves_left)
    exact = chances_after_blocks(view_of(position).facts)
    for candidate in facedown.best_move(position, "expert", iterations=16).candidates:
        verb, choice = candidate.move.split(":")
        wanted = 1 - exact[choice] if verb == "block" else min(exact.values())
        assert candidate.value == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("seed", range(9))
def test_ismcts_finds_the_value_without_seeing_the_cards(seed):
    position = close_ending(seed, 3)
    exact = 1 - min(chances_after_blocks(view_of(position).facts).values())
    best = facedown.best_move(position, "ismcts", iterations=100_000, seed=1).candidates[0]
    assert best.value == pytest.approx(exact, abs=0.02)
