cimport cython

from facedown.engine.bits cimport if_any
from facedown.engine.game cimport MAX_SEATS, Outcome
from facedown.engine.tricks.position cimport TrickGame
from facedown.engine.tricks.play cimport FIRST_CALL_PHASE, Play


cdef enum:
    BIDDING = FIRST_CALL_PHASE

cdef enum:
    BONUS = 10

# As in oh_hell.proto.
cdef enum:
    TRICKS = 1
    EXACT = 2
    PENALTY = 3


@cython.final
cdef class OhHell(TrickGame):
    cdef bint hook
    cdef readonly int scoring
    cdef readonly bint is_usual     # it has trumps, and scores tricks
    cdef int worst                  # the lowest score
    cdef float per_point            # the reward for one point above that
    cdef bint in_match
    cdef int totals[MAX_SEATS]      # before this round
    cdef float variance             # of a seat's score in the later rounds

    cdef inline int score(self, const Play* play, int seat) noexcept nogil:
        cdef int taken = play.taken[seat], miss = taken - play.calls[seat]
        if self.scoring == TRICKS:
            return taken + <int>if_any(miss, 0, BONUS)
        return <int>if_any(miss, 0, taken + BONUS) - max(miss, -miss) * (self.scoring == PENALTY)

    cdef void _judge_match(self, Outcome* outcome) noexcept nogil
