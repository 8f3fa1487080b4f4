"""Turns the workers' results into moves in order, best first."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from facedown.engine.spec import View
from facedown.search.worker import Worker

# Rewards this close count as equal, and then the margin decides.
_SAME_REWARD = 0.002


@dataclass(frozen=True)
class Mean:
    value: float
    error: float

    @classmethod
    def of(cls, samples: float, total: float, squares: float) -> "Mean":
        mean = total / samples
        return cls(mean, math.sqrt(max(squares / samples - mean * mean, 0.0) / samples))


@dataclass(frozen=True)
class Estimate:
    move: int
    visits: int
    reward: Mean
    margin: Mean


def pool_results(workers: Iterable[Worker]) -> list[Estimate]:
    sums: dict[int, list[float]] = {}
    for worker in workers:
        for move, result in worker.results().items():
            sums[move] = [a + b for a, b in zip(sums.get(move, [0.0] * 5), result, strict=True)]
    return [
        Estimate(move, int(n), Mean.of(n, reward, rewards), Mean.of(n, margin, margins))
        for move, (n, reward, rewards, margin, margins) in sorted(sums.items())
    ]


def by_visits(view: View, estimates: list[Estimate]) -> list[Estimate]:
    """The most visited first, except that of equally good moves the natural one leads."""
    order = sorted(estimates, key=lambda e: (-e.visits, -e.reward.value, view.cost(e.move)))
    equal = [e for e in order if abs(e.reward.value - order[0].reward.value) <= _SAME_REWARD]
    # A move that was hardly tried can have the same mean by luck.
    best = _natural([e for e in equal if 2 * e.visits >= order[0].visits], view.cost)
    return [best, *(e for e in order if e is not best)]


def _natural(equal: list[Estimate], cost: Callable[[int], float]) -> Estimate:
    """The cheapest of the moves whose margin is not clearly below the best."""
    widest = max((e.margin for e in equal), key=lambda margin: margin.value)
    close = [
        e
        for e in equal
        if widest.value - e.margin.value <= 2 * math.hypot(widest.error, e.margin.error) + 1e-6
    ]
    return min(close, key=lambda e: cost(e.move))
