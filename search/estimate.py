"""What a worker reports about one move."""

from enum import IntEnum
from typing import NamedTuple


class Mean(NamedTuple):
    value: float
    variance: float
    """Of the mean itself."""

    @classmethod
    def of(cls, samples: float, total: float, squares: float) -> "Mean":
        mean = total / samples
        spread = squares / samples - mean * mean
        # Every answer makes two for each move, and this is half the cost of calling the class.
        return tuple.__new__(cls, (mean, 0.0 if spread < 0.0 else spread / samples))


class Standing(IntEnum):
    """What a worker knows of a move beside the best one, apart from its means."""

    OUTCLASSED = -2
    """It must not be played."""
    DOUBTED = -1
    """It looks wrong, so it wins no tie. Another worker may still have found its merit."""
    OPEN = 0
    LEVEL = 1
    """It is as won or as lost, though its mean may differ by chance."""


class Estimate(NamedTuple):
    move: int
    visits: int
    weight: float
    """Its say when the workers' means are pooled."""
    merit: float
    """The highest is played. It adds up over the workers."""
    reward: Mean
    margin: Mean
    standing: Standing = Standing.OPEN
