# One logical worker of a search. Workers share nothing but the information set, which they read.

cimport cython

from facedown.engine.game cimport MAX_MOVES, InfoSet
from facedown.engine.rng cimport Rng


# The playouts that began with one move, from the searching seat's side.
cdef struct Sums:
    double visits
    double reward, reward_squares
    double margin, margin_squares


@cython.final
cdef class Cancel:
    cdef int flag


cdef class Worker:
    cdef char spacer[128]               # keeps two workers' fields out of one cache line
    cdef InfoSet info_set
    cdef Rng rng
    cdef int batch                      # iterations between looks at the clock and the flag
    cdef readonly long long iterations  # done so far
    cdef readonly double resolution     # rewards this close count as equal
    cdef readonly bint proved           # the answer is certain, so more would add nothing
    cdef Sums sums[MAX_MOVES]

    # The result must not depend on how a budget is cut into calls.
    cdef void iterate(self, int iterations) noexcept nogil


cdef inline void add_result(Sums* sums, double reward, double margin) noexcept nogil:
    sums.visits += 1
    sums.reward += reward
    sums.reward_squares += reward * reward
    sums.margin += margin
    sums.margin_squares += margin * margin
