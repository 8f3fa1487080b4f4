"""The expert's speed over whole matches, and that of training, against another installation.

The two take turns at the same positions, with the same weights. Times are processor time.
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import Random

import facedown
from facedown.engine.registry import GAMES
from facedown.search.weights import read_weights
from facedown.training.learner import Learner, Plan
from facedown.v1.game_pb2 import Observation

NETWORKS = {"hasp": "four", "oh_hell": "policy", "hearts": "policy", "spades": "policy"}


def positions(game: str, number: int) -> list[str]:
    """Choices from all through some matches."""
    seen: list[str] = []
    for seed in range(100):
        match = facedown.new_match(game, seed=seed)
        while not match.over and len(seen) < 20 * number:
            observation = match.observation(match.turn)
            seen += [observation.SerializeToString().hex()] * (len(match.legal_moves()) > 1)
            match.play(facedown.best_move(observation, "greedy").move)
    return Random(0).sample(seen, number)


def search(weights: str, position: str, iterations: str) -> int:
    observation = Observation.FromString(bytes.fromhex(position))
    return facedown.best_move(
        observation, iterations=int(iterations), seed=1, threads=1, weights=weights
    ).iterations


@cache
def learner(weights: str, game: str) -> tuple[Learner, int]:
    """And the rounds of its batch."""
    name = NETWORKS[game]
    course, start = GAMES[game].courses[name], read_weights(weights).load(game, name)  # type: ignore[attr-defined]
    rounds = sum(drill.rounds for drill in course.drills(start, start, Random(0), None))
    return Learner(f"{game}/{name}", course, Plan(from_shipped=True), start), rounds


def train(weights: str, game: str) -> int:
    pupil, rounds = learner(weights, game)
    with ThreadPoolExecutor(1) as pool:
        pupil.learn_batch(pool, 1)
    return rounds


def work() -> None:
    for line in sys.stdin:
        job, *arguments = line.rstrip("\n").split("\t")
        start = time.process_time()
        done = search(*arguments) if job == "search" else train(*arguments)
        print(done, time.process_time() - start, flush=True)


def compare(pythons: list[str], jobs: list[tuple[str, ...]]) -> str:
    """The first job only warms up."""
    pipe, totals = subprocess.PIPE, [[0.0, 0.0] for _ in pythons]
    workers = [
        subprocess.Popen([python, __file__, "--work"], stdin=pipe, stdout=pipe, text=True)
        for python in pythons
    ]
    for number, job in enumerate([jobs[0], *jobs]):
        for worker, total in zip(workers, totals, strict=True):
            assert worker.stdout
            print(*job, sep="\t", file=worker.stdin, flush=True)
            for place, amount in enumerate(worker.stdout.readline().split()):
                total[place] += float(amount) * (number > 0)
    for worker in workers:
        worker.communicate()
    ours, theirs = (done / seconds for done, seconds in totals)
    return f"{ours:,.0f} a second, {ours / theirs:.2f} times the other's"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="of the other installation")
    parser.add_argument("weights", help="a folder that both can read, such as its games/")
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--iterations", type=int, default=3000)
    parser.add_argument("--batches", type=int, default=8)
    options = parser.parse_args()
    pythons, weights = [sys.executable, options.python], options.weights
    for game in NETWORKS:
        seen = positions(game, options.positions)
        searches = [("search", weights, position, str(options.iterations)) for position in seen]
        print(f"{game}: iterations, {compare(pythons, [*searches])}")
        print(f"{game}: rounds, {compare(pythons, [('train', weights, game)] * options.batches)}")


if __name__ == "__main__":
    (work if sys.argv[1:] == ["--work"] else main)()
