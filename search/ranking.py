"""Turns the workers' estimates into moves in order, best first."""

import math
from collections.abc import Sequence

from facedown.engine.spec import View
from facedown.search.estimate import Estimate, Mean, Standing
from facedown.search.skills import Searcher
from facedown.search.tuning import ENOUGH_VISITS, FINE_RESOLUTION, SATURATED


def rank(view: View, workers: Sequence[Searcher]) -> list[Estimate]:
    """By merit, except that of equally won or lost moves the natural one leads."""
    estimates = workers[0].estimates() if len(workers) == 1 else _pool_by_move(workers)
    if not estimates:
        return []
    order = _by_merit(view, estimates)
    equal = _equals_of_first(order, workers[0].resolution)
    best = equal[0]
    if len(equal) > 1:
        best = min(_widest_margins(equal), key=lambda e: view.cost(e.move))
    order.remove(best)
    return _descending([best, *order])


def _by_merit(view: View, estimates: list[Estimate]) -> list[Estimate]:
    outclassed = Standing.OUTCLASSED
    keys = {e.move: (e.standing == outclassed, -e.merit, -e.reward.value) for e in estimates}
    # Costs are slow to find, and few rankings have a tie.
    if len(set(keys.values())) < len(keys):
        estimates = sorted(estimates, key=lambda e: view.cost(e.move))
    return sorted(estimates, key=lambda e: keys[e.move])


def _descending(order: list[Estimate]) -> list[Estimate]:
    """Makes the values agree with the order, by pooling adjacent violators (isotonic regression).

    The order knows more than the means do: a prior, a proof, or that a lead is only noise.
    """
    blocks: list[tuple[float, float, int]] = []
    for estimate in order:
        value, variance = estimate.reward
        # A single playout has no variance to show.
        weight, size = 1 / (variance + (1e-12 if estimate.visits > 1 else 1)), 1
        while blocks and blocks[-1][0] < value:
            above, its_weight, its_size = blocks.pop()
            value += (above - value) * its_weight / (weight + its_weight)
            weight, size = weight + its_weight, size + its_size
        blocks.append((value, weight, size))
    end = 0
    for value, _, size in blocks:
        end += size
        if size > 1:
            for index in range(end - size, end):
                move, visits, weight, merit, (own, variance), margin, standing = order[index]
                reward = Mean(value, variance + (value - own) ** 2)
                order[index] = Estimate(move, visits, weight, merit, reward, margin, standing)
    return order


def _equals_of_first(order: list[Estimate], resolution: float) -> list[Estimate]:
    first = order[0]
    least_visits, value = min(first.visits / 2, ENOUGH_VISITS), first.reward.value
    rivals = [e for e in order[1:] if e.visits >= least_visits and e.standing >= Standing.OPEN]
    close = [first] + [e for e in rivals if abs(e.reward.value - value) <= resolution]
    top = max([e.reward.value for e in close])
    if min(top, 1 - top) < SATURATED:
        close = [e for e in close if top - e.reward.value <= FINE_RESOLUTION]
    return close + [e for e in rivals if e.standing == Standing.LEVEL and e not in close]


def _pool_by_move(workers: Sequence[Searcher]) -> list[Estimate]:
    by_move: dict[int, list[Estimate]] = {}
    for worker in workers:
        for estimate in worker.estimates():
            by_move.setdefault(estimate.move, []).append(estimate)
    return list(map(_pool, by_move.values()))


def _pool(parts: list[Estimate]) -> Estimate:
    if len(parts) == 1:
        return parts[0]
    weight = sum(part.weight for part in parts)

    def pooled(means: list[Mean]) -> Mean:
        shares = [(part.weight / weight, mean) for part, mean in zip(parts, means, strict=True)]
        return Mean(
            sum(share * mean.value for share, mean in shares),
            sum(share * share * mean.variance for share, mean in shares),
        )

    return Estimate(
        parts[0].move,
        sum(part.visits for part in parts),
        weight,
        sum(part.merit for part in parts),
        pooled([part.reward for part in parts]),
        pooled([part.margin for part in parts]),
        min(part.standing for part in parts),
    )


def _widest_margins(equal: list[Estimate]) -> list[Estimate]:
    """The moves whose margin is not clearly below the best."""
    widest = max(e.margin for e in equal)
    return [
        e
        for e in equal
        if widest.value - e.margin.value
        <= 2 * math.sqrt(widest.variance + e.margin.variance) + 1e-6
    ]
