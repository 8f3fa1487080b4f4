import random
import re
import time

import pytest

import facedown
from facedown.arena import run_tournament
from facedown.engine.registry import open_view
from tests.support import require_module

pyspiel = require_module("pyspiel")

from facedown.arena import openspiel as _peer  # noqa: E402
from facedown.games.oh_hell.twin import load_game, sample_state  # noqa: E402
from facedown.openspiel import FacedownBot, _bot, to_observation  # noqa: E402


def position(seed, moves, players=4, tricks=7):
    luck, state = random.Random(seed), load_game(players, tricks).new_initial_state()
    for _ in range(3 + players * tricks + moves):
        state.apply_action(luck.choice(state.legal_actions()))
    return state


def actions(state):
    """By OpenSpiel's own names for them, so that none of our tables is trusted."""
    names = {state.action_to_string(a): a for a in state.legal_actions()}
    return {f"{'bid' if name.isdigit() else 'play'}:{name}": a for name, a in names.items()}


@pytest.mark.parametrize("players", [3, 4, 5, 6, 7])
def test_openspiel_agrees_with_our_referee_at_every_step(players):
    for seed in range(60):
        tricks, luck = 1 + seed % (51 // players), random.Random(seed)
        match = facedown.new_match(
            "oh_hell", seed=seed, rules={"players": players, "tricks": tricks}
        )
        seats = [match.observation(seat).oh_hell for seat in range(players)]
        state = load_game(players, tricks).new_initial_state()
        state.apply_action(tricks)
        state.apply_action(seats[0].dealer)
        for card in [*(s.hand[i] for i in range(tricks) for s in seats), seats[0].turned_up]:
            state.apply_action(actions(state)[f"play:{card}"])
        while not state.is_terminal():
            legal, observation = actions(state), match.observation(match.turn)
            assert match.turn == state.current_player()
            assert match.legal_moves() == facedown.legal_moves(observation) == sorted(legal)
            assert to_observation(state, match.turn) == observation
            move = luck.choice(sorted(legal))
            match.play(move)
            state.apply_action(legal[move])
            if move.startswith("play"):
                taken = re.search(r"Tricks Won:(.*)", str(state))[1].split()
                ours = facedown.describe(match.observation(0)).oh_hell.seats
                assert [seat.tricks for seat in ours] == list(map(int, taken))
        assert match.over
        assert match.scores == state.returns()


@pytest.mark.parametrize("players", [3, 4, 7])
def test_a_rebuilt_state_looks_the_same_to_its_seat_and_to_no_other(players):
    others_alike = 0
    for moves in range(6 * players):
        true = position(moves, moves, players)
        seat = true.current_player()
        guess = sample_state(open_view(to_observation(true, seat)), moves)
        assert guess.information_state_string(seat) == true.information_state_string(seat)
        assert guess.legal_actions() == true.legal_actions()
        other = (seat + 1) % players
        others_alike += guess.information_state_string(other) == true.information_state_string(
            other
        )
    assert others_alike <= 2


def test_our_bot_is_given_the_same_whatever_the_hidden_cards(monkeypatch):
    shown = []
    monkeypatch.setattr(_bot, "open_view", lambda seen: shown.append(seen) or open_view(seen))
    bot = FacedownBot(load_game(4, 7), "ismcts", iterations=100, seed=1)
    for moves in range(24):
        true = position(moves, moves)
        twin = sample_state(open_view(to_observation(true, true.current_player())), 9)
        assert twin.history() != true.history()
        assert bot.step(true) == bot.step(twin)
        assert shown[-1] == shown[-2]


def test_openspiel_s_own_harness_can_run_our_bot():
    game = pyspiel.load_game("oh_hell", {"players": 3})
    bots = [FacedownBot(game, "greedy"), *(pyspiel.make_uniform_random_bot(p, p) for p in (1, 2))]
    scores = [pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) for seed in range(60)]
    ours, *theirs = map(sum, zip(*scores, strict=True))
    assert ours > max(theirs)


@pytest.mark.parametrize(
    "name",
    [
        "bridge",
        "hearts(must_break_hearts=false)",
        "oh_hell(off_bid_penalty=true)",
        "oh_hell(num_suits=3)",
    ],
)
def test_other_rules_are_refused(name):
    with pytest.raises(facedown.InvalidArgumentError, match="must be"):
        FacedownBot(pyspiel.load_game(name))


def test_the_peer_s_resampler_keeps_the_cards_out_of_play():
    """The entrant votes over several guesses because of this. If it changes, one will do."""
    state = position(1, 0)
    for seed in range(5):
        sample = state.resample_from_infostate(0, pyspiel.UniformProbabilitySampler(seed, 0, 1))
        assert sample.history() != state.history()
        assert sorted(sample.history()) == sorted(state.history())


@pytest.mark.parametrize("budget", [{"time_ms": 30}, {"iterations": 403}])
def test_the_peer_searches_different_guesses_for_its_whole_budget(monkeypatch, budget):
    make, search, made, states, seconds = pyspiel.ISMCTSBot, _peer._policy, [], set(), []

    def timed(bot, state):
        started = time.time()
        policy = search(bot, state)
        seconds.append(time.time() - started)
        states.add(frozenset(state.history()))
        return policy

    monkeypatch.setattr(_peer, "_policy", timed)
    monkeypatch.setattr(pyspiel, "ISMCTSBot", lambda *a, **k: made.append(a) or make(*a, **k))
    state = position(1, 0)
    peer = _peer.Peer("oh_hell", guesses=5, **budget)
    assert peer.choose(to_observation(state, state.current_player()), 1) in actions(state)
    assert len(states) == 5
    assert sum(arguments[3] for arguments in made) == budget.get("iterations", 0)
    assert sum(seconds) >= budget.get("time_ms", 0) / 1000


def test_the_peer_enters_a_tournament_and_beats_random():
    bots = {"peer": "openspiel:iterations=100", "random": "random"}
    results = run_tournament("oh_hell", bots, deals=30, seed=0, rules={"tricks": 3}, jobs=1)
    assert results["faults"] == []
    assert results["pairs"][0]["scoreDifference"]["low"] > 0
    with pytest.raises(facedown.InvalidArgumentError, match="OpenSpiel has no"):
        run_tournament("hasp", bots, jobs=1)
