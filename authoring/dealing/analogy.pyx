# cython: boundscheck=True, wraparound=True
"""Carries a demand over to every line like the one that it explained.

"Whoever asks for a rank holds it" then costs two slips, not one for each turn. A pattern that is
false is given up whole, as soon as a replay gets past one of its lines without it.
"""

cimport cython

from facedown.authoring.dealing.trace cimport HOPPING, RULES

from facedown.authoring.dealing.scenes import EACH, Scenes


@cython.final
cdef class Analogies:
    def __cinit__(self, Trace trace not None):
        self.trace, self.script, self.witnesses, self.caps = trace, trace.script, {}, []
        self.scenes = Scenes(self.script.events, self.script.lexicon, self.script.setup.seats)

    cdef Analogies copy(self, Trace trace):
        cdef Analogies other = Analogies(trace)
        other.scenes, other.rules = self.scenes, self.rules
        other.witnesses, other.caps = dict(self.witnesses), list(self.caps)
        return other

    cdef int demand(self, int hop, int place, int family, int least, int most, int line) except -1:
        self.trace.demand(hop, place, family, least, most, line, 0)
        if place != HOPPING:
            roles = self.scenes.roles_of_pile(line, place)
        else:
            roles = self.scenes.roles_of_hop(line, self.script.hops[hop].line)
        for role in roles if least <= 1 else ():
            for kin in self.scenes.roles_of_family(line, family, most > 0 == least):
                pattern = (role, kin, least, most)
                if self.witnesses.setdefault(pattern, line) not in (line, -1):
                    self.witnesses[pattern] = -1
                    self._adopt(pattern, line)
        return 0

    cdef int _adopt(self, pattern, int reached) except -1:
        cdef Trace trace = self.trace
        cdef int line, hop, place, family, least, most, count
        role, kin, least, most = pattern
        cases = []
        for line, moving, pile, family in self.scenes.cases(role, kin):
            hop, place = self.script.lines[moving].hop, HOPPING if pile is None else pile
            cases.append((line, hop, place, family))
            # Up to here the trace is a game that the rules have played.
            if line >= reached:
                continue
            if kin[0] == EACH:
                if self._overflow(hop, place, family, most) >= 0:
                    return 0
            else:
                count = trace.tally(place, hop, family)
                if not least <= count <= most:
                    return 0
        if self.rules + 1 == RULES:
            return 0
        self.rules += 1
        for line, hop, place, family in cases:
            if place != HOPPING and not self.script.hides(place):
                continue
            if kin[0] == EACH:
                self.caps.append((self.rules, line, hop, place, family, most))
            else:
                trace.demand(hop, place, family, least, most, line, self.rules)
        return 0

    cdef int _overflow(self, int hop, int pile, int partition, int most) except -2:
        # A family of the partition of which the pile holds too many, or -1.
        cdef list family_of = self.script.lexicon.partitions[partition]
        cdef int card
        counts = {}
        for card in range(self.trace.cards):
            if self.trace.holds(pile, hop, card):
                family = family_of[self.script.faces[card]]
                counts[family] = counts.get(family, 0) + 1
                if family >= 0 and counts[family] > most:
                    return family
        return -1

    cdef bint tighten(self) except -1:
        cdef int rule, line, hop, pile, partition, most, family, before = self.trace.demand_count
        for rule, line, hop, pile, partition, most in self.caps:
            if not self.trace.revoked[rule]:
                family = self._overflow(hop, pile, partition, most)
                if family >= 0:
                    self.trace.demand(hop, pile, family, 0, most, line, rule)
        return self.trace.demand_count > before
