cimport cython
from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.game cimport MAX_SEATS, Game, InfoSet, State
from facedown.engine.rng cimport Rng
from facedown.engine.tricks.sampler cimport MAX_CARDS, DealSampler
from facedown.engine.tricks.odds cimport Scale
from facedown.engine.tricks.play cimport Play


# Fixed arrays rely on these, and TrickGame refuses a game that would pass them.
cdef enum:
    MAX_HISTORY = 80        # moves in a round
    MAX_OPTIONS = 18        # legal moves at a turn, and so cards in a hand


cdef class TrickGame(Game):
    cdef readonly uint64_t deck
    cdef readonly int tricks
    cdef readonly int sides             # a seat plays for the side seat % sides
    cdef readonly bint turns_up
    cdef readonly int pass_to           # how many seats to the left cards are passed, if at all
    cdef uint64_t secret_phases         # a set: those whose moves the table does not see
    cdef Scale scale                    # from values to rewards

    # Sets the first phase and the trumps of a new round. `turned_up` is a card or -1.
    cdef void begin(self, Play* play, int turned_up) noexcept nogil
    # Does whatever has to wait for the hands of a new round.
    cdef void dealt(self, Play* play) noexcept nogil
    # The cards that the seat has shown, played or not.
    cdef uint64_t shown(self, const Play* play, int seat) noexcept nogil
    # How many more cards the seat holds than it was dealt and has not played.
    cdef int surplus(self, const Play* play, int seat) noexcept nogil
    # A whole new round, at random.
    cdef void deal_round(self, State* state, Rng* rng) noexcept nogil


# A new round, without the hands.
cdef void set_up(TrickGame game, State* state, int dealer, int turned_up) noexcept nogil


@cython.final
cdef class TrickPosition:
    cdef readonly TrickGame game
    cdef State start                        # before the first move, without the hands
    cdef State state
    cdef int length
    cdef uint8_t history[MAX_HISTORY]
    cdef int card_count
    cdef uint8_t cards[MAX_CARDS]           # those played, in order
    cdef uint64_t played[MAX_SEATS]         # by seat
    cdef uint64_t placed[MAX_SEATS]         # by seat: see `place`

    cdef int _apply(self, int move) except -1
    cdef uint64_t _shown(self, int seat) noexcept
    cdef uint64_t _shown_by_others(self, int seat) noexcept
    cdef int _check(self, int seat) except -1
    cpdef bint is_secret(self) noexcept
    cpdef TrickPosition copy(self)


@cython.final
cdef class TrickInfoSet(InfoSet):
    cdef TrickPosition position                        # public moves only
    cdef readonly DealSampler sampler
    cdef readonly uint64_t unseen
