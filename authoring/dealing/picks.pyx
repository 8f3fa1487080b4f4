# cython: boundscheck=True, wraparound=True
"""Learns how the rules pick a card from a hidden pile: by its place, or by its order."""

cimport cython

from facedown.authoring.dealing.script cimport Hop
from facedown.authoring.dealing.trace cimport OVERTAKING, PRECEDING


cdef inline bint in_one_run(Script script, int hop) noexcept:
    # Whether this hop and the next are single moves in a row, between the same two piles.
    cdef const Hop* hops = script.hops + hop
    return (
        hop + 1 < script.hop_count and hops[1].line == hops[0].line + 1
        and hops[0].source == hops[1].source and hops[0].target == hops[1].target
        and script.lines[hops[0].line].count == script.lines[hops[1].line].count == 1
    )


@cython.final
cdef class Picks:
    def __cinit__(self, Trace trace not None):
        self.trace, self.script, self.ordered = trace, trace.script, set()

    cdef bint learn(self, int hop, int planned) except -1:
        cdef Hop at = self.script.hops[hop]
        cdef int face = self.script.faces[self.trace.movers[hop]]
        if not self.script.seen[at.source]:
            return "places" not in self.script.without and self._fix_places(hop)
        if "order" not in self.script.without:
            if self._takes_the_first(hop, planned):
                return True
            if in_one_run(self.script, hop):
                return self._learn_order(hop, face)
        if not self.trace.free[hop]:
            if at.face >= 0:
                self.trace.constrain(hop, at.source, face, 0, 0, at.line, 0)
            return False
        # The rules leave no choice of card here.
        self.trace.free[hop] = False
        return True

    cdef bint _fix_places(self, int hop) except -1:
        # From a deck, the rules name a card that they found by its place. They always will.
        cdef const Hop* hops = self.script.hops
        cdef bint fixed = False
        cdef int other
        for other in range(self.script.hop_count):
            if hops[other].source == hops[hop].source and hops[other].target == hops[hop].target:
                fixed |= self.trace.free[other]
                self.trace.free[other], self.trace.named[other] = False, True
        return fixed

    cdef bint _takes_the_first(self, int hop, int planned) except -1:
        # Whether the rules took a card of the same kind that lay before the planned one. Then they
        # may always do so, in the moves that are like this one.
        cdef Script script = self.script
        cdef Trace trace = self.trace
        cdef int picked = trace.movers[hop], other
        cdef unsigned int everyone = (1 << script.setup.seats) - 1
        cdef Hop at = script.hops[hop], like
        cdef bint in_run, public = script.seen[at.target] == everyone
        if script.kinds[picked] != script.kinds[planned] or (
            trace.arrival(picked, hop) >= trace.arrival(planned, hop)
        ):
            return False
        trace.constrain(hop, PRECEDING, 0, 0, 0, at.line, 0)
        if public in self.ordered:
            return True
        self.ordered.add(public)
        for other in range(script.hop_count):
            like = script.hops[other]
            in_run = in_one_run(script, other) or other and in_one_run(script, other - 1)
            if in_run and trace.free[other] and script.hides(like.source):
                if (script.seen[like.target] == everyone) == public:
                    trace.constrain(other, PRECEDING, 0, 0, 0, like.line, 0)
        return True

    cdef bint _learn_order(self, int hop, int face) except -1:
        # Rules that move several cards take them as they lie. Says whether the seat saw this face
        # later in the run, so that only the order was wrong.
        cdef Script script = self.script
        cdef int last = hop, other
        while in_one_run(script, last) and script.hops[last].face != face:
            last += 1
        cdef bint early = script.hops[last].face == face
        for other in range(hop, last if early else hop + (script.hops[hop].face < 0)):
            self.trace.constrain(other, OVERTAKING, 0, 0, 0, script.hops[other + 1].line, 0)
        return early
