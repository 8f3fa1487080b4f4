"""The figures of docs/own-games.md: games in plain Python. Times are processor time."""

import argparse
import math
import random
import runpy
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from operator import truediv
from pathlib import Path
from typing import cast

import clocked
import pyspiel
from arena_openspiel import PLAYERS, TRICKS
from open_spiel.python.algorithms import ismcts, mcts
from strength import SEED, interval

import facedown
from facedown.authoring.dealing.finder import Finder
from facedown.authoring.dealing.tuning import HEURISTICS
from facedown.authoring.view import AuthoredView
from facedown.engine.registry import open_view, own_games
from facedown.v1.game_pb2 import Observation

ROOT = Path(__file__).resolve().parents[1]
# Against `random`, and against the rule player.
DEALS = {"whist": (15, 60), "go_fish": (8, 25), "crazy_eights": (40, 100), "poker": (50, 100)}
PLURALS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
RANK_NAMES = dict(zip("23456789TJQKA", PLURALS.split(), strict=True))
SIMULATIONS = 1000
MOST_EFFORT = 500_000
# The peer's rewards run from 0 to 17, so this explores as much as our 0.7 does.
PEER_EXPLORATION = 0.7 * 17


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def positions(game: str) -> Iterator[Observation]:
    """A tenth of the positions of random matches, each seen by any one seat."""
    rng = random.Random(SEED)
    while True:
        match = facedown.new_match(game, seed=rng.getrandbits(32))
        while not match.over:
            if rng.random() < 0.1:
                yield match.observation(rng.randrange(match.seats))
            match.play(rng.choice(match.legal_moves()))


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
    views = {game: list(map(view_of, islice(positions(game), count))) for game in own_games()}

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


def forgetful_fisher(observation: Observation) -> str:
    """Asks for the rank that it has most of, among the questions that have been put least."""
    piles = {pile.name: pile.cards for pile in facedown.describe(observation).own.piles}
    held = Counter(RANK_NAMES[card[1]] for card in piles[f"hand {observation.own.seat}"])
    asked = [event.answered for event in observation.own.log]
    moves = observation.own.log[-1].asked.moves
    return max(moves, key=lambda move: (-asked.count(move), held[move.split()[-1]]))


def strength(game: str, out: Path) -> None:
    rule_player = forgetful_fisher if game == "go_fish" else "greedy"
    rivals = {"random": "random", "rules": rule_player}
    for (name, rival), deals in zip(rivals.items(), DEALS[game], strict=True):
        results = facedown.run_tournament(
            game,
            {"expert": partial(clocked.play, ms=100), name: rival},
            deals=deals,
            seed=SEED,
            out=out / f"{game}-{name}",
            jobs=1,
        )
        ahead = interval(results["pairs"][0]["ahead"], ".1%")
        print(f"{game} v {name}: {results['matches']} matches, ahead {ahead}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=["speed", "deals", "heuristics", "strength"])
    parser.add_argument("games", nargs="*", default=list(DEALS))
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--out", type=Path, default=Path("tournaments/own"))
    options = parser.parse_args()
    tested = (ROOT / f"tests/own/{name}.py" for name in ("large_games", "styles"))
    for path in (*ROOT.glob("examples/games/*.py"), *tested):
        runpy.run_path(str(path))
    if options.figure == "speed":
        return speed()
    if options.figure == "heuristics":
        return heuristics(options.positions // 200)
    for game in options.games:
        if options.figure == "deals":
            first_deals(game, options.positions)
        else:
            strength(game, options.out)
    return None


if __name__ == "__main__":
    main()
