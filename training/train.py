"""Trains the expert's weights by self-play, and writes them into games/. It needs only numpy.

Each network is trained on one core from a fixed seed, so a run repeats exactly on one platform.
"""

import argparse
import math
import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from facedown.engine.registry import GAMES
from facedown.search.network import Network
from facedown.search.skills import Drill, SkilledGame, TrickDrill
from facedown.training.practice import Practice

COURSES = {
    f"{game.id}/{name}": course
    for game in GAMES.values()
    if isinstance(game, SkilledGame)
    for name, course in game.courses.items()
}


class Adam:
    """Rows that a batch did not use stay as they are, so a rare feature is not worn away."""

    def __init__(self, network: Network) -> None:
        self._weights = np.asarray(network.array())
        self._mean = np.zeros_like(self._weights)
        self._square = np.zeros_like(self._weights)
        self.uses = np.zeros(network.rows, np.float32)

    def climb(self, gradient: Network, rate: float, decay: float) -> None:
        slopes = np.asarray(gradient.array())
        rows = np.flatnonzero(slopes.view(np.uint64).max(axis=1))
        slope = slopes[rows]
        slopes[rows] = 0
        self.uses[rows] += 1
        uses = self.uses[rows, None]
        mean = self._mean[rows] = 0.9 * self._mean[rows] + 0.1 * slope
        square = self._square[rows] = 0.995 * self._square[rows] + 0.005 * slope * slope + 1e-12
        step = mean / (1 - 0.9**uses) / (np.sqrt(square / (1 - 0.995**uses)) + 1e-3)
        self._weights[rows] = self._weights[rows] * (1 - rate * decay) + rate * step


def _run(drill: Drill, gradient: Network, seed: int, progress: float) -> None:
    if not isinstance(drill, TrickDrill):
        return drill(seed)
    # It starts warm, to try everything, and cools to a policy that is nearly greedy.
    temperature = 0.06 * (0.012 / 0.06) ** min(1.5 * progress, 1)
    practice = Practice(drill.policy, drill.critic, gradient, drill.first_cards, drill.boldness)
    return practice.run(seed, drill.rounds, temperature)


def train(name: str, effort: float, out: Path) -> None:
    course = COURSES[name]
    started = time.process_time()
    network, gradient = (Network(course.rows + course.critic_rows) for _ in range(2))
    weights = np.asarray(network.array())
    weights[:] = np.random.default_rng(0).normal(0, 0.03, weights.shape)
    weights[course.output_rows] = np.resize([1, -1], weights.shape[1]) * course.output_size
    adam, luck = Adam(network), random.Random(name)
    batches = math.ceil(course.batches * effort)
    for batch in range(batches):
        progress = batch / batches
        network.round()
        for drill in course.drills(network, gradient, luck):
            _run(drill, gradient, luck.getrandbits(64), progress)
        adam.climb(gradient, course.rate * min(1, 0.02 + 1.5 * (1 - progress)), course.decay)
    # A row that was never used holds only noise, and zeros take no room.
    weights[adam.uses == 0] = 0
    shipped = Network(course.rows)
    np.asarray(shipped.array())[:] = weights[: course.rows]
    path = out / f"{name}.weights"
    path.parent.mkdir(parents=True, exist_ok=True)
    size = path.write_bytes(shipped.to_bytes(name))
    print(f"{name}: {size:,} bytes, {time.process_time() - started:.0f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(COURSES)}; default all")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of batches")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.with_name("games"))
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if unknown := set(options.names) - set(COURSES):
        parser.error(f"no such network: {', '.join(sorted(unknown))}")
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        runs = [
            pool.submit(train, n, options.effort, options.out) for n in options.names or COURSES
        ]
        for run in runs:
            run.result()


if __name__ == "__main__":
    main()
