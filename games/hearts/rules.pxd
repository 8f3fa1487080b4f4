cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.game cimport Outcome
from facedown.engine.tricks.play cimport SUIT_WIDTH, Play
from facedown.engine.tricks.position cimport TrickGame


cdef enum:
    SEATS = 4
    DIAMONDS = 1
    SPADES = 2
    HEARTS = 3
    C2 = 0
    DJ = DIAMONDS * SUIT_WIDTH + 9
    SQ = SPADES * SUIT_WIDTH + 10

cdef enum:
    QUEEN_POINTS = 13
    MOON = 26
    JACK_POINTS = -10
    # A seat's entry in `Play.points` is its hearts and queen, plus this if it has taken the jack.
    JACK_MARK = 128


@cython.final
cdef class Hearts(TrickGame):
    cdef uint64_t jack              # DJ if it scores, or else nothing
    cdef uint64_t counters          # every card that scores
    cdef uint64_t breakers
    cdef uint64_t first_discards    # nothing if any card may go on the first trick
    cdef int scores[SEATS]          # before this round
    cdef int target
    cdef int rounds_after           # at most

    cdef void _open_play(self, Play* play) noexcept nogil
    cdef void _make(self, Play* play, int move) noexcept nogil
    cdef int _tally(self, uint64_t cards) noexcept nogil
    cdef float _variance(self, int highest) noexcept nogil
    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil


cdef inline int penalty(const Play* play, int seat) noexcept nogil:
    return play.points[seat] & (JACK_MARK - 1)


cdef inline int count_gains(const Play* play, int* gains) noexcept nogil:
    # Gives their sum.
    cdef int seat, total = 0
    cdef bint moon = False
    for seat in range(SEATS):
        moon |= penalty(play, seat) == MOON
    for seat in range(SEATS):
        gains[seat] = MOON - penalty(play, seat) if moon else penalty(play, seat)
        gains[seat] += JACK_POINTS * (play.points[seat] >= JACK_MARK)
        total += gains[seat]
    return total
