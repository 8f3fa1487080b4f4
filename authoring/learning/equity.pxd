cimport cython

from facedown.authoring.learning.inputs cimport Key
from facedown.authoring.learning.network cimport Network
from facedown.authoring.rules.run cimport SEATS

# What a side plays for. The critic has a value for each.
cdef enum:
    CHANCE = 0, LEAD = 1


# Where a match stands, by side.
cdef struct Standing:
    double worth[2][SEATS]      # the winning chance; the lead, or the score if that is the goal
    double scores[SEATS]        # negated if the lowest wins
    # The weights that gave the chances.
    int mark, round
    float beyond
    double steepness


@cython.final
cdef class Equity:
    cdef Network network
    cdef int sides
    cdef int sign, running_sign     # of the final scores, and of those of `table.score`
    cdef bint for_score
    cdef int own_row            # that of this setup, or 0
    cdef double units[2]        # of a value: how much each worth typically changes in a round

    cdef int judge(self, scores, int rounds, bint over, Standing* standing) except -1


# Close to exp(x), for an x of 0 or less, and the same to the last bit on every processor.
cdef inline double exp_of(double x) noexcept nogil:
    cdef double power = 1 + max(x, -60.0) / 65536
    cdef int _squaring
    for _squaring in range(16):
        power *= power
    return power


cdef inline Key equity_feature(Key setup) noexcept nogil:
    return setup >> 32 & ~<Key>3
