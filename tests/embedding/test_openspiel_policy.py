"""The policy that our bots give OpenSpiel."""

import pytest

import facedown
from tests.support import require_module

pyspiel = require_module("pyspiel")

from facedown.games.oh_hell.twin import ACTIONS  # noqa: E402
from facedown.openspiel import FacedownBot, to_observation  # noqa: E402


@pytest.fixture
def state():
    state = pyspiel.load_game("oh_hell", {"players": 3, "num_tricks_fixed": 4}).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[-1][0])
    return state


@pytest.mark.parametrize("name", ["ismcts", "expert"])
def test_a_search_gives_its_shares_of_the_visits(state, name):
    bot = FacedownBot(state.get_game(), name, iterations=400, seed=1)
    policy, action = bot.step_with_policy(state)
    seen = to_observation(state, state.current_player())
    answer = facedown.best_move(seen, name, iterations=400, seed=1)
    assert dict(policy) == {ACTIONS[c.move]: c.visits / 400 for c in answer.candidates}
    assert [action for action, _ in policy] == state.legal_actions()
    assert action == bot.step(state) == ACTIONS[answer.move]
    assert bot.provides_policy()
    assert bot.get_policy(state) == policy


def test_a_bot_without_search_gives_the_chances_that_it_plays_by(state):
    policy, _ = FacedownBot(state.get_game(), "random").step_with_policy(state)
    assert policy == [(action, 1 / 5) for action in state.legal_actions()]
    policy, chosen = FacedownBot(state.get_game(), "greedy").step_with_policy(state)
    assert policy == [(action, action == chosen) for action in state.legal_actions()]
