cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.game cimport State, Turn
from facedown.engine.tricks.play cimport Play
from facedown.search.tricks.policy cimport Policy


cdef enum:
    POSITION_BITS = 10
    ENDS = 128                  # more than one deal's playouts, as a rule

# The start of a trick, and the playout that came through it.
cdef struct Visit:
    uint64_t key
    uint64_t playout


@cython.final
cdef class Playouts:
    cdef Policy policy
    cdef uint64_t made
    cdef int met_at             # the tricks left when the last playout met an earlier one, or 0
    cdef Visit visits[1 << POSITION_BITS]
    cdef State ends[ENDS]       # of the latest playouts

    # Plays every seat until the round is decided or so many tricks are left. The state may end
    # with other cards than it would have, but they rank alike. Each deal needs its own luck.
    cdef void play_on(self, State* state, Turn turn, uint64_t luck, int tricks_left) noexcept nogil
    cdef uint64_t _key(self, const Play* play, uint64_t luck) noexcept nogil


cdef inline uint64_t mixed(uint64_t key, uint64_t fact) noexcept nogil:
    key = (key ^ fact) * 0x9e3779b97f4a7c15ULL
    return key ^ key >> 32
