"""Stepping and copying a `Match` from Python, against OpenSpiel's `State`, in one run.

The two sides take turns, and the times are CPU times, so other work on the machine matters little.
"""

import argparse
import copy
import pickle
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import pyspiel

import facedown
from facedown.engine.loading import load_file
from facedown.engine.registry import BUILT_IN

PEER = pyspiel.load_game("oh_hell", {"players": 4, "num_tricks_fixed": 7})
MATCHES, COPIES, MID_MATCH = 300, 1000, 16
Work = Callable[[], float]
"""Gives microseconds for each unit."""


def microseconds(work: Callable[[], int]) -> float:
    start = time.process_time()
    units = work()
    return (time.process_time() - start) / units * 1e6


def peer_deal(dice: random.Random) -> pyspiel.State:
    state = PEER.new_initial_state()
    while state.is_chance_node():
        state.apply_action(dice.choice(state.legal_actions()))
    return state


def our_steps(game: str, count: int = MATCHES, *, dealing: bool = False) -> float:
    choose = random.Random(0).choice
    matches = (facedown.new_match(game, seed=seed) for seed in range(count))
    ready = matches if dealing else list(matches)

    def play() -> int:
        steps = 0
        for match in ready:
            while not match.over:
                match.play(choose(match.legal_moves()))
                steps += 1
        return steps

    return microseconds(play)


def peer_steps(*, dealing: bool = False) -> float:
    dice = random.Random(0)
    choose = dice.choice
    states = (peer_deal(dice) for _ in range(MATCHES))
    ready = states if dealing else list(states)

    def play() -> int:
        steps = 0
        for state in ready:
            while not state.is_terminal():
                state.apply_action(choose(state.legal_actions()))
                steps += 1
        return steps

    return microseconds(play)


def copies(clone: Callable[[], object], count: int = COPIES) -> float:
    def work() -> int:
        for _ in range(count):
            clone()
        return count

    return microseconds(work)


def our_middle(game: str) -> facedown.Match:
    match = facedown.new_match(game, seed=0)
    for _ in range(MID_MATCH):
        match.play(match.legal_moves()[0])
    return match


def compare(name: str, ours: Work, theirs: Work, turns: int) -> None:
    pairs = [(ours(), theirs()) for _ in range(turns)]
    ratios = [second / first for first, second in pairs]
    first, second = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(
        f"{name:<46}{first:6.2f} v {second:6.2f} µs   our rate is "
        f"{statistics.median(ratios):.2f} times ({min(ratios):.2f}-{max(ratios):.2f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=21)
    turns = parser.parse_args().turns
    match, state = our_middle("oh_hell"), peer_deal(random.Random(0))
    for _ in range(MID_MATCH):
        state.apply_action(state.legal_actions()[0])
    rows: dict[str, tuple[Work, Work]] = {
        "Oh Hell, a move": (lambda: our_steps("oh_hell"), peer_steps),
        "Oh Hell, a move with its share of the deal": (
            lambda: our_steps("oh_hell", dealing=True),
            lambda: peer_steps(dealing=True),
        ),
        "Oh Hell, a copy": (lambda: copies(match.copy), lambda: copies(state.clone)),
        "copy.deepcopy, against a replay of the record": (
            lambda: copies(lambda: copy.deepcopy(match)),
            lambda: copies(lambda: pickle.loads(pickle.dumps(match)), 50),
        ),
    }
    for name, sides in rows.items():
        compare(name, *sides, turns)
    load_file(Path(__file__).parents[1] / "examples/games/whist.py")
    for game in (*BUILT_IN, "whist"):
        clone = our_middle(game).copy
        move = statistics.median(our_steps(game, 10) for _ in range(turns))
        copied = statistics.median(copies(clone, 100) for _ in range(turns))
        print(f"{game:<12}{move:6.2f} µs a move, {copied:6.2f} µs a copy after {MID_MATCH} moves")


if __name__ == "__main__":
    main()
