cimport cython
from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.game cimport MAX_SEATS
from facedown.engine.rng cimport Rng


cdef enum:
    MAX_CARDS = 52
    MAX_GROUPS = 5      # one for each class of cards that a seat can show it lacks

# One way for a hand to take its cards from the groups.
cdef struct Split:
    double ways                 # deals that use this split or an earlier one of the same stage
    int next_stage
    uint8_t take[MAX_GROUPS]

# What is left in each group once some of the limited hands are dealt.
cdef struct Stage:
    double ways                 # to deal the remaining limited hands
    int first_split
    int splits
    int hand                    # which limited hand is next
    uint8_t left[MAX_GROUPS]


@cython.final
cdef class DealSampler:
    cdef uint64_t pool
    cdef uint8_t cards[64]              # the pool as a list
    cdef int hands                      # that need cards; the limited ones come first
    cdef int limited                    # that may not take every card
    cdef int seat[MAX_SEATS]
    cdef int need[MAX_SEATS]
    cdef uint64_t allowed[MAX_SEATS]
    cdef int groups                     # of cards that the same hands may take
    cdef uint64_t group[MAX_GROUPS]
    cdef Stage* stages
    cdef Split* splits
    cdef int stage_count, split_count, split_capacity

    cdef int _count(self) except -1
    cdef int _add_splits(
        self, int stage, int* stage_at, Split* split, int group, int wanted
    ) except -1
    # Adds the dealt cards to the hands.
    cdef void deal(self, uint64_t* hands, Rng* rng) noexcept nogil
