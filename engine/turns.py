"""The one loop that drives a match, for the terminal, tournaments and tables.

It does no waiting of its own, so it serves callers with and without an event loop.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

from facedown.engine.match import Match
from facedown.v1.game_pb2 import Observation

# Only for a match that could go on for ever, as one of Hasp or Spades can. Any other fits: Hearts
# takes 16,000 moves at most, and each move of a user's game is one of its 20,000 events.
MAX_MOVES = 20_000


class Turn(NamedTuple):
    """A move that is due. Whoever chooses it is given `observation()`, and not the turn."""

    match: Match
    seat: int
    number: int
    """How many moves came before it in the match."""

    def observation(self) -> Observation:
        return self.match.observation(self.seat)

    def legal_moves(self) -> list[str]:
        return self.match.legal_moves(self.seat)

    def play(self, move: str) -> None:
        self.match.play(move, self.seat)


def is_too_long(match: Match) -> bool:
    return match._length() >= MAX_MOVES


def turns(
    match: Match, *, first: int | None = None, without: Container[int] = ()
) -> Iterator[Turn]:
    """Each move that is due, until the match ends, grows too long, or waits for a seat left out.

    Where seats choose at once, `first` goes first. A turn that is not played comes again.
    """
    while not is_too_long(match) and (seats := [s for s in match.to_move if s not in without]):
        yield Turn(match, first if first in seats else seats[0], match._length())
