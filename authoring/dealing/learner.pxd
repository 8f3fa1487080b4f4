cimport cython

from facedown.engine.rng cimport Rng
from facedown.authoring.dealing.patterns cimport Patterns
from facedown.authoring.dealing.picks cimport Picks
from facedown.authoring.dealing.replay cimport Replay, Mismatch
from facedown.authoring.dealing.script cimport Script
from facedown.authoring.dealing.trace cimport Trace


@cython.final
cdef class Learner:
    cdef Trace trace
    cdef Script script
    cdef Rng rng
    cdef Patterns patterns
    cdef Picks picks
    cdef dict mentions          # by line: see `mentioned`
    cdef dict failures          # by line: how often no hypothesis was borne out
    cdef set hinted             # the kinds of mismatch that were explained card by card
    cdef set placed             # the lines whose numbers were taken for places
    cdef dict guesses           # by hop: the family that its card was taken to be of, or -1
    cdef long long effort       # the events replayed in probes

    # One that knows as much, for a copy of the trace.
    cdef Learner copy(self, Trace trace, Rng seed)
    # Learns what it can from a replay that did not fit, and says whether a repair may now help.
    cdef bint learn(self, Replay replay) except -1
    # Learns from the cards that the rules named in place of the planned ones, if it can.
    cdef bint learn_hops(self, Replay replay) except -1
    # Adds constraints that would have avoided a mismatch, and says if it found any.
    cdef bint explain(self, Mismatch wrong, dict answers) except -1
    cdef list suspects(self, Mismatch wrong)
    cdef list held(self, int pile, int hop)
    cdef dict mentioned(self, int line)
    cdef bint _blame_offer(self, Mismatch wrong, int pile) except -1
    cdef set _stand_ins(self, Mismatch wrong)
    cdef list _hypotheses(self, Mismatch wrong)
    cdef bint _count(self, Mismatch wrong, dict answers) except -1
    cdef list _named(self, int line)
    cdef bint _read_places(self, Mismatch wrong, dict answers) except -1
    cdef bint _read_hint(self, Mismatch wrong, dict answers) except -1
