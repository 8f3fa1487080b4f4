"""Whether the points of `table.score` are penalties, as when the rules return them negated."""

from collections.abc import Sequence
from statistics import StatisticsError, correlation, fmean


class Endings:
    """Each side's points and its returned score, over some finished matches."""

    def __init__(self) -> None:
        self._points: list[float] = []
        self._scores: list[float] = []

    def add(self, points: Sequence[float], scores: Sequence[float]) -> None:
        # A long match raises all its sides alike, which says nothing.
        for kept, new in ((self._points, points), (self._scores, scores)):
            mean = fmean(new) if len(new) > 1 else 0
            kept += [number - mean for number in new]

    def show_penalties(self) -> bool:
        try:
            return correlation(self._points, self._scores) < -0.5
        except StatisticsError:
            return False
