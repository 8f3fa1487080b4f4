cimport cython

from facedown.engine.tricks.board cimport TrickGame
from facedown.engine.tricks.play cimport FIRST_OWN_PHASE


cdef enum:
    BIDDING = FIRST_OWN_PHASE


@cython.final
cdef class OhHell(TrickGame):
    cdef float per_point        # the reward for one point
