"""The figures of docs/own-games.md: games in plain Python. Times are processor time."""

import argparse
import math
import random
import runpy
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from operator import truediv
from pathlib import Path
from typing import Any, cast

import clocked
import pyspiel
from arena_openspiel import PLAYERS, TRICKS
from open_spiel.python.algorithms import ismcts, mcts
from strength import SEED, interval

import facedown
from facedown.authoring.dealing.finder import Finder
from facedown.authoring.dealing.tuning import HEURISTICS
from facedown.authoring.view import AuthoredView
from facedown.engine.registry import GAMES, authored_games, open_view
from facedown.search.bots import bots_of
from facedown.v1.game_pb2 import Observation

ROOT = Path(__file__).resolve().parents[1]
DEALS = {"whist": 40, "go_fish": 20, "crazy_eights": 30, "poker": 200}
DEALS |= {"gin_rummy": 30, "cribbage": 60, "ups_and_downs": 30}
SIMULATIONS = 1000
MOST_EFFORT = 500_000
# The peer's rewards run from 0 to 17, so this explores as much as our 0.7 does.
PEER_EXPLORATION = 0.7 * 17


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def positions(game: str) -> Iterator[Observation]:
    """A tenth of the positions of whole matches, each seen by any one seat.

    Half of the moves are the policy's, without which a game like Gin would hardly end.
    """
    rng = random.Random(SEED)
    while True:
        match = facedown.new_match(game, seed=rng.getrandbits(32))
        while not match.over:
            if rng.random() < 0.1:
                yield match.observation(rng.randrange(match.seats))
            bot = rng.choice(["greedy" if "greedy" in bots_of(GAMES[game]) else "random", "random"])
            seen = match.observation(match.turn)
            match.play(facedown.best_move(seen, bot, seed=rng.getrandbits(32)).move)


def finish(finder: Finder, most_effort: float = math.inf) -> Finder:
    while not finder.finished and finder.effort < most_effort:
        finder.step()
    return finder


def view_of(observation: Observation) -> AuthoredView:
    return cast(AuthoredView, open_view(observation))


def first_deals(game: str, count: int) -> None:
    times, failures = [], 0
    for observation in islice(positions(game), count):
        start = time.process_time()
        failures += not finish(view_of(observation).finder).found
        times.append(1000 * (time.process_time() - start))
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    print(
        f"{game}: {failures} failures in {count:,}; median {cuts[49]:.1f} ms, "
        f"99th percentile {cuts[98]:.0f} ms, worst {max(times):.0f} ms",
        flush=True,
    )


def heuristics(count: int) -> None:
    """For each: the effort of the first deals without it, in all and where it is missed most."""
    views = {game: list(map(view_of, islice(positions(game), count))) for game in authored_games()}

    def efforts(*without: str) -> Iterator[int]:
        for seen in views.values():
            finders = (Finder(view.setup, view.seat, view.live, without) for view in seen)
            yield sum(finish(finder, MOST_EFFORT).effort for finder in finders)

    usual = list(efforts())
    for name in HEURISTICS:
        now = list(efforts(name))
        ratio, game = max(zip(map(truediv, now, usual), views, strict=True))
        print(f"{name}: {sum(now) / sum(usual):.2f} in all, {ratio:.1f} in {game}", flush=True)


def peer_ratio(seed: int) -> tuple[float, float]:
    """Iterations a second from the first bid of Oh Hell: ours, and OpenSpiel's in Python."""
    game = pyspiel.load_game("oh_hell", {"players": PLAYERS, "num_tricks_fixed": TRICKS})
    state, rng = game.new_initial_state(), random.Random(seed)
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    peer = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(), PEER_EXPLORATION, SIMULATIONS)
    observation = facedown.new_match("plain_oh_hell", seed=seed).observation(0)
    ours = partial(facedown.best_move, observation, "ismcts", iterations=SIMULATIONS, seed=seed)
    return SIMULATIONS / seconds(ours), SIMULATIONS / seconds(partial(peer.step, state))


def speed() -> None:
    ours, theirs = zip(*map(peer_ratio, range(9)), strict=True)
    ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
    print(f"{statistics.median(ours):,.0f} against {statistics.median(theirs):,.0f}: {ratio:.1f}x")


def score_alone(game: str, seed: int, choose: Callable[[Observation], str]) -> float:
    match = facedown.new_match(game, seed=seed)
    while not match.over:
        match.play(choose(match.observation(match.turn)))
    return match.scores[0]


def strength(game: str, deals: int, ms: float, out: Path) -> None:
    """`expert` against the game's policy. With one side, each plays the same deals by itself."""
    expert = partial(clocked.play, ms=ms)
    if len(facedown.new_match(game).scores) == 1:
        policy = partial(clocked.play, bot="greedy")
        seeds = range(SEED, SEED + deals)
        gains = [score_alone(game, s, expert) - score_alone(game, s, policy) for s in seeds]
        error = 2 * statistics.stdev(gains) / math.sqrt(deals)
        print(f"{game}: {deals} deals, {statistics.fmean(gains):+.1f} +/- {error:.1f}", flush=True)
        return
    bots: dict[str, Any] = {"expert": expert, "policy": "greedy"}
    results = facedown.run_tournament(
        game, bots, deals=deals, seed=SEED, out=out / f"{game}-{ms:g}", jobs=1
    )
    pair = results["pairs"][0]
    ahead, lead = interval(pair["ahead"], ".1%"), interval(pair["scoreDifference"], "+.2f")
    print(f"{game}: {results['matches']} matches, ahead {ahead}, by {lead}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=["speed", "deals", "heuristics", "strength"])
    parser.add_argument("games", nargs="*", default=list(DEALS))
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--deals", type=int)
    parser.add_argument("--ms", type=float, default=20)
    parser.add_argument("--load", type=Path, action="append", default=[])
    parser.add_argument("--out", type=Path, default=Path("tournaments/own"))
    options = parser.parse_args()
    tested = (ROOT / f"tests/own/{name}.py" for name in ("large_games", "styles"))
    for path in (*ROOT.glob("examples/games/*.py"), *tested, *options.load):
        runpy.run_path(str(path))
    if options.figure == "speed":
        return speed()
    if options.figure == "heuristics":
        return heuristics(options.positions // 100)
    for game in options.games:
        if options.figure == "deals":
            first_deals(game, options.positions)
        else:
            strength(game, options.deals or DEALS[game], options.ms, options.out)
    return None


if __name__ == "__main__":
    main()
