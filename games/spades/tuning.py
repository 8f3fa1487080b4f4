"""The tunables of Spades' match odds, and of what its bots play for."""

from typing import NamedTuple

from facedown.v1.spades_pb2 import SpadesRules


class Aim(NamedTuple):
    """What the bots play for. By hand."""

    swing: float
    """The points between a good round and a bad one."""
    points_share: float
    """How far points count, beside the match. They keep the play of a lost match sensible."""


AIMS = {True: Aim(150, 0.15), False: Aim(75, 0.6)}
"""By whether there are partners. Without, points also decide the other places."""


class Pace(NamedTuple):
    """Of a round between equal sides, where a nil is worth 100."""

    variance: float
    """What it adds to that of a score."""
    rise: float
    """How fast the leader climbs."""
    nil_rise: float = 0
    """The part of that which comes from nils."""
    nil_share: float = 0
    """The share of the variance which does."""


BAGS_A_ROUND, BAG_SPREAD = 0.7, 3.2
"""How many bags a side is taken to add, and the width of their range after one round. Fitted to the
winning chances at 300 scores, between the policies and between `greedy` players."""
BAG_HORIZON = 12
"""In rounds. By then every bag costs about its share of the penalty."""

# Fitted to matches between the policies. Under house rules the variances are then raised by a third
# or more, by hand, since other players fail more of their bids.
_ALONE = {3: Pace(850, 42), 4: Pace(500, 25)}
_BY_NIL_PASS = [Pace(3000, 55, 10, 0.5), Pace(3000, 115, 73, 0.5), Pace(1800, 135, 92, 0.5)]


def pace(rules: SpadesRules) -> tuple[float, float]:
    """The variance and the rise, under rules with every option filled in."""
    usual = _BY_NIL_PASS[rules.nil_pass] if rules.partners else _ALONE[rules.players]
    stake = rules.nil_value / 100
    variance = usual.variance * (1 + usual.nil_share * (stake * stake - 1))
    return variance, usual.rise + usual.nil_rise * (stake - 1)
