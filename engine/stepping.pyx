"""The part of a match that runs at every move. It is compiled for people who search in Python."""

cimport cython

from numbers import Integral

from facedown.errors import (
    GameOverError, IllegalMoveError, InvalidArgumentError, NotYourTurnError, RulesError,
)
from facedown.base.text import quote
from facedown.engine.typed import read_move


cpdef bint is_whole(number) except -1:
    """NumPy's integers count, and True does not."""
    return type(number) is int or (isinstance(number, Integral) and not isinstance(number, bool))


cdef class Stepper:
    """Checks each move, hands it to the referee, and lists it."""

    cdef readonly object _game, _rules, _chance, _referee
    cdef list history           # a seat and its move in turn, since pairs would busy the collector
    cdef tuple movers

    def __init__(self, game, rules, chance):
        self._game, self._rules, self._chance, self.history = game, rules, chance, []
        self._referee = game.referee(rules, chance)
        self.movers = self._referee.to_move()

    @cython.binding(True)
    def copy(self):
        """A match that plays on apart from this one, with the same cards and the same luck."""
        cdef Stepper twin = Stepper.__new__(type(self))
        twin._game, twin._rules, twin._chance = self._game, self._rules, self._chance.copy()
        twin.history, twin.movers = self.history[:], self.movers
        twin._referee = self._referee.copy(twin._chance)
        if twin._referee is None:
            twin.replay()
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, _memo):
        return self.copy()

    @property
    def to_move(self):
        """The seats that may move now: two at a tip-off, none once the match is over."""
        return self.movers

    @property
    def over(self):
        return not self.movers

    @property
    def turn(self):
        """The seat to move, or the first of them."""
        return self.mover(None)

    @property
    def moves(self):
        """Every move so far with its seat, including a tip-off card not yet revealed."""
        return list(zip(self.history[::2], self.history[1::2]))

    @cython.binding(True)
    def legal_moves(self, seat=None):
        """The moves of `seat`, by default `turn`, sorted."""
        return self._referee.sorted_moves(self.mover(seat))

    @cython.binding(True)
    def play(self, move, seat=None):
        """Makes a move for `seat`, by default `turn`. A refused move changes nothing."""
        seat = self.mover(seat)
        if not isinstance(move, str):
            raise InvalidArgumentError(f"must be text, not {quote(move)}", "move")
        number = self._referee.number_of(seat, move)
        if number is None:
            move = read_move(move, self._game.parse_move, self._referee.legal_moves(seat))
            number = self._referee.number_of(seat, move)
        if number is None:
            # Listing the legal moves here would put the seat's hand in somebody's log.
            raise IllegalMoveError(f"{move} is not one of seat {seat}'s legal moves now", "move")
        try:
            self._referee.play(seat, number)
        except (InvalidArgumentError, RulesError):
            # Luck that a record lacks, or a fault in a user's rules, shows only halfway through.
            self.replay()
            raise
        self.history.append(seat)
        self.history.append(move)
        self.movers = self._referee.to_move()

    def _length(self):
        return len(self.history) // 2

    cpdef _checked(self, seat):
        seats = len(self._referee.sides)
        if not is_whole(seat) or not 0 <= seat < seats:
            raise InvalidArgumentError(f"must be from 0 to {seats - 1}, not {quote(seat)}", "seat")
        return int(seat)

    cdef mover(self, seat):
        if not self.movers:
            raise GameOverError("the match is over, so there is no move to make")
        turn = self.movers[0]
        if seat is None or seat is turn:
            return turn
        seat = self._checked(seat)
        if seat not in self.movers:
            raise NotYourTurnError(f"seat {turn} is to move, not seat {seat}")
        return seat

    cdef int replay(self) except -1:
        self._chance.log.clear()
        referee = self._game.referee(self._rules, self._chance)
        for seat, move in self.moves:
            number = referee.number_of(seat, move) if seat in referee.to_move() else None
            if number is None:
                reason = "the same cards and moves gave another game: run facedown check-game"
                raise RulesError(f"{self._game.id} cannot be played again, as {reason}")
            referee.play(seat, number)
        self._referee, self.movers = referee, referee.to_move()
        return 0
