"""What the bots know of Oh Hell."""

from facedown.search.oh_hell.greedy import greedy

__all__ = ["greedy"]
