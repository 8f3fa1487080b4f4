# cython: boundscheck=True, wraparound=True
"""A guess at the path of every card, and what is required of it.

A trace changes only by two cards trading paths between two hops at which they meet, so every card
always leaves a pile that it is in. Only a replay can tell whether the rules would play it so.
"""

cimport cython
from libc.string cimport memcpy, memset

from facedown.authoring.dealing.script cimport NO_CARD, SHUFFLING, Hop, Line, allocate, pick
from facedown.authoring.rules.run cimport LAID, MOVED, SHOWN, SHUFFLED
from facedown.engine.bits cimport highest, only

cdef enum:
    CERTAIN_WEIGHT = 2


cdef inline void add_to(uint64_t* hops, int hop) noexcept:
    hops[hop >> 6] |= only(hop & 63)


cdef inline bint compares(Trace trace, const Constraint* constraint, int card) noexcept:
    cdef int mover = trace.movers[constraint.hop]
    if constraint.place == PRECEDING:
        return trace.script.kinds[card] == trace.script.kinds[mover]
    return card == mover or card == trace.movers[constraint.hop + 1]


@cython.final
cdef class Trace:
    def __cinit__(self, Script script not None, seed=None):
        cdef int hop
        cdef Hop at
        cdef Rng rng
        self.script, self.blocks = script, []
        self.hops, self.cards = script.hop_count, script.card_count
        self.constraint_room = 4 * self.hops + 2 * script.length + 256
        self.movers = <Card*>allocate(self.blocks, (self.hops + 1) * sizeof(Card))
        self.piles = <uint16_t*>allocate(self.blocks, <size_t>2 * self.cards * (self.hops + 1))
        self.words = self.hops // 64 + 1
        self.hop_sets = <uint64_t*>allocate(self.blocks, <size_t>8 * (self.cards + 1) * self.words)
        self.free = <uint8_t*>allocate(self.blocks, self.hops + 1)
        self.named = <uint8_t*>allocate(self.blocks, self.hops + 1)
        self.weights = <int*>allocate(self.blocks, self.hops * sizeof(int))
        self.first_constraint = <int*>allocate(self.blocks, (self.hops + 1) * sizeof(int))
        self.revoked = <uint8_t*>allocate(self.blocks, PATTERNS)
        self.constraints = <Constraint*>allocate(
            self.blocks, self.constraint_room * sizeof(Constraint)
        )
        if seed is None:
            return
        rng = seed
        memset(self.first_constraint, -1, (self.hops + 1) * sizeof(int))
        self._deal(&rng)
        self.restore(self.movers)
        for hop in range(self.hops):
            self.weights[hop] = CERTAIN_WEIGHT
            # A card that is in the right pile is halfway to making its hop.
            at = script.hops[hop]
            if self.free[hop] and at.face >= 0 and at.source < SHUFFLING:
                if script.hides(at.source):
                    self.constrain(hop, at.source, at.face, 1, NO_CARD, -1, 0)

    cdef int _deal(self, Rng* rng) except -1:
        # Any trace will do, but a good guess at which hops come off the top saves replays.
        cdef Script script = self.script
        cdef const Line* line
        cdef int number, step, hop, place, laid = 0
        cdef bint free, whole
        cdef list pile
        piles, fresh = [], set()
        for number in range(script.length):
            line = &script.lines[number]
            if line.kind == LAID:
                piles.append(list(range(laid, laid + line.count)))
                laid += line.count
            if line.kind not in (SHUFFLED, MOVED, SHOWN):
                continue
            pile, hop = piles[line.first], line.hop + (line.kind == SHUFFLED)
            whole = line.count == len(pile) and (line.kind == SHOWN or line.first not in fresh)
            free = line.kind == SHUFFLED or not script.hides(line.first) or (
                line.count == 1 and script.seen[line.first] != 0
            )
            self.movers[line.hop] = NO_CARD
            left, moved = list(pile) if line.kind == SHOWN else pile, []
            for step in range(line.count):
                place = pick(rng, len(left)) if free else 0 if whole else len(left) - 1
                moved.append(left.pop(place))
                self.movers[hop + step], self.free[hop + step] = moved[step], free
            if line.kind == SHUFFLED:
                pile += moved
                fresh.add(line.first)
            elif line.kind == MOVED:
                piles[line.second] += moved
                fresh.discard(line.second)
        self.movers[self.hops] = NO_CARD
        return 0

    cdef Trace copy(self):
        cdef Trace other = Trace(self.script)
        for ours, theirs in zip(self.blocks, other.blocks):
            memcpy(<char*><bytearray>theirs, <char*><bytearray>ours, len(ours))
        other.constraint_count, other.relative = self.constraint_count, self.relative
        return other

    cdef bytes save(self):
        return (<char*>self.movers)[:self.hops * sizeof(Card)]

    cdef void restore(self, const Card* movers) noexcept:
        cdef const Hop* hops = self.script.hops
        cdef uint16_t* path
        cdef uint16_t pile
        cdef Constraint* constraint
        cdef int card, hop, index
        if movers != self.movers:
            memcpy(self.movers, movers, self.hops * sizeof(Card))
        memset(self.hop_sets, 0, <size_t>8 * self.cards * self.words)
        for card in range(self.cards):
            add_to(self.hop_set(card), self.hops)
            path, pile = self.path(card), self.script.homes[card]
            for hop in range(self.hops):
                path[hop] = pile
                if movers[hop] == card:
                    pile = hops[hop].target
                    add_to(self.hop_set(card), hop)
                elif movers[hop] == NO_CARD and pile == hops[hop].target:
                    pile = SHUFFLING
            path[self.hops] = pile
        for index in range(self.constraint_count):
            constraint = &self.constraints[index]
            constraint.count = self.tally(constraint.place, constraint.hop, constraint.family)

    cdef int meeting_before(self, int a, int b, int hop) noexcept:
        cdef uint64_t made
        while hop >= 0:
            made = (self.hop_set(a)[hop >> 6] | self.hop_set(b)[hop >> 6]) << 63 - (hop & 63)
            hop -= 63 - highest(made) if made else hop & 63
            if made and self.meet(a, b, hop):
                break
            hop -= 1
        return hop

    cdef int meeting_after(self, int a, int b, int hop) noexcept:
        while hop < self.hops:
            hop = self.next_hop(a, b, b, hop + 1)
            if self.meet(a, b, hop):
                break
        return min(hop, self.hops)

    cdef int swap(self, int a, int b, int start, int end) noexcept:
        cdef Script script = self.script
        cdef uint16_t* ours = self.path(a)
        cdef uint16_t* theirs = self.path(b)
        cdef Card* movers = self.movers
        cdef Constraint* constraint
        cdef int change = 0, hop, index, gain
        # Past the last hop lies where the cards end up.
        cdef int stop = end + (end == self.hops)
        hop = start - 1
        while hop + 1 < stop:
            hop = self.next_hop(a, b, self.cards, hop + 1)
            if hop >= stop:
                break
            index = self.first_constraint[hop]
            while index >= 0:
                constraint = &self.constraints[index]
                index = constraint.next
                gain = self.holds(constraint.place, hop, a) - self.holds(constraint.place, hop, b)
                if gain:
                    gain *= script.is_in(constraint.family, b) - script.is_in(constraint.family, a)
                    change -= constraint.weight * shortfall(constraint)
                    constraint.count += gain
                    change += constraint.weight * shortfall(constraint)
            if movers[hop] == a or movers[hop] == b:
                gain = self.misleads(hop)
                movers[hop] ^= a ^ b
                self.hop_set(a)[hop >> 6] ^= only(hop & 63)
                self.hop_set(b)[hop >> 6] ^= only(hop & 63)
                change += self.weights[hop] * (self.misleads(hop) - gain)
        for hop in range(start, stop):
            ours[hop], theirs[hop] = theirs[hop], ours[hop]
        for index in range(self.constraint_count if self.relative else 0):
            constraint = &self.constraints[index]
            if constraint.place >= OVERTAKING and constraint.hop + 1 >= start and (
                compares(self, constraint, a) or compares(self, constraint, b)
            ):
                change -= constraint.weight * constraint.count
                constraint.count = self.tally(constraint.place, constraint.hop, 0)
                change += constraint.weight * constraint.count
        return change

    cdef int arrival(self, int card, int hop) noexcept:
        # The hop by which the card came to be where it is before this one, or -1.
        hop -= 1
        while hop >= 0 and (
            self.movers[hop] != card or self.script.lines[self.script.hops[hop].line].kind == SHOWN
        ):
            hop -= 1
        return hop

    cdef bint blocks_hop(self, int place, int hop, int card) noexcept:
        cdef Script script = self.script
        cdef int mover = self.movers[hop]
        if place == OVERTAKING:
            return card == self.movers[hop + 1] and self.tally(place, hop, 0)
        return (
            card != mover and script.kinds[card] == script.kinds[mover]
            and self.path(card)[hop] == script.hops[hop].source
            and self.arrival(card, hop) < self.arrival(mover, hop)
        )

    cdef int tally(self, int place, int hop, int family) noexcept:
        cdef int count = 0, card
        if place > OVERTAKING:
            for card in range(self.cards):
                count += self.blocks_hop(place, hop, card)
            return count
        if place == OVERTAKING:
            return self.arrival(self.movers[hop], hop) > self.arrival(self.movers[hop + 1], hop)
        for card in range(self.cards):
            if self.script.is_in(family, card):
                count += self.holds(place, hop, card)
        return count

    cdef void constrain(
        self, int hop, int place, int family, int least, int most, int line, int pattern
    ) noexcept:
        cdef int index = self.first_constraint[hop]
        cdef Constraint* known
        while index >= 0:
            known = &self.constraints[index]
            if known.place == place and known.family == family and known.line == line:
                if not pattern:
                    known.least, known.most, known.pattern = least, most, 0
                if not pattern or known.least == least and known.most == most:
                    return
            index = known.next
        if self.constraint_count < self.constraint_room:
            self.constraints[self.constraint_count] = Constraint(
                hop, place, family, least, most, self.tally(place, hop, family),
                CERTAIN_WEIGHT if line < 0 else 1, line, pattern, self.first_constraint[hop],
            )
            self.first_constraint[hop] = self.constraint_count
            add_to(self.hop_set(self.cards), hop)
            self.constraint_count += 1
            self.relative += place >= OVERTAKING

    cdef void _drop_marked(self) noexcept:
        # A weight of 0 is the mark.
        cdef int kept = 0, index
        cdef Constraint constraint
        memset(self.first_constraint, -1, (self.hops + 1) * sizeof(int))
        self.relative = 0
        for index in range(self.constraint_count):
            constraint = self.constraints[index]
            if constraint.weight and not (constraint.pattern and self.revoked[constraint.pattern]):
                constraint.next = self.first_constraint[constraint.hop]
                self.first_constraint[constraint.hop] = kept
                self.constraints[kept] = constraint
                self.relative += constraint.place >= OVERTAKING
                kept += 1
        self.constraint_count = kept

    cdef bint foresaw(self, int line) noexcept:
        cdef const Line* lines = self.script.lines
        cdef Constraint* constraint
        cdef int index, hop, last = line
        cdef bint found = False
        # The rules may look at all the cards that they are about to move.
        while lines[last].kind == lines[last + 1].kind == MOVED and (
            lines[last].first == lines[last + 1].first
        ):
            last += 1
        for hop in range(lines[last + 1].hop):
            found |= self.misleads(hop)
        for index in range(self.constraint_count):
            constraint = &self.constraints[index]
            if shortfall(constraint) and (
                constraint.line == line or constraint.line < 0 and constraint.hop < self.hops
                and self.script.hops[constraint.hop].line <= line
            ):
                constraint.weight, found = min(2 * constraint.weight + 2, 1 << 16), True
        return found

    cdef void drop_unmet(self, int line, int reached) noexcept:
        cdef bint found = False
        cdef int index, explained
        for index in range(self.constraint_count):
            explained = self.constraints[index].line
            if 0 <= explained < reached and shortfall(&self.constraints[index]) and (
                explained < line or self.script.lines[explained].kind == MOVED
            ):
                self.constraints[index].weight, found = 0, True
                self.revoked[self.constraints[index].pattern] = True
        if found:
            self._drop_marked()
