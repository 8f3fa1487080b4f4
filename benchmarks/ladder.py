"""Rates every bot in every game by a round robin, and draws the ladder of docs/performance.md."""

import argparse
from itertools import pairwise
from pathlib import Path
from typing import Any

from strength import SEED, interval

from facedown import run_tournament
from facedown.engine.registry import GAMES

LEVELS = ["beginner", "casual", "strong"]
# By game: the deals, and the expert's iterations, which take it a few milliseconds.
PLANS = {"hasp": (20, 1000), "basketball": (150, 100), "oh_hell": (120, 1000)}
WIDTH, LEFT, ROW = 640, 90, 22


def draw(ladders: dict[str, list[dict[str, Any]]]) -> str:
    ends = [row["elo"][end] for rows in ladders.values() for row in rows for end in ("low", "high")]
    low, high = min(ends) - 10, max(ends) + 60

    def x(elo: float) -> str:
        return f"{LEFT + (elo - low) / (high - low) * (WIDTH - LEFT):.1f}"

    shapes, y = [], 0
    for title, rows in ladders.items():
        y += ROW + 6
        shapes.append(f'<text x="8" y="{y}" font-weight="bold">{title}</text>')
        shapes.append(f'<path d="M{x(0)} {y + 6}v{ROW * len(rows)}" stroke="#ccc"/>')
        for row in rows:
            y, elo = y + ROW, row["elo"]
            shapes += [
                f'<text x="16" y="{y}">{row["name"]}</text>',
                f'<path d="M{x(elo["low"])} {y - 4}H{x(elo["high"])}" stroke="#1d5fa8"/>',
                f'<circle cx="{x(elo["value"])}" cy="{y - 4}" r="4" fill="#1d5fa8"/>',
                f'<text x="{x(elo["high"])}" dx="6" y="{y}">{elo["value"]:+.0f}</text>',
            ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 14}" '
            'font-family="sans-serif" font-size="13">',
            "<title>Elo of each bot, with 95% intervals</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("tournaments/ladder"))
    parser.add_argument("--plot", type=Path, default=Path("docs/images/ladder.svg"))
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    ladders = {}
    for game, (deals, iterations) in PLANS.items():
        bots = {name: name for name in LEVELS} | {"expert": f"expert:iterations={iterations}"}
        results = run_tournament(
            game,
            bots | {"greedy": "greedy"},
            deals=deals,
            seed=SEED,
            out=options.out / game,
            jobs=options.jobs,
        )
        ladders[GAMES[game].title] = results["standings"]
        for pair in results["pairs"]:
            if (pair["first"], pair["second"]) in pairwise(bots):
                gap = interval(pair["eloDifference"], "+.0f")
                print(f"{game}: {pair['first']} less {pair['second']}: {gap}", flush=True)
    options.plot.write_text(draw(ladders))


if __name__ == "__main__":
    main()
