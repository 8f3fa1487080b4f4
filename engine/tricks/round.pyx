"""One dealt round of a trick game, as the referee holds it."""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport has, lowest, only
from facedown.engine.game cimport MAX_MOVES, MAX_SEATS, State
from facedown.engine.tricks.passing cimport PASSED, PASSING
from facedown.engine.tricks.play cimport OVER, Play
from facedown.engine.tricks.position cimport TrickGame, TrickPosition

cdef list ALONE = [(seat,) for seat in range(MAX_SEATS)]


@cython.final
cdef class Round:
    """Seat 0 gets the first cards of `order`, seat 1 the next, and so on. One may be turned up."""

    cdef readonly TrickPosition position
    cdef readonly list order
    cdef object notation
    cdef dict move_names, meanings, alphabets
    cdef list public_moves
    cdef tuple passes                   # each seat and card, in order
    cdef Play* play_                    # of the position

    def __init__(self, TrickGame game not None, notation, int dealer, list order not None):
        cdef dict numbers = notation.cards.meanings
        cdef int held = game.seats * game.tricks, place
        if len(order) < held + game.turns_up:
            raise ValueError("too few cards")
        self.order, self.notation, self.move_names = order, notation, notation.move_names
        self.meanings, self.alphabets = notation.moves.meanings, notation.alphabets
        self.public_moves, self.passes = [], ()
        self.position = TrickPosition(game, dealer, numbers[order[held]] if game.turns_up else -1)
        self.play_ = <Play*>&self.position.state
        for place in range(held):
            self.play_.hands[place // game.tricks] |= only(numbers[order[place]])
        game.dealt(self.play_)

    def copy(self):
        cdef Round twin = Round.__new__(Round)
        twin.position = self.position.copy()
        twin.play_ = <Play*>&twin.position.state
        twin.order, twin.notation, twin.move_names = self.order, self.notation, self.move_names
        twin.meanings, twin.alphabets = self.meanings, self.alphabets
        twin.public_moves, twin.passes = self.public_moves[:], self.passes
        return twin

    cpdef bint is_passing(self) noexcept:
        """Whether all the seats are passing at once."""
        return self.play_.phase == PASSING and self.position.game.pass_to != 0

    cdef tuple to_move(self):
        cdef int seat
        if self.is_passing():
            return tuple([seat for seat in range(self.play_.seats) if self._may_move(seat)])
        return () if self.play_.phase == OVER else ALONE[self.play_.seat]

    cdef bint _may_move(self, int seat) noexcept:
        return self.play_.calls[seat] < PASSED if self.is_passing() else seat == self.play_.seat

    cdef uint64_t _legal(self, int seat) except? 0:
        cdef State state = self.position.state
        self.position._check(seat)
        (<Play*>&state).seat = seat
        return self.position.game.turn(&state).legal if self._may_move(seat) else 0

    cdef dict legal_moves(self, int seat):
        cdef uint64_t legal = self._legal(seat)
        cdef dict names = self.move_names.get(self.play_.phase), moves = {}
        while legal:
            number = <object>lowest(legal)
            moves[names[number]] = number
            legal &= legal - 1
        return moves

    cdef list sorted_moves(self, int seat):
        cdef uint64_t legal = self._legal(seat), ranked = 0
        cdef list moves = [], names
        cdef bytes ranks
        ranks, names = self.alphabets[self.play_.phase]
        while legal:
            ranked |= only(ranks[lowest(legal)])
            legal &= legal - 1
        while ranked:
            moves.append(names[lowest(ranked)])
            ranked &= ranked - 1
        return moves

    cdef number_of(self, int seat, move):
        phase, number = self.meanings.get(move, (-1, None))
        return number if <int>phase == self.play_.phase and has(self._legal(seat), number) else None

    cdef bint play(self, int seat, int move) except -1:
        """Says whether the move ended the round."""
        if not (0 <= move < MAX_MOVES and has(self._legal(seat), move)):
            raise ValueError("illegal move")
        if self.is_passing():
            self.play_.seat = seat
        if self.position.is_secret():
            self.passes += ((seat, self.notation.card_names[move]),)
        else:
            self.public_moves.append(self.move_names[self.play_.phase][move])
        self.position._apply(move)
        return self.play_.phase == OVER

    def observe(self, int seat, message):
        """Fills in the fields that the observations of all trick games have."""
        self.position._check(seat)
        message.seat = seat
        # Cards that are being passed lie in the trick.
        message.hand.extend(self.notation.names(self.play_.hands[seat] & ~self.play_.trick))
        message.moves.extend(self.public_moves)
        if self.position.game.turns_up:
            message.turned_up = self.order[self.play_.seats * self.position.game.tricks]

    def passed(self, int seat):
        """The cards that the seat has passed, in order."""
        return [card for giver, card in self.passes if giver == seat]

    def holder(self, int card):
        """The seat that holds the card or has played it, or else -1."""
        cdef int seat
        for seat in range(self.play_.seats if 0 <= card < MAX_MOVES else 0):
            if has(self.play_.hands[seat] | self.position.played[seat], card):
                return seat
        return -1


cdef class RoundKeeper:
    """The part of a trick game's referee that runs at every move."""

    cdef public Round _round

    def to_move(self):
        return self._round.to_move()

    def is_secret(self, _seat):
        return self._round.position.is_secret()

    def legal_moves(self, int seat):
        return self._round.legal_moves(seat)

    def sorted_moves(self, int seat):
        return self._round.sorted_moves(seat)

    def number_of(self, int seat, move):
        return self._round.number_of(seat, move)

    def play(self, int seat, int move):
        if self._round.play(seat, move):
            self._finish_round()
