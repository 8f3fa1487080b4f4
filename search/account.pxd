# The account of a race. An *option* is a move's place among those that race, from 0.

cimport cython
from libc.stdint cimport uint8_t

from facedown.search.batches cimport Batches
from facedown.search.worker cimport Sums


cdef struct Entry:
    float prior                 # its advantage at first sight, as a reward
    float reward, margin        # on the present deal
    long long visits
    uint8_t allowed             # no proof has ruled it out
    uint8_t awake


@cython.final
cdef class Account:
    # The engine sets these.
    cdef Entry* entries         # by option
    cdef float spread           # a typical difference between two options' rewards on one deal
    cdef float trust            # how many deals of evidence the prior is worth
    cdef double evidence        # by how many standard errors another must beat option 0
    cdef double margin_weight   # the reward that a unit of margin counts for
    cdef bint watches_endings   # rewards are winning chances, and the prior ignores the score
    cdef int deals_per_review

    cdef int size, leader
    cdef long long deals        # finished
    cdef int* playing           # the options of the present deal
    cdef int playing_count, played
    # gaps[a * size + b] is a's result less b's, over the deals on which both were played.
    # A last row has each option's own results.
    cdef Sums* gaps
    cdef Batches batches

    # Says who plays the next deal. Each in `playing` then needs a `record`, in turn.
    cdef void open_deal(self) noexcept nogil
    # Takes the result of `playing[played]`, and says whether it was the deal's last.
    cdef inline bint record(self, float reward, float margin) noexcept nogil:
        self.entries[self.playing[self.played]].reward = reward
        self.entries[self.playing[self.played]].margin = margin
        self.entries[self.playing[self.played]].visits += 1
        self.played += 1
        return self.played == self.playing_count
    cdef void close_deal(self) noexcept nogil
    # After each deal: from time to time it picks the leader, and those that rest.
    cdef void review(self) noexcept nogil

    cdef inline Sums* gap(self, int option, int other) noexcept nogil:
        return &self.gaps[option * self.size + other]

    cdef inline Sums* results(self, int option) noexcept nogil:
        return self.gap(self.size, option)

    cdef int best(self) noexcept nogil
    cdef bint is_saturated(self, int option) noexcept nogil
    # An option's means are the best one's, plus its gap to that.
    cdef estimate(self, int option, int best, int move, standing)
    cdef double _lead(self, int option, int other) noexcept nogil
    cdef double _doubt(self, const Sums* gap) noexcept nogil
    cdef double _handicap(self, int option) noexcept nogil
    cdef double _openness(self, int option) noexcept nogil


cdef inline double scatter(const Sums* sums) noexcept nogil:
    return max(sums.reward_squares - sums.reward * sums.reward / sums.visits, 0.0)


cdef inline bint is_constant(const Sums* sums) noexcept nogil:
    return scatter(sums) < 1e-12 * sums.visits


cdef inline bint is_clearly_behind(const Sums* gap) noexcept nogil:
    return gap.reward < 0 and gap.reward * gap.reward > 4 * gap.reward_squares
