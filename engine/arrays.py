"""A game as numbers, for agents that learn."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

Parts = dict[str, list[float]]


class Encoding(NamedTuple):
    """Trained agents depend on every place in these, so none may ever move."""

    moves: Sequence[str]
    """Every move under the usual rules, by action number."""
    parts: Callable[[Any], Parts]
    """A view as named lists of numbers from -1 to 1. Their lengths depend on the rules alone."""
    more_moves: Callable[[Any], Sequence[str]] = lambda _rules: ()
    """Those that come after `moves`, under complete rules that have moves of their own."""
    spares: int = 0
    """Further actions, for a game whose moves cannot all be listed."""

    def actions(self, legal: Collection[str]) -> dict[int, str]:
        """The legal moves by action. Those that are not listed take the spares, in sorted order."""
        numbers = _numbered(tuple(self.moves))
        spares = range(len(numbers), len(numbers) + self.spares)
        unlisted = sorted(move for move in legal if move not in numbers)
        listed = {numbers[move]: move for move in legal if move in numbers}
        return listed | dict(zip(spares, unlisted, strict=False))


@lru_cache(maxsize=32)
def _numbered(moves: tuple[str, ...]) -> dict[str, int]:
    return {move: action for action, move in enumerate(moves)}


def marks(options: Iterable[object], *chosen: object) -> list[float]:
    """How often each option is among those chosen."""
    return [chosen.count(option) for option in options]


def from_seat(seat: int, seats: int) -> list[int]:
    """The seats clockwise from this one, so that an agent can sit anywhere."""
    return [(seat + step) % seats for step in range(seats)]
