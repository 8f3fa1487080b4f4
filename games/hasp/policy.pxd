cimport cython
from libc.stdint cimport uint8_t

from facedown.games.hasp.rules cimport MAX_SIDES, Hasp
from facedown.engine.tricks.play cimport Play
from facedown.search.tricks.policy cimport Policy


# The heads. Naming is seen twice: from the namer's three cards, and by an onlooker who supposes
# all seven and wants to know how likely the choice was.
cdef enum:
    LEADING, FOLLOWING, PREDICTION, OUR_ALL, THEIR_ALL, OUR_NONE, THEIR_NONE, THREE_CARDS
    SEVEN_CARDS, HEADS


@cython.final
cdef class HaspPolicy(Policy):
    cdef Hasp hasp
    cdef int per_point          # rescales points, in 1024ths
    cdef uint8_t grade[64]      # each card's rescaled value

    cdef inline int rescaled(self, int points) noexcept nogil:
        return (points * self.per_point + 512) >> 10

    cdef inline int lead(self, const Play* play, int side) noexcept nogil:
        # With two sides, the third one's points stay at 0.
        return play.points[side] - max(
            play.points[(side + 1) % MAX_SIDES], play.points[(side + 2) % MAX_SIDES]
        )
