cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.game cimport Outcome
from facedown.engine.tricks.play cimport FIRST_CALL_PHASE, SUIT_WIDTH, Play
from facedown.engine.tricks.position cimport TrickGame


cdef enum:
    SHOOTING = FIRST_CALL_PHASE + 1     # the shooter chooses what its moon scores

# What a moon scores. The first two are also that phase's moves.
cdef enum:
    ADD, SUBTRACT, CHOOSE

cdef enum:
    MOST_SEATS = 5
    DIAMONDS = 1
    SPADES = 2
    HEARTS = 3
    DJ = DIAMONDS * SUIT_WIDTH + 9
    SQ = SPADES * SUIT_WIDTH + 10

cdef enum:
    QUEEN_POINTS = 13
    MOON = 26
    JACK_POINTS = -10
    # A seat's entry in `Play.points` is its hearts and queen, plus this if it has taken the jack.
    JACK_MARK = 128

# There are no trumps, so in their place a seat's tells hold these signs that it lacks the queen.
cdef enum:
    SPARED_QUEEN = 1        # it could have dropped her on another's trick
    LED_LOW_SPADE = 2


@cython.final
cdef class Hearts(TrickGame):
    cdef uint64_t jack              # DJ if it scores, or else nothing
    cdef uint64_t counters          # every card that scores
    cdef uint64_t breakers
    cdef uint64_t first_discards    # nothing if any card may go on the first trick
    cdef int opener                 # the card that is led first
    cdef int moon
    cdef int scores[MOST_SEATS]     # before this round
    cdef int target
    cdef int rounds_after           # at most
    cdef float round_variance, rise_per_round
    cdef float stakes[MOST_SEATS]   # see `stake`

    cdef void _open_play(self, Play* play) noexcept nogil
    cdef void _make(self, Play* play, int move) noexcept nogil
    cdef int _tally(self, uint64_t cards) noexcept nogil
    cdef float _variance(self, int highest) noexcept nogil
    cdef int _forecast(self, const Play* play, int moon, int* gains, float* chances) noexcept nogil
    # ADD or SUBTRACT. A shooter that has yet to choose takes the one that is better for it.
    cdef int moon_of(self, const Play* play) noexcept nogil
    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil


cdef inline int penalty(const Play* play, int seat) noexcept nogil:
    return play.points[seat] & (JACK_MARK - 1)


cdef inline int moon_shooter(const Play* play) noexcept nogil:
    # The seat that has taken every heart and the queen, or -1.
    cdef int seat, shooter = -1
    for seat in range(play.seats):
        shooter = seat if penalty(play, seat) == MOON else shooter
    return shooter


cdef inline int count_gains(const Play* play, int moon, int* gains) noexcept nogil:
    # Gives their sum. `moon` is ADD or SUBTRACT.
    cdef int seat, total = 0, others = MOON * (moon == ADD)
    cdef bint shot = moon_shooter(play) >= 0
    for seat in range(play.seats):
        gains[seat] = others - penalty(play, seat) if shot else penalty(play, seat)
        gains[seat] += JACK_POINTS * (play.points[seat] >= JACK_MARK)
        total += gains[seat]
    return total
