"""What the bots know of basketball."""

from facedown.search.basketball.greedy import greedy

__all__ = ["greedy"]
