cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.game cimport Outcome
from facedown.engine.tricks.play cimport FIRST_CALL_PHASE, Play
from facedown.engine.tricks.position cimport TrickGame


cdef enum:
    BIDDING = FIRST_CALL_PHASE

cdef enum:
    SEATS = 4
    SIDES = 2
    TRICKS = 13
    SPADES = 2
    NIL = 0

cdef enum:
    TRICK_POINTS = 10
    NIL_POINTS = 100
    FULL_BAGS = 10
    BAG_PENALTY = 100

# What a side scores in a round, before any penalty for its bags.
cdef struct Line:
    int contract_points
    int nil_points
    int bags


@cython.final
cdef class Spades(TrickGame):
    cdef bint nil_tricks_help
    cdef uint64_t guarded           # the spades if they must be broken, or else nothing
    cdef int scores[SIDES]          # before this round
    cdef int bags[SIDES]
    cdef int target, floor
    cdef int rounds_after           # at most

    # The side's tricks that count towards its contract.
    cdef inline int counted(self, const Play* play, int side) noexcept nogil:
        return (
            play.taken[side] * (self.nil_tricks_help | (play.calls[side] != NIL))
            + play.taken[side + 2] * (self.nil_tricks_help | (play.calls[side + 2] != NIL))
        )

    cdef Line line(self, const Play* play, int side) noexcept nogil
    cdef void _make(self, Play* play, int move) noexcept nogil
    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil


cdef inline int contract(const Play* play, int side) noexcept nogil:
    return max(play.calls[side], 0) + max(play.calls[side + 2], 0)
