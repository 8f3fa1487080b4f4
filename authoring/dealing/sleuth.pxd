cimport cython

from facedown.engine.rng cimport Rng
from facedown.authoring.dealing.analogy cimport Analogies
from facedown.authoring.dealing.picks cimport Picks
from facedown.authoring.dealing.replay cimport Replay, Slip
from facedown.authoring.dealing.script cimport Script
from facedown.authoring.dealing.trace cimport Trace


@cython.final
cdef class Sleuth:
    cdef Trace trace
    cdef Script script
    cdef Rng rng
    cdef Analogies analogies
    cdef Picks picks
    cdef dict credits           # by the kind of an idea: how often it was borne out, and tried
    cdef dict mentions          # by line: see `mentioned`
    cdef dict puzzles           # by line: how often no idea was borne out
    cdef set doubted            # the lines for which a demand was given up
    cdef set pinned             # the kinds of slip that were explained card by card
    cdef dict guesses           # by hop: the family that its card was taken to be of, or -1
    cdef long long effort       # the events replayed in probes

    # One that knows as much, for a copy of the trace.
    cdef Sleuth copy(self, Trace trace, Rng seed)
    # Learns from the cards that the rules named in place of the planned ones, if it can.
    cdef bint learn_hops(self, Replay replay) except -1
    # Adds demands that would have avoided a slip, and says if it found any.
    cdef bint explain(self, Slip slip, dict answers) except -1
    cdef list suspects(self, Slip slip)
    cdef list held(self, int pile, int hop)
    cdef dict mentioned(self, int line)
    cdef bint _blame_offer(self, Slip slip, int pile) except -1
    cdef list _ideas(self, Slip slip)
    cdef bint _count(self, Slip slip, dict answers) except -1
    cdef bint _pin(self, Slip slip, dict answers) except -1
