# cython: boundscheck=True, wraparound=True
"""Carries a constraint over to every line like the one that it explained.

"Whoever asks for a rank holds it" then costs two mismatches, not one for each turn. A pattern
that is false is given up whole, as soon as a replay gets past one of its lines without it.
"""

cimport cython

from facedown.authoring.dealing.trace cimport MOVING, PATTERNS

from facedown.authoring.dealing.contexts import Contexts


@cython.final
cdef class Patterns:
    def __cinit__(self, Trace trace not None):
        self.trace, self.script, self.witnesses = trace, trace.script, {}
        self.contexts = Contexts(self.script.events, self.script.lexicon, self.script.setup.seats)

    cdef Patterns copy(self, Trace trace):
        cdef Patterns other = Patterns(trace)
        other.contexts, other.adopted = self.contexts, self.adopted
        other.witnesses = dict(self.witnesses)
        return other

    cdef int constrain(
        self, int hop, int place, int family, int least, int most, int line
    ) except -1:
        self.trace.constrain(hop, place, family, least, most, line, 0)
        if least > 1 or "patterns" in self.script.without:
            return 0
        if place != MOVING:
            roles = self.contexts.roles_of_pile(line, place)
        else:
            roles = self.contexts.roles_of_hop(line, self.script.hops[hop].line)
        for role in roles:
            for kin in self.contexts.roles_of_family(line, family):
                pattern = (role, kin, least, most)
                if self.witnesses.setdefault(pattern, line) not in (line, -1):
                    self.witnesses[pattern] = -1
                    self._adopt(pattern, line)
        return 0

    cdef int _adopt(self, pattern, int reached) except -1:
        cdef int line, hop, place, family, least, most
        role, kin, least, most = pattern
        cases = []
        for line, moving, pile, family in self.contexts.cases(role, kin):
            hop, place = self.script.lines[moving].hop, MOVING if pile is None else pile
            cases.append((line, hop, place, family))
            # Up to there the trace is a game that the rules have played.
            if line < reached and not least <= self.trace.tally(place, hop, family) <= most:
                return 0
        if self.adopted + 1 < PATTERNS:
            self.adopted += 1
            for line, hop, place, family in cases:
                if place == MOVING or self.script.hides(place):
                    self.trace.constrain(hop, place, family, least, most, line, self.adopted)
        return 0
