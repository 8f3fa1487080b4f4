"""OpenSpiel referees our Hearts and Spades, and the bots of each play in the other."""

import random
from collections import Counter
from functools import cache

import pytest

import facedown
from facedown.arena import run_tournament
from facedown.engine.registry import open_view
from tests.engine.dealing import rigged
from tests.engine.playing import random_move
from tests.support import require_module

pyspiel = require_module("pyspiel")

from facedown.arena.openspiel import Peer  # noqa: E402
from facedown.games.hearts.twin import sample_state  # noqa: E402
from facedown.openspiel import FacedownBot, to_observation  # noqa: E402

HEARTS_OPTIONS = [
    ({}, {}),
    ({"jackOfDiamonds": True}, {"jd_bonus": True}),
    (
        {"queenBreaksHearts": False, "pointsOnFirstTrick": True},
        {"qs_breaks_hearts": False, "no_pts_on_first_trick": False},
    ),
]


@cache
def numbers(game):
    """By OpenSpiel's own names for its actions, so that none of our tables is trusted."""
    state = pyspiel.load_game(game).new_initial_state()
    if game == "hearts":
        state.apply_action(0)
        return {state.action_to_string(action)[::-1]: action for action in range(52)}
    cards = {state.action_to_string(action): action for action in range(52)}
    return cards | {str(bid): 52 + bid for bid in range(14)}


def referee_round(match, state, luck):
    """Deals the match's round in the state, and plays both to its end. Gives our gains."""
    number, before, action = match.round, match.scores, numbers(match.game)
    hands = [getattr(match.observation(seat), match.game).hand for seat in range(4)]
    for place in range(52):
        state.apply_action(action[hands[place % 4][place // 4]])
    watched = luck.randrange(64)
    while not state.is_terminal():
        seat = state.current_player()
        assert (match.round, match.turn) == (number, seat)
        moves = {action[move.partition(":")[2]]: move for move in match.legal_moves()}
        assert sorted(moves) == sorted(state.legal_actions() + broken_spades(match, state))
        if (watched := watched - 1) == 0:
            assert_same_sight(match, state)
        move = random_move(luck, moves.values())
        match.play(move)
        state.apply_action(action[move.partition(":")[2]])
    return [new - old for old, new in zip(before, match.scores, strict=True)]


def broken_spades(match, state):
    """OpenSpiel 2.0.2 never counts spades as broken, though it lets such a lead be applied."""
    played = [move for _, move in match.moves if move.startswith("play")]
    if match.game == "hearts" or len(played) % 4 or not any("play:S" in move for move in played):
        return []
    held = [numbers("spades")[card] for card in match.observation(match.turn).spades.hand]
    return [card for card in held if card >= 39 and card not in state.legal_actions()]


def assert_same_sight(match, state):
    for seat in range(4):
        ours = getattr(match.observation(seat), match.game)
        theirs = getattr(to_observation(state, seat), match.game)
        for field in ("scores", "rules"):
            ours.ClearField(field)
            theirs.ClearField(field)
        assert ours == theirs


@pytest.mark.parametrize(("ours", "theirs"), HEARTS_OPTIONS)
def test_openspiel_agrees_on_a_thousand_rounds_of_hearts(ours, theirs):
    game, moons = pyspiel.load_game("hearts", theirs), 0
    for seed in range(250):
        match = facedown.new_match("hearts", seed=seed, rules=ours | {"targetScore": 200})
        for direction in ("Left", "Right", "Across", "No Pass"):
            state = game.new_initial_state()
            state.apply_action(state.string_to_action(direction))
            gains = referee_round(match, state, random.Random(f"{seed}{direction}"))
            assert [26 - gain for gain in gains] == state.returns()
            moons += sum(gains) > 26
    assert moons >= 3


def test_openspiel_agrees_on_two_thousand_rounds_of_spades():
    game, met = pyspiel.load_game("spades"), Counter()
    for seed in range(2000):
        match, state = (
            rigged("spades", {"rounds": 1}, {"dealer": 3}, seed),
            game.new_initial_state(),
        )
        gains = referee_round(match, state, random.Random(seed))
        assert gains * 2 == state.returns()
        for line in facedown.describe(match.observation(0)).spades.result.sides:
            met.update({line.nil_points: 1, "tenth bag": line.bag_penalty < 0})
    assert min(met[event] for event in (100, -100, -200, "tenth bag")) >= 3


def hearts_after(moves, seed):
    luck, state = random.Random(seed), pyspiel.load_game("hearts").new_initial_state()
    for _ in range(53 + moves):
        state.apply_action(luck.choice(state.legal_actions()))
    return state


def test_a_rebuilt_state_of_hearts_looks_the_same_to_its_seat():
    for seed in range(150):
        true = hearts_after(seed % 40, seed)
        seat = true.current_player()
        guess = sample_state(open_view(to_observation(true, seat)), seed)
        assert guess.legal_actions() == true.legal_actions()
        if to_observation(true, seat).hearts.HasField("leader"):
            assert guess.information_state_string(seat) == true.information_state_string(seat)
        else:
            assert guess.current_player() == 0
        assert guess.history() != true.history()


@pytest.mark.parametrize("name", ["hearts", "hearts(jd_bonus=true)", "spades"])
def test_our_bot_beats_random_in_openspiel_s_own_harness(name):
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    bots[0] = bots[2] = FacedownBot(game, "casual", seed=1)
    scores = [pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) for seed in range(16)]
    first, second, third, fourth = map(sum, zip(*scores, strict=True))
    assert first + third > second + fourth


def test_the_peer_plays_hearts_and_beats_random():
    bots = {"peer": "openspiel:iterations=60", "random": "random"}
    results = run_tournament("hearts", bots, deals=4, rules={"rounds": 2}, jobs=1, seed=1)
    assert results["faults"] == []
    assert results["pairs"][0]["ahead"]["value"] > 0.5


@pytest.mark.parametrize(
    ("game", "rules"),
    [("spades", {}), ("oh_hell", {"scoring": "exact"}), ("oh_hell", {"schedule": [12, 13]})],
)
def test_the_peer_refuses_what_it_cannot_play(game, rules):
    with pytest.raises(facedown.InvalidArgumentError, match="OpenSpiel's bot"):
        Peer(game, rules, iterations=10)
