cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.game cimport MAX_SEATS, State
from facedown.engine.tricks.position cimport TrickInfoSet


# A hand with unseen cards. One digit of a deal's number says which they are.
cdef struct Hand:
    int seat, need
    uint64_t allowed
    uint64_t radix          # at least as many as the ways to fill it


@cython.final
cdef class Deals:
    cdef TrickInfoSet info_set
    cdef readonly double total              # that fit
    cdef readonly uint64_t numbers          # to try, of which some are no deal
    cdef uint64_t number, stride
    cdef int size
    cdef Hand hands[MAX_SEATS]

    # Moves on to the next number, and says whether that is a deal.
    cdef bint draw_next(self, State* state) noexcept nogil
