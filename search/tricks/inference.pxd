cimport cython
from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.game cimport MAX_MOVES, MAX_PLACES, State
from facedown.engine.rng cimport Rng
from facedown.engine.tricks.position cimport MAX_HISTORY, TrickInfoSet
from facedown.search.tricks.policy cimport Policy


cdef enum:
    MEMO_BITS = 13
    MAX_TYPES = 4

# One way in which a seat may be playing.
cdef struct OpponentType:
    float share             # of all players
    float sharpness         # scales the policy's logits: an inverse temperature
    float epsilon           # the share of its moves that are made at random

# A move that another seat made. Each worker's Inference has copies that no other thread sees.
cdef struct SeenMove:
    State before            # a copy of the public state, into which each supposed hand is written
    uint64_t played_since   # by that seat, this move included
    uint64_t traded_since   # the cards that the seat is known to have passed or been passed
    int move
    float sharpening        # scales the sharpness of the first type

cdef struct Memo:
    uint64_t key
    double likelihood       # or, with a minus sign, a bound on it


@cython.final
cdef class Inference:
    cdef TrickInfoSet info_set
    cdef Policy policy
    cdef SeenMove moves[MAX_HISTORY]
    cdef int first_move[MAX_PLACES + 1]     # by seat, and then the end
    cdef int places                         # that can hold unseen cards; the stock is a seat here
    cdef uint8_t place[MAX_PLACES]
    cdef uint64_t allowed[MAX_PLACES]       # by seat: the unseen cards that it may hold
    cdef uint64_t hands[MAX_PLACES]         # the chain's deal
    cdef double likelihoods[MAX_PLACES]
    cdef bint started
    cdef Memo memo[1 << MEMO_BITS]
    cdef int keeper                         # a seat that has passed cards unseen, or -1
    cdef float kept[MAX_MOVES]
    cdef int type_count
    cdef OpponentType types[MAX_TYPES]

    cdef void deal(self, State* state, Rng* rng) noexcept nogil
    # It stops once the result is sure to be under the bar, and then gives a bound that is.
    cdef double _likelihood(self, int seat, uint64_t hand, double bar) noexcept nogil
    cdef void _try_new_deal(self, Rng* rng) noexcept nogil
    cdef void _try_exchange(self, int first, int second, Rng* rng) noexcept nogil
