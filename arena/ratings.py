"""Elo: a Bradley-Terry fit to who finished ahead of whom, with errors clustered by deal."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facedown.arena.intervals import SHARE_DOUBT, Interval, around, t_quantile

ELO_PER_LOGIT = 400 / math.log(10)
_Array = NDArray[Any]


class Ratings:
    """Takes, for each deal, the share of each pair's meetings in which its first was ahead."""

    def __init__(self, entrants: int, pairs: Sequence[tuple[int, int]]) -> None:
        self._contrasts = np.zeros((len(pairs), entrants))
        for row, (first, second) in enumerate(pairs):
            self._contrasts[row, [first, second]] = 1, -1
        self._deals = 0
        # A fit depends on the pairs only through each entrant's net total.
        self._mean = np.zeros(entrants)
        self._squares = np.zeros((entrants, entrants))

    def add(self, shares: Sequence[float]) -> None:
        net = (np.array(shares) - 0.5) @ self._contrasts
        self._deals += 1
        step = net - self._mean
        self._mean += step / self._deals
        self._squares += np.outer(step, net - self._mean)

    def fit(self) -> tuple[list[Interval], list[Interval]]:
        """Each entrant's rating, with a mean of 0, and each pair's difference."""
        from scipy.optimize import root
        from scipy.special import expit

        contrasts, deals = self._contrasts, self._deals
        pairs, entrants = contrasts.shape
        # About one drawn deal for each entrant keeps a sweep finite.
        drawn = (entrants - 1) / pairs
        observed = self._mean * deals / (deals + drawn)

        def misfit(strengths: _Array) -> tuple[_Array, _Array]:
            ahead = expit(contrasts @ strengths)
            slope = contrasts.T * (ahead * (1 - ahead)) @ contrasts
            # The added sum pins the mean at 0.
            return (ahead - 0.5) @ contrasts - observed + strengths.sum(), slope + 1

        solve: Any = root
        strengths = solve(misfit, np.zeros(entrants), jac=True, method="lm").x
        squares = self._squares + SHARE_DOUBT * drawn * contrasts.T @ contrasts
        sensitivity = np.linalg.inv(misfit(strengths)[1])
        covariance = sensitivity @ squares @ sensitivity / (deals * max(deals - 1, 1))

        def interval(weights: _Array) -> Interval:
            margin = t_quantile(deals) * math.sqrt(weights @ covariance @ weights)
            return around(ELO_PER_LOGIT * float(weights @ strengths), ELO_PER_LOGIT * margin)

        return [interval(row) for row in np.eye(entrants)], [interval(row) for row in contrasts]
