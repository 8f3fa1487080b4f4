"""The strength figures of docs/performance.md for single rounds, at equal processor time.

A run that is cut short resumes.
"""

import argparse
import time
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from facedown import legal_moves, run_tournament
from facedown.v1.game_pb2 import Observation

# Tuning uses seeds below 1000.
SEED = 2026
CLOCKED = f"{Path(__file__).with_name('clocked.py')}:play"
EXPERT, ISMCTS = f"{CLOCKED}:bot=expert,ms=10", f"{CLOCKED}:bot=ismcts,ms=10"
ONE_ROUND = {"rounds": 1}


class Duel(NamedTuple):
    game: str
    rules: dict[str, Any]
    opponent: str
    deals: int


DUELS = {
    "hearts": Duel("hearts", ONE_ROUND, ISMCTS, 200),
    "hearts-openspiel": Duel("hearts", ONE_ROUND, f"{__file__}:openspiel:ms=100", 50),
    "spades": Duel("spades", ONE_ROUND, ISMCTS, 100),
    "oh-hell-exact": Duel("oh_hell", {"scoring": "exact"}, ISMCTS, 200),
    "oh-hell-penalty": Duel("oh_hell", {"scoring": "penalty"}, ISMCTS, 200),
}
_seconds_each: dict[tuple[int, int], float] = {}


def openspiel(observation: Observation, ms: float) -> str:
    """Its own limit is by the wall clock, so it gets the simulations that last took this long."""
    from facedown.arena.openspiel import Peer

    # It does not search a forced move, which would pass for a very quick search.
    if len(moves := legal_moves(observation)) == 1:
        return moves[0]
    seen, seed = observation.hearts, zlib.crc32(observation.SerializeToString())
    stage = len(seen.hand), len(seen.received)
    for _ in range(1 if stage in _seconds_each else 2):
        simulations = round(ms / 1000 / _seconds_each.get(stage, 1e-4))
        start = time.thread_time()
        move = Peer("hearts", iterations=simulations).choose(observation, seed)
        _seconds_each[stage] = (time.thread_time() - start) / simulations
    return move


def main() -> None:
    from strength import interval

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(DUELS)}; default all")
    parser.add_argument("--out", type=Path, default=Path("tournaments/single-rounds"))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--deals", type=int, help="in place of each row's own number")
    parser.add_argument("--seed", type=int, default=SEED)
    options = parser.parse_args()
    for name in options.names or DUELS:
        duel = DUELS[name]
        results = run_tournament(
            duel.game,
            {"expert": EXPERT, "opponent": duel.opponent},
            deals=options.deals or duel.deals,
            seed=options.seed,
            rules=duel.rules,
            out=options.out / name,
            jobs=options.jobs,
        )
        [pair] = results["pairs"]
        print(
            f"{name}: {results['matches']} rounds, {len(results['faults'])} faults, "
            f"ahead {interval(pair['ahead'], '.1%')}, "
            f"points {interval(pair['scoreDifference'], '+.2f')}",
            flush=True,
        )


if __name__ == "__main__":
    main()
