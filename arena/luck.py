"""Results with the luck of the cards taken out: AIVAT's terms for chance, as a control variate.

A game says what its chance events added to each side's winning chance. That has the mean 0 whoever
plays, so subtracting it, or any multiple of it that was fixed beforehand, adds no bias.
"""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from statistics import fmean
from typing import Any

from facedown.arena.intervals import SHARE_DOUBT, Moments, share_interval

_Key = tuple[Any, ...]
# The multiple starts at 1, with the weight of about ten deals.
_FIRST_WEIGHT = 0.2


class _Control:
    """One measure. Each deal's multiple is fitted to the deals before it, and never to itself."""

    def __init__(self) -> None:
        self.plain, self.luck, self.adjusted = Moments(), Moments(), Moments()
        self._products = 0.0

    def add(self, share: float, luck: float) -> None:
        multiple = (self._products + _FIRST_WEIGHT) / (self.luck.squares + _FIRST_WEIGHT)
        self.adjusted.add(share - multiple * luck)
        step = luck - self.luck.mean
        self.plain.add(share)
        self.luck.add(luck)
        self._products += step * (share - self.plain.mean)

    def to_json(self, name: str) -> dict[str, Any]:
        shares = copy.copy(self.adjusted)
        shares.mean = min(max(shares.mean, 0.0), 1.0)
        ratio = (shares.squares + SHARE_DOUBT) / (self.plain.squares + SHARE_DOUBT)
        return {name: share_interval(shares), "varianceRatio": ratio}


class WithoutLuck:
    """Takes each match's luck, and at the end of a deal the plain means under the tally's keys."""

    def __init__(self) -> None:
        self._this_deal: defaultdict[_Key, list[float]] = defaultdict(list)
        self._controls: defaultdict[_Key, _Control] = defaultdict(_Control)

    def add(self, held: Mapping[int, Sequence[int]], luck: Sequence[float]) -> None:
        """`held` has each entrant's sides."""
        for entrant, sides in held.items():
            self._this_deal["win", entrant].append(sum(luck[side] for side in sides))
        for first, second in combinations(sorted(held), 2):
            self._this_deal["ahead", first, second] += [
                (luck[one] - luck[other]) / 2 for one, other in product(held[first], held[second])
            ]

    def close_deal(self, means: Mapping[_Key, float]) -> None:
        for key, lucks in self._this_deal.items():
            self._controls[key].add(means[key], fmean(lucks))
        self._this_deal.clear()

    def results(
        self, names: Sequence[str], pairs: Sequence[tuple[int, int]]
    ) -> dict[str, Any] | None:
        """None where there is no luck that playing every lineup has not cancelled already."""
        controls = self._controls
        if all(
            control.luck.squares + control.luck.mean**2 < 1e-12 for control in controls.values()
        ):
            return None
        return {
            "standings": [
                {"name": name} | controls["win", number].to_json("winRate")
                for number, name in enumerate(names)
            ],
            "pairs": [
                {"first": names[first], "second": names[second]}
                | controls["ahead", first, second].to_json("ahead")
                for first, second in pairs
            ],
        }
