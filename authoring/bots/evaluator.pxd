cimport cython

from facedown.authoring.rules.run cimport SEATS, Run
from facedown.engine.rng cimport Rng


# Where a playout stopped.
cdef struct Ending:
    double scores[SEATS]        # by side, negated if the lowest wins
    bint over


@cython.final
cdef class Evaluator:
    cdef int sides, sign
    cdef bint for_score
    cdef bint keeps_score       # the rules have been seen to use `table.score`
    cdef list start             # the scores when the present round began
    cdef list rounds            # a result and each side's gain, of past rounds and of playouts
    cdef double swing_squares, swings
    cdef double rounds_left, forecasts
    # Over the forecasts that got to the end: the sums of `table.scores`, and of what was returned.
    cdef double points[SEATS]
    cdef double returned[SEATS]
    cdef double ended
    cdef set endings            # each side's pair of the two
    cdef int direction          # -1 if the rules return the points negated, or taken from a number
    cdef double lowest, highest     # rewards so far

    # Reads a run that has stopped, and learns from it what a point is worth. It may play it on.
    cdef int judge(self, Run run, Rng luck, Ending* ending) except -1
    # A side's winning chance, or its score if that is the goal.
    cdef double reward(self, const Ending* ending, int side) noexcept
    # The same, always from 0 to 1.
    cdef double utility(self, const Ending* ending, int side) noexcept
    # Its lead over the best other side.
    cdef double margin(self, const Ending* ending, int side) noexcept
    cdef list _learn(self, list before, list after)
    cdef int _forecast(self, Run run, Rng luck) except -1
