# What the expert knows of one game. Each worker has its own, made from the information set alone.

from libc.stdint cimport uint64_t

from facedown.engine.game cimport MAX_MOVES, InfoSet, Outcome, State
from facedown.engine.rng cimport Rng


# What is known of the legal moves without sampling. The sets are of moves.
cdef struct Proof:
    uint64_t outclassed     # another move does as well in every deal, and better in some
    uint64_t exact          # `worth` is its reward, in place of what playouts find
    float worth[MAX_MOVES]  # the mean reward with best play
    bint whole              # every deal is accounted for, so this will not change


cdef class Knowledge:
    cdef readonly InfoSet info_set
    cdef int batch              # evaluations that take about a tenth of a millisecond
    cdef float spread           # a typical difference between two moves' rewards on one deal
    cdef float margin_weight    # the reward that a unit of margin counts for
    cdef float trust            # how many deals of evidence the prior is worth
    cdef bint tries_long_shots  # where its playouts always end alike, random ones break the tie
    cdef Proof proof
    cdef uint64_t doubted       # moves that look wrong, and are played only for a clear gain
    cdef double least_gain      # the reward that is such a gain
    cdef uint64_t dismissed     # moves that are played only if a proof rules out all the others

    # Draws one of the seat's possible states, more often if it explains the others' moves better.
    cdef void deal(self, State* state, Rng* rng) noexcept nogil
    # For each legal move, lowest first, its advantage at first sight, as a reward.
    cdef void fill_prior(self, uint64_t legal, float* prior) noexcept nogil
    # Makes the move and judges where it leads. All the moves of a deal get the same luck.
    cdef void evaluate(self, State* state, int move, Rng luck, Outcome* outcome) noexcept nogil
    # Takes the proof as much further as these iterations pay for. `so_far` came before them.
    cdef void prove(self, int iterations, long long so_far) noexcept nogil
