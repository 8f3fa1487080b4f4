"""What is left to gain: trains a best response to a shipped policy, and reports what it wins.

The response starts as a copy of that policy, which stays frozen and plays its best moves.
"""

import argparse
import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

import numpy as np

from facedown.games.basketball.planner import Planner
from facedown.games.basketball.practice import Response
from facedown.games.basketball.rules import Basketball
from facedown.games.hasp.levels import NETWORKS, POLICIES
from facedown.games.hasp.notation import FIRST_CARDS
from facedown.games.hasp.options import Setup
from facedown.search.network import Network
from facedown.search.weights import SHIPPED
from facedown.training.adam import Adam
from facedown.training.rivals import Rivals
from facedown.training.self_play import SelfPlay
from facedown.v1.hasp_pb2 import HaspRules

SEED = 2026
TEMPERATURE = 0.012
BOLDNESS = 0.3


class Copy:
    """Of a network, with what it takes to train it."""

    def __init__(self, frozen: Network) -> None:
        self.network, self.gradient = (Network(frozen.rows, frozen.width) for _ in range(2))
        weights = np.asarray(self.network.array())
        weights[:] = frozen.array()
        self.network.round()
        mean, square = np.zeros_like(weights), np.zeros_like(weights)
        self._adam = Adam(weights, mean, square, np.zeros(frozen.rows, np.float32), [self.gradient])

    def step(self, rate: float, damping: float) -> None:
        self._adam.step(0, self.network.rows, rate, 0, damping)
        self.network.round()


def fading(rate: float, seconds: float) -> Iterator[float]:
    end = time.process_time() + seconds
    while (left := end - time.process_time()) > 0:
        yield rate * left / seconds


def share(wins: Sequence[float]) -> str:
    mean, error = statistics.fmean(wins), 1.96 * statistics.stdev(wins) / math.sqrt(len(wins))
    return f"{mean:.1%} ({mean - error:.1%} to {mean + error:.1%})"


def hasp(players: int, seconds: float, deals: int) -> str:
    frozen, game = SHIPPED.load("hasp", NETWORKS[players]), Setup(HaspRules(players=players)).game
    copy, luck, policy = Copy(frozen), Random(0), POLICIES[players]
    ours, first_cards = 0b101 if players == 4 else 1, FIRST_CARDS * (players == 4)
    rivals = Rivals(game, copy.network, policy(game, copy.network), policy(game, frozen), ours)
    practice = SelfPlay(rivals, copy.gradient, first_cards, BOLDNESS, ours)
    for rate in fading(0.002, seconds):
        practice.run(luck.getrandbits(64), 2400, TEMPERATURE)
        copy.step(rate, 0.05)
    # Each side lacks one point, so a value is the chance of winning the round.
    game = game.at_score([1] * game.sides, 0, 5)[0]
    rivals = Rivals(game, copy.network, policy(game, copy.network), policy(game, frozen), ours)
    return share([0.5 + gain for gain, _ in rivals.duel(SEED, deals, first_cards)]) + " of rounds"


def basketball(seconds: float, deals: int) -> str:
    frozen, game, luck = SHIPPED.load("basketball", "value"), Basketball(False, 0.6, 0.6), Random(0)
    copies = [Copy(frozen), Copy(frozen)]
    planners = [Planner(game, copy.network) for copy in copies]
    response = Response(Planner(game, frozen), planners, [copy.gradient for copy in copies])
    for rate in fading(0.0006, seconds):
        for number in range(200):
            response.play(luck.getrandbits(64), number % 2)
        for copy in copies:
            copy.step(rate, 0.001)
    seeds = range(SEED, SEED + deals // 10)
    return share([(response.play(s, 0) + response.play(s, 1)) / 2 for s in seeds]) + " of games"


ROWS: dict[str, Callable[[float, int], str]] = {
    "hasp-4": partial(hasp, 4),
    "hasp-2": partial(hasp, 2),
    "basketball": basketball,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(ROWS)}; default all")
    parser.add_argument("--seconds", type=float, default=180, help="of processor time, for each")
    parser.add_argument("--deals", type=int, default=100_000, help="a tenth of them in basketball")
    options = parser.parse_args()
    for name in options.names or ROWS:
        print(f"{name}: it wins {ROWS[name](options.seconds, options.deals)}", flush=True)


if __name__ == "__main__":
    main()
