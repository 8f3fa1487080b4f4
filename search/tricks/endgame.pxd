cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.game cimport MAX_SEATS, State, Turn
from facedown.engine.tricks.position cimport MAX_OPTIONS, TrickInfoSet
from facedown.search.knowledge cimport Proof
from facedown.search.tricks.deals cimport Deals
from facedown.search.tricks.policy cimport Policy


@cython.final
cdef class Endgame:
    cdef TrickInfoSet info_set
    cdef Policy policy
    cdef Deals deals
    cdef uint64_t legal, partners           # the seat is among its partners
    cdef uint64_t undealt                   # the plain cards in no hand of the present deal
    cdef bint two_sided, finished
    cdef int size, solver_nodes
    cdef long long nodes, credit, solved    # `solved` counts deals
    # The rest is by option, the lowest move first.
    cdef int better[MAX_OPTIONS][MAX_OPTIONS]   # in how many deals the one beats the other
    cdef double totals[MAX_OPTIONS]
    cdef float least[MAX_OPTIONS]
    cdef float most[MAX_OPTIONS]
    cdef uint64_t needs_partner             # it wins in some deal only if the partner plays well

    # Does the work that so many more iterations pay for, and says what is known.
    cdef void prove(self, int iterations, long long so_far, Proof* proof) noexcept nogil
    cdef float _value(
        self, State* state, Turn turn, uint64_t friends, float alpha, float beta
    ) noexcept nogil
    cdef float _after(self, const State* deal, int option, uint64_t friends) noexcept nogil
    cdef void _solve(self, const State* deal) noexcept nogil
    cdef bint _is_hopeless(self) noexcept nogil
    cdef bint _is_one_sided(self) noexcept nogil
    cdef int _pace(self, long long so_far) noexcept nogil
    cdef void _conclude(self, Proof* proof) noexcept nogil
