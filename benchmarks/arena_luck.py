"""How much variance a tournament's results lose without luck, and whether they stay the same."""

import argparse
from typing import Any

from facedown import run_tournament

# Budgets of iterations, so that the figures do not depend on the machine.
BOTS = ["expert:iterations=32", "ismcts:iterations=200"]
SETUPS: dict[str, tuple[str, dict[str, int] | None]] = {
    "Hasp, 4 players": ("hasp", None),
    "Hasp, 3 players": ("hasp", {"players": 3}),
    "Hasp, 2 players": ("hasp", {"players": 2}),
    "Hearts": ("hearts", None),
    "Spades": ("spades", None),
    "Basketball": ("basketball", None),
}


def show(interval: dict[str, Any]) -> str:
    return f"{interval['value']:.1%} ({100 * interval['low']:.1f} to {100 * interval['high']:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    print("| Game | Ahead | Without luck | Variance ratio |\n|---|---|---|---|")
    for title, (game, rules) in SETUPS.items():
        results = run_tournament(
            game, BOTS, rules=rules, deals=options.deals, seed=13, jobs=options.jobs
        )
        [plain], [pair] = results["pairs"], results["withoutLuck"]["pairs"]
        figures = f"{show(plain['ahead'])} | {show(pair['ahead'])} | {pair['varianceRatio']:.2f}"
        print(f"| {title} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
