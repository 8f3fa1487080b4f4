"""Whatever can be set on OpenSpiel's games and states is either read or refused."""

import random
from collections import Counter

import pytest

import facedown
from tests.support import require_module

pyspiel = require_module("pyspiel")

from facedown.games.hearts import twin as hearts  # noqa: E402
from facedown.games.spades.twin import ACTIONS  # noqa: E402
from facedown.openspiel import FacedownBot, to_observation  # noqa: E402


def spades(scores=(0, 0), first=0, seed=0, **parameters):
    state = pyspiel.load_game("spades", parameters).new_initial_state()
    state.set_current_scores(scores)
    for card in random.Random(seed).sample(range(52), 52):
        state.apply_action(card)
    state.set_current_player(first)
    return state


def play(state, moves, seed=0):
    """At random, but for bids that may be made."""
    luck = random.Random(seed)
    for _ in range(moves):
        legal = state.legal_actions()
        state.apply_action(luck.choice(legal[:5] if ACTIONS["bid:0"] in legal else legal))
    return state


@pytest.mark.parametrize(
    ("parameters", "target", "floor"),
    [
        ({}, 500, -350),
        ({"win_threshold": 250, "mercy_threshold": -100}, 250, -100),
        ({"use_mercy_rule": False}, 500, -5000),
        ({"mercy_threshold": 0, "num_tricks": 5, "win_or_loss_bonus": 0}, 500, -5000),
    ],
)
def test_the_thresholds_of_spades_are_those_of_our_match(parameters, target, floor):
    rules = to_observation(spades(**parameters), 0).spades.rules
    assert (rules.target_score, rules.floor_score) == (target, floor)
    assert not rules.HasField("rounds")


@pytest.mark.parametrize("parameters", [{}, {"win_threshold": 45, "mercy_threshold": -60}])
def test_spades_scores_as_openspiel_does_from_any_score_and_first_bidder(parameters):
    met = Counter()
    for seed in range(200):
        luck = random.Random(seed)
        scores, first = [luck.randrange(-40, 45) for _ in range(2)], luck.randrange(4)
        state = spades(scores, first, seed, **parameters)
        for moves in (0, 2, luck.randrange(50)):
            seat = play(state, moves, seed).current_player()
            assert facedown.describe(to_observation(state, seat)).to_move == [seat]
        end = to_observation(play(state, 108 - len(state.history()), seed), 0)
        assert end.spades.scores == scores
        described = facedown.describe(end)
        for side, line in enumerate(described.spades.result.sides):
            # OpenSpiel counts the bags of a negative score from below zero, which ours cannot.
            if scores[side] >= 0 or line.bags < 10:
                assert described.scores[side] == state.get_current_scores()[side]
                met["penalty"] += line.bag_penalty < 0
        met["bonus"] += state.is_game_over()
    assert met["penalty"] > 10
    assert met["bonus"] > 10 or not parameters


def test_a_match_that_goes_on_past_its_target_is_played_for_the_round_with_its_bags():
    seen = to_observation(spades([529, 304]), 0).spades
    assert (seen.rules.rounds, seen.scores, seen.bags) == (1, [0, 0], [9, 4])


def test_the_bot_keeps_clear_of_the_tenth_bag_that_would_cost_it_the_match():
    def wins(state, action):
        state = state.child(action)
        while not state.is_terminal():
            state.apply_action(state.legal_actions()[0])
        return state.get_current_scores()[0] >= 500

    bot, won = FacedownBot(pyspiel.load_game("spades"), iterations=200, seed=1), Counter()
    for seed in range(1200):
        # The twelfth trick lacks one card, and the mover has two.
        state = play(spades([489, 309], seed=seed), 51, seed)
        ends = {action: wins(state, action) for action in state.legal_actions()}
        if state.current_player() % 2 == 0 and sorted(ends.values()) == [False, True]:
            level = state.clone()
            level.set_current_scores([0, 0])
            won.update(chances=1, told=ends[bot.step(state)], untold=ends[bot.step(level)])
    assert won["chances"] == won["told"] > won["untold"]


@pytest.mark.parametrize("before", [1, 4, 8])
@pytest.mark.parametrize("after", [0, 1])
def test_a_seat_that_was_put_out_of_turn_is_refused(before, after):
    state = play(spades(), before)
    state.set_current_player((state.current_player() + 2) % 4)
    with pytest.raises(facedown.InvalidArgumentError, match="state: has a seat out of turn"):
        to_observation(play(state, after), 0)


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("spades", "win_threshold", 0),
        ("spades", "win_threshold", 5001),
        ("spades", "mercy_threshold", 10),
        ("spades", "win_or_loss_bonus", -1),
        ("hearts", "avoid_all_tricks_bonus", True),
        ("hearts", "can_lead_any_club", True),
        ("hearts", "can_lead_hearts_instead_of_qs", True),
        ("oh_hell", "num_cards_per_suit", 12),
        ("oh_hell", "points_per_trick", 2),
    ],
)
def test_a_parameter_that_our_rules_lack_is_refused_by_name(name, key, value):
    game = pyspiel.load_game(name, {key: value})
    for call in (lambda: FacedownBot(game), lambda: to_observation(game.new_initial_state(), 0)):
        with pytest.raises(facedown.InvalidArgumentError) as refusal:
            call()
        assert refusal.value.field == f"game.{key}"


def test_a_parameter_that_a_twin_does_not_know_must_have_its_default(monkeypatch):
    monkeypatch.delitem(hearts._PARAMETERS, "jd_bonus")
    FacedownBot(pyspiel.load_game("hearts"))
    with pytest.raises(facedown.InvalidArgumentError, match="jd_bonus: must be False"):
        FacedownBot(pyspiel.load_game("hearts(jd_bonus=true)"))


@pytest.mark.parametrize("pass_to", range(4))
def test_hearts_without_pass_cards_has_the_moves_that_openspiel_gives_it(pass_to):
    state = pyspiel.load_game("hearts(pass_cards=false)").new_initial_state()
    for action in [pass_to, *random.Random(pass_to).sample(range(52), 52)]:
        state.apply_action(action)
    while not state.is_terminal():
        moves = facedown.legal_moves(to_observation(state, state.current_player()))
        theirs = [state.action_to_string(action)[::-1] for action in state.legal_actions()]
        assert sorted(move[5:] for move in moves) == sorted(theirs)
        state.apply_action(state.legal_actions()[0])


def test_a_bot_answers_in_the_actions_of_the_state_that_it_is_given():
    state = play(spades(), 4)
    bots = [FacedownBot(pyspiel.load_game(name), "greedy") for name in ("oh_hell", "spades")]
    assert bots[0].step(state) == bots[1].step(state)
