"""Simulations a second of `ismcts` against OpenSpiel's C++ ISMCTSBot, in one run.

Both sides search the same Oh Hell positions in turn, so a change in the machine's load hits both.
"""

import argparse
import multiprocessing
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyspiel

import facedown
from facedown.v1.game_pb2 import Observation

PLAYERS, TRICKS = 4, 7
# The peer's rewards run from 0 to 17, so this explores as much as our 0.7 does.
PEER_EXPLORATION = 0.7 * 17
MID_DEAL = PLAYERS + 3 * PLAYERS


def oh_hell_position(seed: int, moves: int) -> tuple[Observation, pyspiel.State]:
    """The same position on both sides, after so many of `greedy`'s moves."""
    match = facedown.new_match("oh_hell", seed=seed)
    game = pyspiel.load_game("oh_hell", {"players": PLAYERS, "num_tricks_fixed": TRICKS})
    state = game.new_initial_state()

    def apply(name: str) -> None:
        player = state.current_player()
        actions = {state.action_to_string(player, a): a for a in state.legal_actions()}
        state.apply_action(actions[name])

    seats = [match.observation(seat).oh_hell for seat in range(PLAYERS)]
    state.apply_action(TRICKS)
    state.apply_action(seats[0].dealer)
    for index in range(TRICKS):
        for seat in seats:
            apply(seat.hand[index])
    apply(seats[0].turned_up)
    while moves > 0 or len(match.legal_moves()) == 1:
        move = facedown.best_move(match.observation(match.turn), "greedy").move
        match.play(move)
        apply(move.partition(":")[2])
        moves -= 1
    assert state.current_player() == match.turn
    return match.observation(match.turn), state


def first_lead_of_hasp(seed: int) -> Observation:
    match = facedown.new_match("hasp", seed=seed)
    match.play(random.Random(seed).choice(match.legal_moves()))
    match.play("predict:pass")
    return match.observation(match.turn)


def basketball_opening(seed: int) -> Observation:
    match = facedown.new_match("basketball", seed=seed)
    for _ in range(2):
        match.play(match.legal_moves()[0])
    return match.observation(match.turn)


def rate(search: Callable[[], object], simulations: int) -> float:
    start = time.perf_counter()
    search()
    return simulations / (time.perf_counter() - start)


def our_rate(observation: Observation, simulations: int, threads: int = 1) -> float:
    """Of the whole call: reading and checking the observation, and building the answer, count."""

    def search() -> None:
        answer = facedown.best_move(
            observation, "ismcts", iterations=simulations, threads=threads, seed=1
        )
        assert answer.iterations == simulations

    return rate(search, simulations)


def peer_rate(state: pyspiel.State, simulations: int) -> float:
    bot = pyspiel.ISMCTSBot(1, pyspiel.RandomRolloutEvaluator(1, 1), PEER_EXPLORATION, simulations)
    return rate(lambda: bot.step(state), simulations)


def peak_memory_mb() -> float:
    """From Linux's own count: `getrusage` would start from the peak of the parent process."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def memory_growth_mb(ours: bool, simulations: int) -> float:
    """How far one search raises the peak of a fresh process."""
    observation, state = oh_hell_position(0, 0)
    our_rate(observation, 10)
    peer_rate(state, 10)
    before = peak_memory_mb()
    our_rate(observation, simulations) if ours else peer_rate(state, simulations)
    return peak_memory_mb() - before


def report(name: str, pairs: list[tuple[float, float]]) -> None:
    ratios = [first / second for first, second in pairs]
    first, second = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(
        f"{name:<58}{first:>11,.0f} v {second:>9,.0f} /s   "
        f"ratio {statistics.median(ratios):5.2f} ({min(ratios):.2f}-{max(ratios):.2f})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=15)
    parser.add_argument("--quick", action="store_true", help="leave out 200,000 simulations")
    parser.add_argument("--profile", action="store_true", help="only our Oh Hell, for a profiler")
    options = parser.parse_args()
    seeds = range(options.positions)
    openings = [oh_hell_position(seed, 0) for seed in seeds]
    if options.profile:
        for observation, _ in openings * 20:
            our_rate(observation, 20_000)
        return
    middles = [oh_hell_position(seed, MID_DEAL) for seed in seeds]
    leads = [first_lead_of_hasp(seed) for seed in seeds]
    courts = [basketball_opening(seed) for seed in seeds]
    our_rate(leads[0], 20_000)

    print("Medians over the positions, with the range of the ratio.")
    cases = [("opening", openings, 20_000), ("after three tricks", middles, 20_000)]
    cases += [] if options.quick else [("opening", openings[:5], 200_000)]
    for name, positions, n in cases:
        pairs = [(our_rate(ours, n), peer_rate(theirs, n)) for ours, theirs in positions]
        report(f"Oh Hell v OpenSpiel, {name}, {n:,}", pairs)
    n = 20_000
    pairs = [(our_rate(a, n), peer_rate(b, n)) for a, (_, b) in zip(leads, openings, strict=True)]
    report(f"Hasp's first lead v OpenSpiel's Oh Hell opening, {n:,}", pairs)
    pairs = [(our_rate(a, n), our_rate(b, n)) for a, b in zip(courts, leads, strict=True)]
    report(f"Basketball's opening v Hasp's first lead, {n:,}", pairs)
    n = 200_000
    pairs = [(our_rate(lead, 2 * n, threads=2), our_rate(lead, n)) for lead in leads]
    report(f"Hasp, two threads v one, {n:,} a thread", pairs)
    if not options.quick:
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
            ours, peer = pool.map(memory_growth_mb, (True, False), (n, n))
        print(f"Growth of peak memory at {n:,} simulations: {ours:.1f} MB v {peer:.1f} MB")


if __name__ == "__main__":
    main()
