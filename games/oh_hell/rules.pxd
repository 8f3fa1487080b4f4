cimport cython

from facedown.engine.tricks.position cimport TrickGame
from facedown.engine.tricks.play cimport FIRST_OWN_PHASE, Play


cdef enum:
    BIDDING = FIRST_OWN_PHASE

cdef enum:
    BONUS = 10


@cython.final
cdef class OhHell(TrickGame):
    cdef float per_point        # the reward for one point


cdef inline int score(const Play* play, int seat) noexcept nogil:
    return play.taken[seat] + BONUS * (play.taken[seat] == play.calls[seat])
