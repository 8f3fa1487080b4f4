cimport cython
from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.game cimport Outcome
from facedown.engine.tricks.position cimport TrickGame
from facedown.engine.tricks.play cimport FIRST_CALL_PHASE, SUIT_WIDTH, Play


cdef enum:
    NAMING = FIRST_CALL_PHASE
    PREDICTING = FIRST_CALL_PHASE + 1

cdef enum:
    VILLAGE = 4             # as a suit, and as the move trump:none
    V7 = 52

# The predictions.
cdef enum:
    PASS = 0
    MINOR = 1
    GREAT = 2
    ALL = 3
    NONE = 4

cdef enum:
    MAX_POT = 5
    MAX_SIDES = 3
    VALUE_BITS = 5


@cython.final
cdef class Hasp(TrickGame):
    cdef uint8_t side[4]                # by seat
    cdef bint ties_to_defenders
    cdef uint8_t values[64]             # by card
    cdef uint8_t sums[VILLAGE + 1][64]  # by suit: the value of each set of its six cards or fewer
    cdef int total                      # of all the values
    cdef int needs[MAX_SIDES]           # match points that each side lacks
    # By the set of sides that score, the pot, and the side.
    cdef float rewards[8][MAX_POT + 1][MAX_SIDES]

    cdef inline int points_in(self, uint64_t cards) noexcept nogil:
        return (
            self.sums[0][cards & 63] + self.sums[1][cards >> SUIT_WIDTH & 63]
            + self.sums[2][cards >> 2 * SUIT_WIDTH & 63]
            + self.sums[3][cards >> 3 * SUIT_WIDTH & 63] + self.sums[VILLAGE][cards >> V7 & 15]
        )

    cdef bint _breaks_call(self, const Play* play, int taker) noexcept nogil
    cdef void _make(self, Play* play, int move) noexcept nogil
    cdef int _scorers(self, const Play* play) noexcept nogil
    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil
