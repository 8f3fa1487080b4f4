cimport cython

from facedown.authoring.learning.agent cimport Agent
from facedown.authoring.rules.run cimport Run
from facedown.engine.rng cimport Rng


@cython.final
cdef class Rehearsal(Run):
    cdef Rng seed
    cdef list opening           # the scores as the latest round began
    cdef list sheet             # the results and scores of rounds that need not be played
    cdef bint by_rounds
    cdef int moves, most_moves  # of the present episode
    cdef bint is_cut_off

    # Begins the next episode, unless the match is over or has been cut off.
    cdef bint begin(self) except -1
    cdef int play(self, str move) except -1
    # Whether the episode that has ended was a round with a result, of a kind that never scores.
    # It adds to `scoring` the kinds that do.
    cdef bint only_gave_result(self, set scoring) except -1
    cdef int _resume(self, str move) except -1

    cdef inline bint asks(self) noexcept:
        return self.question is not None and not self.is_cut_off


cdef Rehearsal rehearse(Agent agent, Rng seed, list sheet)
