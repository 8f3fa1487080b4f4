"""The search's speed on each processor path, as the tables of docs/performance.md.

A process for each path and OpenSpiel's C++ ISMCTSBot take turns at the same positions, so a change
in the machine's speed hits them all. Times are CPU time, except where two threads race one.
"""

import argparse
import multiprocessing
import os
import random
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import cast
from unittest import mock

import pyspiel

import facedown
from facedown.engine.game import cpu_features
from facedown.engine.registry import BUILT_IN, GAMES, open_view
from facedown.engine.twin import SearchedTwin
from facedown.search.network import Network
from facedown.v1.game_pb2 import Observation

PATHS = {
    "All features": {},
    "No `bmi2`": {"FACEDOWN_DISABLE_CPU_FEATURES": "bmi2"},
    "`sse2` alone": {"FACEDOWN_DISABLE_CPU_FEATURES": "popcnt,bmi2,avx2"},
    "Portable": {"FACEDOWN_PORTABLE": "1"},
}
# The name, the game, how many moves in, and the iterations.
RACES = [
    ("Oh Hell, the opening", "oh_hell", 0, 20_000),
    ("Oh Hell, the opening", "oh_hell", 0, 200_000),
    ("Oh Hell, after three tricks", "oh_hell", 4 + 3 * 4, 20_000),
    ("Hearts, the pass", "hearts", 0, 20_000),
    ("Hearts, the second lead", "hearts", 4 * 3 + 4, 20_000),
]
EXPLORATION = 0.7
KERNEL_CALLS = 200_000
SPAWN = multiprocessing.get_context("spawn")


def position(game: str, seed: int, moves: int = 0) -> Observation:
    """The first real choice after so many of `greedy`'s moves."""
    match = facedown.new_match(game, seed=seed)
    while moves > 0 or len(match.legal_moves()) == 1:
        match.play(facedown.best_move(match.observation(match.turn), "greedy", seed=1).move)
        moves -= 1
    return match.observation(match.turn)


def first_play(game: str, seed: int) -> Observation:
    """Past the calls, passes and line-ups."""
    return position(game, seed, {"hearts": 12, "basketball": 2, "hasp": 2}.get(game, 4))


def our_rate(
    observation: Observation,
    iterations: int,
    bot: str = "ismcts",
    threads: int = 1,
    clock: Callable[[], float] = time.process_time,
) -> float:
    """Of the whole call: reading and checking the observation, and building the answer, count."""
    search = partial(facedown.best_move, observation, bot, threads=threads, seed=1)
    # A game's first call imports it and loads its weights.
    search(iterations=threads)
    start = clock()
    return search(iterations=iterations).iterations / (clock() - start)


def peer_rate(observation: Observation, iterations: int) -> float:
    view = open_view(observation)
    load_twin = GAMES[view.game].twin
    assert load_twin
    twin = cast(SearchedTwin, load_twin())
    state = twin.sample_state(view, 1)
    # Its rewards are in points, so this explores as much as we do.
    exploration = EXPLORATION * twin.score_range(view)
    bot = pyspiel.ISMCTSBot(1, pyspiel.RandomRolloutEvaluator(1, 1), exploration, iterations)
    start = time.process_time()
    bot.step(state)
    return iterations / (time.process_time() - start)


def kernel_nanoseconds(seed: int) -> float:
    """For a usual decision: 24 shared rows, and three options of six rows each."""
    network, rows = Network(2048, 64), partial(random.Random(seed).sample, range(2048))
    start = time.process_time()
    network.rate(rows(24), 0, [rows(6) for _ in range(3)], KERNEL_CALLS)
    return (time.process_time() - start) * 1e9 / KERNEL_CALLS


