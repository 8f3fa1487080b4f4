"""The expert's tree learns its own later moves, and only from what its seat will see."""

from collections import defaultdict

import pytest

import facedown
from facedown.games.hasp.policy import HaspPolicy
from facedown.search.network import Network
from facedown.search.race import Race
from facedown.search.tricks.knowledge import TrickKnowledge
from tests.engine.playing import view_of
from tests.search.solving import after, endings

# With no weights, the policy plays every legal move alike.
BLANK = Network(HaspPolicy.rows())


def wins(worlds, seat):
    """The weight of the deals that the seat's best plan wins, when the others play at random.

    `worlds` are states that the seat cannot tell apart, each with its weight.
    """
    first, _ = worlds[0]
    if not first.movers():
        return sum(weight for state, weight in worlds if seat in state.winners())
    by_move = defaultdict(list)
    for state, weight in worlds:
        moves = state.legal(state.turn)
        for move in moves:
            by_move[move].append((after(state, move), weight / (state.turn == seat or len(moves))))
    return (max if first.turn == seat else sum)(wins(then, seat) for then in by_move.values())


def best_value(position, plans):
    view = view_of(position)
    policy = HaspPolicy(view.info_set.game, BLANK)
    knowledge = TrickKnowledge(view.info_set, policy, opponent_types=(), solves=False, plans=plans)
    race = Race(view.info_set, 1, knowledge)
    race.run(100_000, 1e9, facedown.Cancel())
    return max(race.estimates(), key=lambda estimate: estimate.merit).reward.value


def test_the_tree_reaches_the_best_plan_that_needs_no_peeking():
    planning = peeking = 0
    rules = {"targetScore": 1, "tie": "TIE_DEFENDERS"}
    for position, seat, states in endings("hasp", rules, range(90), cards=3, most_deals=20):
        share = 1 / len(states)
        best = wins([(state, share) for state in states], seat)
        assert best_value(position, plans=True) == pytest.approx(best, abs=0.02)
        planning += best - best_value(position, plans=False) > 0.04
        peeking += sum(wins([(state, share)], seat) for state in states) - best > 0.04
    assert planning >= 3
    assert peeking >= 2
