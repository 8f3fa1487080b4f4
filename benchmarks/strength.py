"""The matches behind docs/bots.md, each an ordinary tournament. A run that is cut short resumes.

Time budgets need free cores, so run nothing else meanwhile.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

from facedown import run_tournament

# Tuning uses seeds below 1000.
SEED = 2026
EXPERT, LONGER, ISMCTS = "expert:time_ms=10", "expert:time_ms=100", "ismcts:time_ms=10"
PEER = "openspiel:time_ms=20,exploration=12"
# Points by strength, with most of them on two cards of each suit.
OTHER_VALUES = {
    f"{suit}{strength}": {1: 5, 3: 10, 6: 1, 7: 8}.get(strength, 0)
    for suit, strengths in [*((suit, range(1, 7)) for suit in "YGBP"), ("V", range(7, 11))]
    for strength in strengths
}


class Duel(NamedTuple):
    game: str
    first: str
    second: str
    deals: int
    rules: dict[str, Any] | None = None
    partner: str | None = None


DUELS = {
    "hasp": Duel("hasp", EXPERT, ISMCTS, 500),
    "basketball": Duel("basketball", EXPERT, ISMCTS, 1000),
    "hasp-2": Duel("hasp", EXPERT, ISMCTS, 250, {"players": 2}),
    "hasp-3": Duel("hasp", EXPERT, ISMCTS, 50, {"players": 3}),
    "hasp-values": Duel("hasp", EXPERT, ISMCTS, 50, {"cardValues": OTHER_VALUES}),
    "hasp-partner": Duel("hasp", EXPERT, ISMCTS, 100, partner="greedy"),
    "basketball-columns": Duel(
        "basketball", EXPERT, ISMCTS, 150, {"layout": "columns", "freeThrow": [0.5, 0.7]}
    ),
    "oh-hell-expert": Duel("oh_hell", "expert:time_ms=2", PEER, 150),
    "oh-hell-ismcts": Duel("oh_hell", "ismcts:time_ms=20", PEER, 500),
    "hasp-longer": Duel("hasp", LONGER, EXPERT, 100, {"targetScore": 1}),
    "basketball-longer": Duel("basketball", LONGER, EXPERT, 40),
    "oh-hell-longer": Duel("oh_hell", LONGER, EXPERT, 100),
}


def interval(estimate: dict[str, float], form: str) -> str:
    return f"{estimate['value']:{form}} ({estimate['low']:{form}} to {estimate['high']:{form}})"


def summary(results: dict[str, Any]) -> str:
    [pair] = results["pairs"]
    times = " and ".join(f"{timing['msPerMove']:.1f}" for timing in results["timings"].values())
    return (
        f"{results['matches']} matches, ahead {interval(pair['ahead'], '.1%')}, "
        f"points {interval(pair['scoreDifference'], '+.2f')}, {times} ms a move"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(DUELS)}; default all")
    parser.add_argument("--out", type=Path, default=Path("tournaments/strength"))
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    for name in options.names or DUELS:
        duel = DUELS[name]
        results = run_tournament(
            duel.game,
            [duel.first, duel.second],
            deals=duel.deals,
            seed=SEED,
            rules=duel.rules,
            partner=duel.partner,
            out=options.out / name,
            jobs=options.jobs,
        )
        print(f"{name}: {duel.first} v {duel.second}: {summary(results)}", flush=True)


if __name__ == "__main__":
    main()
