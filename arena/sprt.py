"""The generalised sequential probability ratio test, over deals, as fishtest runs it over pairs."""

import math
from dataclasses import asdict
from typing import Any

from facedown.arena.settings import SprtBounds

# Both extremes stay possible, however one-sided the deals so far, so each hypothesis can be fitted.
_TRACE = 1e-3
_MOST_POINTS = 500


class Sprt:
    def __init__(self, bounds: SprtBounds) -> None:
        self._bounds = bounds
        self._counts = {0.0: _TRACE, 1.0: _TRACE}
        self._lower = math.log(bounds.beta / (1 - bounds.alpha))
        self._upper = math.log((1 - bounds.beta) / bounds.alpha)
        self._deals, self._stride = 0, 1
        self._path = [(0, 0.0)]
        self.llr = 0.0
        self.accepted: str | None = None

    def add(self, share: float) -> None:
        """Takes the share of one deal's meetings in which the first bot was ahead."""
        share = round(share, 9)
        self._counts[share] = self._counts.get(share, 0) + 1
        self.llr = self._fit(self._bounds.elo1) - self._fit(self._bounds.elo0)
        if not self._lower < self.llr < self._upper:
            self.accepted = "H1" if self.llr > 0 else "H0"
        self._deals += 1
        if self._deals % self._stride == 0:
            self._path.append((self._deals, self.llr))
        if len(self._path) > _MOST_POINTS:
            self._path, self._stride = self._path[::2], 2 * self._stride

    def path(self) -> list[dict[str, float]]:
        """The ratio at even steps, and after the last deal."""
        points = dict([*self._path, (self._deals, self.llr)])
        return [{"deals": deals, "llr": llr} for deals, llr in points.items()]

    def to_json(self) -> dict[str, Any]:
        state = {"llr": self.llr, "lower": self._lower, "upper": self._upper}
        return asdict(self._bounds) | state | {"accepted": self.accepted}

    def _fit(self, elo: float) -> float:
        """The log-likelihood, up to a constant, of the best distribution with this Elo's mean."""
        from scipy.optimize import brentq

        mean = 1 / (1 + 10 ** (-elo / 400))
        gaps = [(share - mean, count) for share, count in self._counts.items()]
        inside = 1 - 1e-12
        tilt = brentq(
            lambda tilt: sum(count * gap / (1 + tilt * gap) for gap, count in gaps),
            -inside / (1 - mean),
            inside / mean,
        )
        return -sum(count * math.log1p(tilt * gap) for gap, count in gaps)