def peak_memory_mb() -> float:
    """From Linux's own count: `getrusage` would start from the peak of the parent process."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def memory_growth_mb(search: Callable[..., float], game: str, iterations: int) -> float:
    """How far one search raises the peak of a fresh process."""
    observation = position(game, 0)
    search(observation, 10)
    # This forgets the peak so far, which may be higher than the search will reach.
    Path("/proc/self/clear_refs").write_text("5")
    before = peak_memory_mb()
    search(observation, iterations)
    return peak_memory_mb() - before


class Paths(ExitStack):
    """A process for each path. Features are settled as a process starts."""

    def __init__(self) -> None:
        super().__init__()
        self._pools = [self.enter_context(ProcessPoolExecutor(1, SPAWN)) for _ in PATHS]
        for pool, (name, variables) in zip(self._pools, PATHS.items(), strict=True):
            with mock.patch.dict(os.environ, variables):
                print(f"{name}: {', '.join(pool.submit(cpu_features).result()) or 'none'}")

    def measure(self, function: Callable[..., float], *arguments: object) -> list[float]:
        return [pool.submit(function, *arguments).result() for pool in self._pools]


def medians(samples: Iterable[Sequence[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def spread(ratios: Sequence[float], digits: int = 0) -> str:
    middle, low, high = (f"{f(ratios):.{digits}f}" for f in (statistics.median, min, max))
    return f"{middle} ({low} to {high})"


def rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"


def print_table(heads: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def against_peer(paths: Paths, seeds: range, longest: int) -> Iterator[list[str]]:
    for name, game, moves, iterations in [race for race in RACES if race[3] <= longest]:
        rates, ratios = [], []
        for seed in seeds if iterations <= 20_000 else seeds[: len(seeds) // 2 + 1]:
            observation = position(game, seed, moves)
            # Our searches are short, so they are timed on both sides of the peer's.
            before = paths.measure(our_rate, observation, iterations)
            theirs = peer_rate(observation, iterations)
            ours = medians([before, paths.measure(our_rate, observation, iterations)])
            rates.append((ours[0], theirs))
            ratios.append([rate / theirs for rate in ours])
        by_path = [spread(column) for column in zip(*ratios, strict=True)]
        yield [name, f"{iterations:,}", *map(rounded, medians(rates)), *by_path]


def by_game(paths: Paths, seeds: range) -> Iterator[list[str]]:
    for bot, iterations in (("ismcts", 20_000), ("expert", 5_000)):
        for game in BUILT_IN:
            rates = [paths.measure(our_rate, first_play(game, s), iterations, bot) for s in seeds]
            shares = medians([rate / row[0] for rate in row[1:]] for row in rates)
            yield [f"`{bot}`", game, rounded(medians(rates)[0]), *(f"{s:.0%}" for s in shares)]
    times = [paths.measure(kernel_nanoseconds, seed) for seed in seeds]
    shares = medians([row[0] / other for other in row[1:]] for row in times)
    rate = rounded(1e9 / medians(times)[0])
    yield ["The network's kernels", "", rate, *(f"{share:.0%}" for share in shares)]


def threads_and_memory(seeds: range) -> Iterator[list[str]]:
    for bot, each in (("ismcts", 200_000), ("expert", 20_000)):
        gains = [
            our_rate(lead, 2 * each, bot, 2, time.perf_counter)
            / our_rate(lead, each, bot, 1, time.perf_counter)
            for lead in (first_play("hasp", seed) for seed in seeds)
        ]
        yield [f"Two threads over one, `{bot}`, {each:,} iterations each", spread(gains, 2)]
    for name, search in (("`ismcts`", our_rate), ("OpenSpiel", peer_rate)):
        with ProcessPoolExecutor(1, SPAWN) as pool:
            growth = pool.submit(memory_growth_mb, search, "oh_hell", 200_000).result()
        yield [f"Growth of peak memory, {name}, 200,000 iterations", f"{growth:.1f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=9)
    parser.add_argument("--quick", action="store_true", help="leave out the long searches")
    parser.add_argument("--profile", action="store_true", help="only our Oh Hell, for a profiler")
    options = parser.parse_args()
    if options.positions < 1:
        parser.error("--positions must be at least 1")
    seeds = range(options.positions)
    if options.profile:
        for observation in [position("oh_hell", seed) for seed in seeds] * 50:
            our_rate(observation, 20_000)
        return
    with Paths() as paths:
        heads = ["Position", "Iterations", "Ours a second", "OpenSpiel's", *PATHS]
        print_table(heads, against_peer(paths, seeds, 20_000 if options.quick else 200_000))
        print_table(["Search", "Game", "A second", *list(PATHS)[1:]], by_game(paths, seeds))
    if not options.quick:
        print_table(["Measure", "Result"], threads_and_memory(seeds))


if __name__ == "__main__":
    main()
