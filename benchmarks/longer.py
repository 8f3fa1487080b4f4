"""What the expert gains with time, where a tournament is too coarse to tell. It draws the plot.

In positions from self-play, one search is asked for its move after each span of processor time.
Where those moves differ, a search with another seed values them. That judge shares the expert's
networks, and so their blind spots.
"""

import argparse
import math
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from clocked import begin, run_until
from scipy import stats
from strength import SEED

import facedown
from facedown.v1.game_pb2 import Observation

SPANS_MS, BASE_MS, JUDGE_MS = (1, 3, 10, 30, 100), 10, 100
WIDTH, HEIGHT, MARGIN = 320, 240, 48


class Plan(NamedTuple):
    title: str
    rules: dict[str, Any]
    deals: int
    stride: int
    """One move in so many is looked at."""


PLANS = {
    "hasp": Plan("Hasp, one round", {"targetScore": 1}, 60, 2),
    "basketball": Plan("Basketball", {}, 80, 6),
}
Curve = list[tuple[float, float]]
"""For each span: the gain in percent, and half the width of its 95% interval."""


def moves_by_span(position: Observation, seed: int) -> Iterator[str]:
    search, start = begin(position, "expert", seed), time.thread_time()
    for span in SPANS_MS:
        run_until(search, start + span / 1000)
        yield search.answer().move


def gains_of_one_side(game: str, deal: int) -> list[float]:
    """For each span, the winning chance that a match's moves gain over those at `BASE_MS`."""
    plan, gains = PLANS[game], [0.0] * len(SPANS_MS)
    match = facedown.new_match(game, seed=deal, rules=plan.rules)
    while not match.over:
        position = match.observation(match.turn)
        if (len(match.moves) + deal) % plan.stride == 0:
            moves = list(moves_by_span(position, 3 * deal))
            if len(set(moves)) > 1:
                judge = begin(position, "expert", 3 * deal + 1)
                run_until(judge, time.thread_time() + JUDGE_MS / 1000)
                values = {each.move: each.value for each in judge.answer().candidates}
                for index, move in enumerate(moves):
                    gains[index] += values[move] - values[moves[SPANS_MS.index(BASE_MS)]]
        match.play(facedown.best_move(position, iterations=100, seed=3 * deal + 2).move)
    return [gain * plan.stride / 2 for gain in gains]


def curve_of(game: str) -> Curve:
    deals = PLANS[game].deals
    by_deal = [gains_of_one_side(game, deal) for deal in range(SEED, SEED + deals)]
    reach = stats.t.ppf(0.975, deals - 1)
    return [(100 * fmean(g), 100 * reach * stats.sem(g)) for g in zip(*by_deal, strict=True)]


def panel(title: str, curve: Curve) -> Iterator[str]:
    low = math.floor(min(gain - error for gain, error in curve))
    high = math.ceil(max(gain + error for gain, error in curve))

    def y(gain: float) -> str:
        return f"{30 + (high - gain) / (high - low) * (HEIGHT - 30 - MARGIN):.1f}"

    yield f'<text x="{MARGIN}" y="18" font-weight="bold">{title}</text>'
    for tick in range(low, high + 1):
        if tick % math.ceil((high - low) / 6) == 0:
            yield f'<path d="M{MARGIN} {y(tick)}H{WIDTH - 8}" stroke="#ddd"/>'
            yield f'<text x="{MARGIN - 6}" y="{y(tick)}" dy="4" text-anchor="end">{tick:+}%</text>'
    points = []
    for span, (gain, error) in zip(SPANS_MS, curve, strict=True):
        x = f"{MARGIN + 16 + math.log(span, SPANS_MS[-1]) * (WIDTH - MARGIN - 48):.1f}"
        points.append(f"{x},{y(gain)}")
        yield f'<path d="M{x} {y(gain - error)}V{y(gain + error)}" stroke="#1d5fa8"/>'
        yield f'<circle cx="{x}" cy="{y(gain)}" r="4" fill="#1d5fa8"/>'
        yield f'<text x="{x}" y="{HEIGHT - MARGIN + 22}" text-anchor="middle">{span} ms</text>'
    yield f'<polyline points="{" ".join(points)}" fill="none" stroke="#1d5fa8"/>'


def draw(curves: dict[str, Curve]) -> str:
    shapes = []
    for place, (title, curve) in enumerate(curves.items()):
        shapes += [f'<g transform="translate({place * WIDTH})">', *panel(title, curve), "</g>"]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH * len(curves)}" '
            f'height="{HEIGHT - 14}" font-family="sans-serif" font-size="13">',
            f"<title>Winning chance gained over {BASE_MS} ms a move, with 95% intervals</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/time.svg"))
    plot, curves = parser.parse_args().plot, {}
    for game, plan in PLANS.items():
        curves[plan.title] = curve_of(game)
        for span, (gain, error) in zip(SPANS_MS, curves[plan.title], strict=True):
            print(f"{game}, {span} ms: {gain:+.2f}% ± {error:.2f}", flush=True)
    plot.write_text(draw(curves))


if __name__ == "__main__":
    main()
