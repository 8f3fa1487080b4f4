"""`expert` against `ismcts` under each house rule, at equal processor time.

A run that is cut short resumes. It exits with 1 unless every interval lies above 50%.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from single_rounds import CLOCKED, ONE_ROUND, SEED
from strength import interval

from facedown import run_tournament

# A blind nil needs an earlier round, and the ways to score a moon differ only in when a match ends.
TWO_ROUNDS, SHORT_MATCH = {"rounds": 2}, {"targetScore": 20}
# Among many sides, a single round goes mostly to the boldest try that happens to come off.
FOUR_ROUNDS = {"rounds": 4}
RULES: dict[str, tuple[str, dict[str, Any]]] = {
    "no-partners": ("spades", FOUR_ROUNDS | {"partners": False}),
    "spades-for-three": ("spades", FOUR_ROUNDS | {"players": 3}),
    "jokers": ("spades", ONE_ROUND | {"trumps": "jokers"}),
    "jokers-deuce": ("spades", ONE_ROUND | {"trumps": "jokers_deuce"}),
    "nil-value": ("spades", ONE_ROUND | {"nilValue": 50}),
    "blind-nil": ("spades", TWO_ROUNDS | {"blindNil": True}),
    "nil-pass-1": ("spades", ONE_ROUND | {"nilPass": 1}),
    "nil-pass-2": ("spades", ONE_ROUND | {"nilPass": 2}),
    "minimum-contract": ("spades", ONE_ROUND | {"minimumContract": 4}),
    "ten-for-200": ("spades", ONE_ROUND | {"tenForTwoHundred": True}),
    "bags": ("spades", ONE_ROUND | {"bagLimit": 3, "bagPenalty": 50}),
    "hearts-for-three": ("hearts", ONE_ROUND | {"players": 3}),
    "hearts-for-five": ("hearts", FOUR_ROUNDS | {"players": 5}),
    "moon-subtract": ("hearts", SHORT_MATCH | {"moon": "subtract"}),
    "moon-choose": ("hearts", SHORT_MATCH | {"moon": "choose"}),
}
USUAL_DEALS = 40
DEALS = {
    "no-partners": 60,
    "spades-for-three": 50,
    "hearts-for-three": 30,
    "hearts-for-five": 24,
    "moon-subtract": 60,
    "moon-choose": 60,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(RULES)}; default all")
    parser.add_argument("--out", type=Path, default=Path("tournaments/house-rules"))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--deals", type=int, help="in place of each row's own number")
    parser.add_argument("--ms", type=float, default=10, help="for each move")
    parser.add_argument("--seed", type=int, default=SEED)
    options = parser.parse_args()
    bots = {bot: f"{CLOCKED}:bot={bot},ms={options.ms:g}" for bot in ("expert", "ismcts")}
    unproved = []
    for name in options.names or RULES:
        game, rules = RULES[name]
        results = run_tournament(
            game,
            bots,
            deals=options.deals or DEALS.get(name, USUAL_DEALS),
            seed=options.seed,
            rules=rules,
            out=options.out / f"{name}-{options.ms:g}ms",
            jobs=options.jobs,
        )
        [pair] = results["pairs"]
        print(
            f"{name}: {results['matches']} matches, {len(results['faults'])} faults, "
            f"ahead {interval(pair['ahead'], '.1%')}, "
            f"points {interval(pair['scoreDifference'], '+.2f')}",
            flush=True,
        )
        if pair["ahead"]["low"] <= 0.5:
            unproved.append(name)
    if unproved:
        sys.exit(f"Not shown to be ahead: {', '.join(unproved)}")


if __name__ == "__main__":
    main()
