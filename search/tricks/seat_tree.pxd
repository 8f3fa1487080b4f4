cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from facedown.engine.game cimport Outcome, State, Turn
from facedown.engine.tricks.position cimport MAX_OPTIONS
from facedown.search.tricks.playouts cimport Playouts
from facedown.search.tricks.policy cimport Policy


# A later turn of the seat, as the seat will see it.
cdef struct Slot:
    uint32_t check          # more bits of the hash that led here
    uint16_t visits
    uint16_t node           # or 0, while it has been met too seldom to have one

cdef struct Node:
    int visits, trials
    # By option: the policy's prior, and what it has since gained on the option preferred.
    float merits[MAX_OPTIONS]


@cython.final
cdef class SeatTree:
    cdef Policy policy
    cdef Playouts playouts
    cdef int seat
    cdef float trust, margin_weight
    cdef Slot* slots
    cdef Node* nodes
    cdef readonly int size

    # Makes the move, and plays the round out. `path` is a hash of what the seat has seen so far.
    cdef void follow(
        self, State* state, int move, uint64_t path, uint64_t luck, bint learns, Outcome* outcome
    ) noexcept nogil
    cdef Node* _find(self, const State* state, Turn turn, uint64_t path) noexcept nogil
    cdef void _decide(
        self, Node* node, State* state, uint64_t legal, uint64_t path, uint64_t luck, bint learns,
        Outcome* outcome,
    ) noexcept nogil


# For each legal move, lowest first, the policy's idea of its advantage, as a reward.
cdef void policy_prior(
    Policy policy, const State* state, uint64_t legal, float* prior
) noexcept nogil
