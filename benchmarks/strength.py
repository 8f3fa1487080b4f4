"""The matches behind docs/performance.md, each a tournament. A run that is cut short resumes.

Budgets are processor time, so a busy machine favours nobody.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

from facedown import run_tournament

# Tuning uses seeds below 1000.
SEED = 2026
CLOCKED = f"{Path(__file__).with_name('clocked.py')}:play"
EXPERT, LONGER, ISMCTS = f"{CLOCKED}:ms=10", f"{CLOCKED}:ms=100", f"{CLOCKED}:bot=ismcts,ms=10"
EARLIER = "earlier"
# OpenSpiel keeps the wall clock, so its rows alone need free cores.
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
    "hasp": Duel("hasp", EXPERT, ISMCTS, 150),
    "hasp-3": Duel("hasp", EXPERT, ISMCTS, 70, {"players": 3}),
    "hasp-2": Duel("hasp", EXPERT, ISMCTS, 120, {"players": 2}),
    "hasp-values": Duel("hasp", EXPERT, ISMCTS, 50, {"cardValues": OTHER_VALUES}),
    "hasp-partner": Duel("hasp", EXPERT, ISMCTS, 100, partner="greedy"),
    "basketball": Duel("basketball", EXPERT, ISMCTS, 600),
    "basketball-columns": Duel(
        "basketball", EXPERT, ISMCTS, 150, {"layout": "columns", "freeThrow": [0.5, 0.7]}
    ),
    "oh-hell": Duel("oh_hell", EXPERT, ISMCTS, 300),
    "oh-hell-expert": Duel("oh_hell", "expert:time_ms=2", PEER, 150),
    "oh-hell-ismcts": Duel("oh_hell", "ismcts:time_ms=20", PEER, 500),
    "hasp-longer": Duel("hasp", LONGER, EXPERT, 100, {"targetScore": 1}),
    "basketball-longer": Duel("basketball", LONGER, EXPERT, 100),
    "hasp-earlier": Duel("hasp", EXPERT, EARLIER, 70),
    "hasp-3-earlier": Duel("hasp", EXPERT, EARLIER, 25, {"players": 3}),
    "hasp-2-earlier": Duel("hasp", EXPERT, EARLIER, 100, {"players": 2}),
    "spades-earlier": Duel("spades", EXPERT, EARLIER, 130),
    "spades-round-earlier": Duel("spades", EXPERT, EARLIER, 200, {"rounds": 1}),
    "hearts-earlier": Duel("hearts", EXPERT, EARLIER, 90),
    "hearts-round-earlier": Duel("hearts", EXPERT, EARLIER, 250, {"rounds": 1}),
    "basketball-earlier": Duel("basketball", EXPERT, EARLIER, 300),
    "oh-hell-earlier": Duel("oh_hell", EXPERT, EARLIER, 200),
}


def interval(estimate: dict[str, float], form: str) -> str:
    return f"{estimate['value']:{form}} ({estimate['low']:{form}} to {estimate['high']:{form}})"


def summary(results: dict[str, Any]) -> str:
    [pair] = results["pairs"]
    line = (
        f"{results['matches']} matches, {len(results['faults'])} faults, "
        f"ahead {interval(pair['ahead'], '.1%')}, "
        f"points {interval(pair['scoreDifference'], '+.2f')}"
    )
    if results["withoutLuck"]:
        [pair] = results["withoutLuck"]["pairs"]
        line += f", without luck {interval(pair['ahead'], '.1%')}"
    return line + (f", SPRT: {results['sprt']}" if results["sprt"] else "")


def entrants(duel: Duel, options: argparse.Namespace) -> dict[str, Any]:
    if duel.second != EARLIER:
        return {"first": duel.first, "second": duel.second}
    # Both seed a search by the position, so they part only where they really differ.
    budget = {"iterations": options.iterations} if options.iterations else {"ms": 10}
    ours = {"bot": CLOCKED} | budget
    return {"first": ours, "second": ours | {"python": options.earlier}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(DUELS)}; default all")
    parser.add_argument("--earlier", metavar="PYTHON", help="of an installation to compare with")
    parser.add_argument("--iterations", type=int, help="for both, against an earlier one")
    parser.add_argument("--out", type=Path, default=Path("tournaments/strength"))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--deals", type=int, help="in place of each row's own number")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--sprt", type=float, metavar="ELO", help="stop at a verdict on this gain")
    options = parser.parse_args()
    for name in options.names or DUELS:
        duel = DUELS[name]
        if duel.second == EARLIER and not options.earlier:
            print(f"{name}: needs --earlier")
            continue
        results = run_tournament(
            duel.game,
            entrants(duel, options),
            deals=options.deals or duel.deals,
            seed=options.seed,
            rules=duel.rules,
            partner=duel.partner,
            sprt=bool(options.sprt) and {"elo1": options.sprt},
            out=options.out / name,
            jobs=options.jobs,
        )
        print(f"{name}: {summary(results)}", flush=True)


if __name__ == "__main__":
    main()
