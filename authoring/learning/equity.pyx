"""What the scores are worth: a learned match equity, as in backgammon.

The sides' winning chances are a softmax of their scores. How steep it is depends on the highest
score and on the round, which between them say how near the end is.
"""

cimport cython
from libc.math cimport INFINITY, fabs

from facedown.authoring.learning.inputs cimport octaves
from facedown.authoring.learning.network cimport EQUITY_ROW, WIDTH

# A row has weights for so many marks on the scale of scores, and then for the first rounds.
cdef enum:
    MARKS = 48


@cython.final
cdef class Equity:
    def __cinit__(self, Network network not None, setup, Key setup_key, units):
        self.network, self.own_row = network, network.row_of(equity_feature(setup_key))
        self.sides, self.sign = setup.side_count, -1 if setup.lowest_wins else 1
        self.running_sign = self.sign
        self.for_score, self.units = setup.plays_for_score, units
        if not 0 < self.sides <= SEATS:
            raise ValueError("no such number of sides")

    cdef int judge(self, scores, int rounds, bint over, Standing* standing) except -1:
        cdef double* chances = standing.worth[CHANCE]
        cdef double total = 0, best = -INFINITY, size = 0, score, slope = 0
        cdef const float* row
        cdef int side, number, sign = self.sign if over else self.running_sign
        for side in range(self.sides):
            standing.scores[side] = score = sign * <double>scores[side]
            total, best, size = total + score, max(best, score), max(size, fabs(score))
        for side in range(self.sides):
            standing.worth[LEAD][side] = score = standing.scores[side]
            if not self.for_score:
                standing.worth[LEAD][side] -= (total - score) / (self.sides - 1)
        size = min(4 * octaves(1 + size), MARKS - 1.001)
        standing.mark, standing.beyond = <int>size, size - <int>size
        standing.round = MARKS + min(rounds, WIDTH - MARKS - 1)
        for number in range(1 + (self.own_row > 0)):
            row = self.network.weights + WIDTH * (self.own_row if number else EQUITY_ROW)
            slope += row[standing.round] + row[standing.mark]
            slope += standing.beyond * (row[standing.mark + 1] - row[standing.mark])
        standing.steepness = exp_of(min(slope, 8.0) - 8) * 2980 / self.units[LEAD]
        total = 0
        for side in range(self.sides):
            score = standing.scores[side] - best
            chances[side] = score == 0 if over else exp_of(standing.steepness * score)
            total += chances[side]
        for side in range(self.sides):
            chances[side] = 0 if self.for_score else chances[side] / total
        return 0
