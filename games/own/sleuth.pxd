cimport cython

from facedown.engine.rng cimport Rng
from facedown.games.own.replay cimport Replay
from facedown.games.own.script cimport Script
from facedown.games.own.trace cimport Trace


@cython.final
cdef class Sleuth:
    cdef Trace trace
    cdef Script script
    cdef Rng rng
    cdef dict credits           # by the kind of a guess: how well that kind has done
    cdef dict mentions          # by line: see `mentioned`
    cdef bint knows_order
    cdef object hunch           # the kind of the last guess, if it is on trial
    cdef list guessed           # its demands, as (hop, place, family)

    # Learns from the cards that the rules named in place of the planned ones.
    cdef int learn_hops(self, Replay replay) except -1
    # Adds demands that may explain why a replay failed. Says if it has any idea.
    cdef bint guess(self, Replay replay) except -1
    # Tells it whether the last guess got the next replay any further.
    cdef int judge(self, bint helped) except -1
    cdef int retract(self) except -1
    cdef list suspects(self, Replay replay)
    cdef dict mentioned(self, int line)
    cdef set _held(self, int pile, int hop)
    cdef bint _blame_offer(self, Replay replay, int pile) except -1
    cdef int _demand(self, int line, int place, int family, int least, int most) except -1
