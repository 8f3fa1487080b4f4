"""What the bots know of Hasp."""

from facedown.search.hasp.greedy import greedy

__all__ = ["greedy"]
