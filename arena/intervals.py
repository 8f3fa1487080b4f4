"""95% intervals for means over deals. Each adds a little doubt, so that none has zero width."""

import math
from typing import TypedDict

SHARE_DOUBT = 0.5
"""Added to the squared deviations of a share: as much as one more sweep each way would add."""


class Interval(TypedDict):
    value: float
    low: float
    high: float


class Moments:
    """A running mean and sum of squared deviations (Welford)."""

    def __init__(self) -> None:
        self.count = 0
        self.mean = 0.0
        self.squares = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.squares += step * (value - self.mean)


def t_quantile(deals: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(deals - 1, 1), 0.975))


def around(value: float, margin: float) -> Interval:
    return Interval(value=value, low=value - margin, high=value + margin)


def share_interval(shares: Moments) -> Interval:
    """Wilson's interval, for as many coin tosses as would vary like these deals."""
    deals, share = shares.count, shares.mean
    binomial = share * (1 - share)
    tosses = deals * (deals * binomial + SHARE_DOUBT) / (shares.squares + SHARE_DOUBT)
    pull = t_quantile(deals) ** 2 / tosses
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * binomial + pull**2 / 4) / (1 + pull)
    low, high = max(centre - margin, 0.0), min(centre + margin, 1.0)
    return Interval(value=share, low=min(low, share), high=max(high, share))


def mean_interval(values: Moments, doubt: float) -> Interval:
    """Student's interval, with one more deal whose squared deviation is `doubt`."""
    deals = values.count
    return around(values.mean, t_quantile(deals) * math.sqrt(values.squares + doubt) / deals)
