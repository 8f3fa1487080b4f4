"""Trains a small Oh Hell agent in PettingZoo, and enters it in a tournament.

    python examples/trained_agent.py [EPISODES]

It learns one weight for each input and action, by REINFORCE, and saves them in agent.npy.
"""

import sys
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import facedown
from facedown.pettingzoo import encode, env, moves
from facedown.v1.game_pb2 import Observation

GAME, RULES = "oh_hell", {"players": 3, "tricks": 6}
RATE = 0.03
Array = NDArray[Any]


def chances(weights: Array, seen: dict[str, Array]) -> Array:
    scores = np.where(seen["action_mask"], weights @ seen["observation"], -np.inf)
    odds: Array = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())


def train(episodes: int) -> Array:
    game = env(GAME, RULES, bots={1: "random", 2: "random"})
    [inputs] = game.observation_space("player_0")["observation"].shape
    weights = np.zeros((len(moves(GAME)), inputs))
    squares = np.full_like(weights, 1e-3)
    luck, usual = np.random.default_rng(0), 0.0
    for episode in range(episodes):
        game.reset(seed=episode)
        gradient = np.zeros_like(weights)
        for _ in game.agent_iter():
            seen, reward, terminated, truncated, _ = game.last()
            action = None
            if not (terminated or truncated):
                odds = chances(weights, seen)
                action = luck.choice(len(odds), p=odds)
                gradient += np.outer((np.arange(len(odds)) == action) - odds, seen["observation"])
            game.step(action)
        usual += (reward - usual) / min(episode + 1, 100)
        gradient *= reward - usual
        # AdaGrad: a weight that is seldom touched takes longer steps.
        squares += gradient**2
        weights += RATE * gradient / np.sqrt(squares)
    return weights


@cache
def trained() -> Array:
    return np.asarray(np.load("agent.npy"))


def play(observation: Observation) -> str:
    """The entrant. A tournament hands it the message, and `encode` makes the arrays of that."""
    return moves(GAME)[chances(trained(), encode(observation)).argmax()]


if __name__ == "__main__":
    np.save("agent.npy", train(int(sys.argv[1]) if sys.argv[1:] else 3000))
    bots: dict[str, Any] = {"agent": play, "random": "random", "greedy": "greedy"}
    results = facedown.run_tournament(GAME, bots, rules=RULES, deals=20, seed=0, jobs=1)
    for row in results["standings"]:
        name, points = row["name"], row["score"]["value"]
        print(f"{name}: {points:.1f} points a deal, {row['forfeits']} forfeits")
