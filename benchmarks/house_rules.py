"""`expert` against `ismcts` under each house rule, at equal processor time.

A run that is cut short resumes. It exits with 1 unless every interval lies above 50%.
"""

import argparse
import sys
from pathlib import Path
from typing import Any, NamedTuple

from single_rounds import CLOCKED, ONE_ROUND, SEED
from strength import interval

from facedown import run_tournament

# A blind nil needs an earlier round, and the ways to score a moon differ only in when a match ends.
TWO_ROUNDS, SHORT_MATCH = {"rounds": 2}, {"targetScore": 20}
# Among many sides, a single round goes mostly to the boldest try that happens to come off.
FOUR_ROUNDS = {"rounds": 4}


class Row(NamedTuple):
    game: str
    rules: dict[str, Any]
    deals: int = 40


RULES = {
    "no-partners": Row("spades", FOUR_ROUNDS | {"partners": False}, 60),
    "spades-for-three": Row("spades", {"players": 3}, 50),
    "spades-for-three-short": Row("spades", FOUR_ROUNDS | {"players": 3}, 80),
    "jokers": Row("spades", ONE_ROUND | {"trumps": "jokers"}),
    "jokers-deuce": Row("spades", ONE_ROUND | {"trumps": "jokers_deuce"}),
    "nil-value": Row("spades", ONE_ROUND | {"nilValue": 50}),
    "blind-nil": Row("spades", TWO_ROUNDS | {"blindNil": True}),
    "nil-pass-1": Row("spades", ONE_ROUND | {"nilPass": 1}),
    "nil-pass-2": Row("spades", ONE_ROUND | {"nilPass": 2}),
    "minimum-contract": Row("spades", ONE_ROUND | {"minimumContract": 4}),
    "ten-for-200": Row("spades", ONE_ROUND | {"tenForTwoHundred": True}),
    "bags": Row("spades", ONE_ROUND | {"bagLimit": 3, "bagPenalty": 50}),
    "hearts-for-three": Row("hearts", ONE_ROUND | {"players": 3}, 30),
    "hearts-for-five": Row("hearts", FOUR_ROUNDS | {"players": 5}, 24),
    "moon-subtract": Row("hearts", SHORT_MATCH | {"moon": "subtract"}, 60),
    "moon-choose": Row("hearts", SHORT_MATCH | {"moon": "choose"}, 60),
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
        game, rules, deals = RULES[name]
        results = run_tournament(
            game,
            bots,
            deals=options.deals or deals,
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
