"""The script that makes the weights."""

import subprocess
import sys

import numpy as np
import pytest

import facedown
from facedown.engine.registry import GAMES
from facedown.games.hasp.critic import HaspCritic
from facedown.games.hasp.options import Setup
from facedown.games.hasp.policy import HaspPolicy
from facedown.search.network import Network, load_network
from facedown.training.practice import Practice
from facedown.v1.hasp_pb2 import HaspRules
from tests.support import REPOSITORY


@pytest.mark.parametrize("game", GAMES)
def test_the_weights_of_a_game_stay_under_a_megabyte(game):
    assert 0 < sum(p.stat().st_size for p in (REPOSITORY / "games" / game).glob("*.weights")) < 1e6


def test_the_critic_is_not_shipped_and_needs_rows_of_its_own():
    network = load_network("facedown.games.hasp", "four")
    assert network.rows == HaspPolicy.rows()
    with pytest.raises(ValueError, match="no room"):
        HaspCritic(HaspPolicy(Setup(HaspRules()).game, network), Network(network.rows))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_critic_learns_an_output_for_each_side(players):
    network, gradient = (Network(HaspPolicy.rows() + HaspCritic.rows()) for _ in range(2))
    np.asarray(network.array())[:] = 0.01
    network.round()
    policy = HaspPolicy(Setup(HaspRules(players=players)).game, network)
    Practice(policy, HaspCritic(policy, gradient), gradient).run(1, 200, 0.05)
    learned = np.asarray(gradient.array())[HaspCritic.output_rows()].any(axis=1)
    assert list(learned) == [True, True, players == 3]


def train(out, *arguments):
    script = ["-m", "facedown.training.train"]
    subprocess.run([sys.executable, *script, "--out", out, "--jobs", "1", *arguments], check=True)
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*.weights")}


def test_training_makes_every_shipped_file_and_repeats_exactly(tmp_path):
    first, second = (train(tmp_path / run, "--effort", "0.0002") for run in "ab")
    search = REPOSITORY / "games"
    assert set(first) == {path.relative_to(search) for path in search.rglob("*.weights")}
    assert first == second


def test_a_little_training_already_beats_random_play(tmp_path, monkeypatch):
    [weights] = train(tmp_path, "hasp/two", "--effort", "0.02").values()
    network = Network.from_bytes(weights, "hasp/two")
    assert weights != load_network("facedown.games.hasp", "two").to_bytes("hasp/two")
    monkeypatch.setattr("facedown.games.hasp.levels.load_network", lambda *_: network)
    wins = 0
    for seed in range(30):
        match = facedown.new_match("hasp", seed=seed, rules={"players": 2})
        while not match.over:
            # With one iteration, the expert plays its policy's first choice.
            bot = "expert" if match.turn == 0 else "random"
            position = match.observation(match.turn)
            match.play(facedown.best_move(position, bot, iterations=1, seed=seed).move)
        wins += match.winners == [0]
    assert wins >= 27
