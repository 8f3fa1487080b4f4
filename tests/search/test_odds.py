"""Hasp's chances of winning a match from each score."""

import pytest

from facedown.games.hasp.options import Setup
from facedown.v1.hasp_pb2 import HaspRules

THREE = Setup(HaspRules(players=3)).game


def worst_and_best(needs, side=0):
    """The side's chances after a round with a pot of 1."""
    _, floor, span = THREE.at_score(needs, side, 1)
    return floor, floor + span


@pytest.mark.parametrize("needs", [[2, 5], [12, 9], [1, 1], [3, 8]])
def test_a_long_match_is_valued_as_a_short_one_where_the_third_seat_is_out_of_it(needs):
    duel = Setup(HaspRules(players=2)).game.at_score(needs, 0, 1)
    assert worst_and_best([*needs, 100]) == pytest.approx((duel[1], duel[1] + duel[2]), abs=0.004)


def test_the_odds_do_not_jump_where_the_table_ends():
    table, beyond = worst_and_best([14, 15, 16]), worst_and_best([15, 16, 17])
    assert beyond == pytest.approx(table, abs=0.006)


@pytest.mark.parametrize("need", [17, 60, 100])
def test_level_sides_of_a_long_match_have_about_a_third_each(need):
    worst, best = worst_and_best([need] * 3)
    assert 0.25 < worst < 1 / 3 < best < 0.42
