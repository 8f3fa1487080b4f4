# cython: boundscheck=True, wraparound=True
"""A guess at the path of every card, and what is demanded of it.

A trace changes only by two cards trading paths between two hops at which they meet, so every card
always leaves a pile that it is in. Only a replay can tell whether the rules would play it so.
"""

cimport cython
from libc.string cimport memcpy, memset

from facedown.authoring.dealing.script cimport NO_CARD, SHUFFLING, Hop, Line, allocate, pick
from facedown.authoring.rules.table cimport LAID, MOVED, SHOWN, SHUFFLED

cdef enum:
    CERTAIN_WEIGHT = 2


cdef inline bint compares(Trace trace, const Demand* demand, int card) noexcept:
    cdef int mover = trace.movers[demand.hop]
    if demand.place == PRECEDING:
        return trace.script.kinds[card] == trace.script.kinds[mover]
    return demand.place == OUTRANKING or card == mover or card == trace.movers[demand.hop + 1]


@cython.final
cdef class Trace:
    def __cinit__(self, Script script not None, seed=None):
        cdef int hop
        cdef Hop at
        cdef Rng rng
        self.script, self.blocks, self.rankings = script, [], {}
        self.hops, self.cards = script.hop_count, script.card_count
        self.demand_room = 4 * self.hops + 2 * script.length + 256
        self.movers = <Card*>allocate(self.blocks, (self.hops + 1) * sizeof(Card))
        self.piles = <uint16_t*>allocate(self.blocks, <size_t>2 * self.cards * (self.hops + 1))
        self.free = <uint8_t*>allocate(self.blocks, self.hops + 1)
        self.named = <uint8_t*>allocate(self.blocks, self.hops + 1)
        self.weights = <int*>allocate(self.blocks, self.hops * sizeof(int))
        self.first_demand = <int*>allocate(self.blocks, (self.hops + 1) * sizeof(int))
        self.revoked = <uint8_t*>allocate(self.blocks, RULES)
        self.demands = <Demand*>allocate(self.blocks, self.demand_room * sizeof(Demand))
        if seed is None:
            return
        rng = seed
        memset(self.first_demand, -1, (self.hops + 1) * sizeof(int))
        self._deal(&rng)
        self.restore(self.movers)
        for hop in range(self.hops):
            self.weights[hop] = CERTAIN_WEIGHT
            # A card that is in the right pile is halfway to making its hop.
            at = script.hops[hop]
            if self.free[hop] and at.face >= 0 and at.source < SHUFFLING:
                if script.hides(at.source):
                    self.demand(hop, at.source, at.face, 1, NO_CARD, -1, 0)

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
        other.demand_count, other.relative = self.demand_count, self.relative
        other.rankings = {hop: bytearray(ranking) for hop, ranking in self.rankings.items()}
        return other

    cdef bytes save(self):
        return (<char*>self.movers)[:self.hops * sizeof(Card)]

    cdef void restore(self, const Card* movers) noexcept:
        cdef const Hop* hops = self.script.hops
        cdef uint16_t* path
        cdef uint16_t pile
        cdef int card, hop, index
        if movers != self.movers:
            memcpy(self.movers, movers, self.hops * sizeof(Card))
        for card in range(self.cards):
            path, pile = self.path(card), self.script.homes[card]
            for hop in range(self.hops):
                path[hop] = pile
                if movers[hop] == card:
                    pile = hops[hop].target
                elif movers[hop] == NO_CARD and pile == hops[hop].target:
                    pile = SHUFFLING
            path[self.hops] = pile
        for index in range(self.demand_count):
            self.demands[index].count = self.tally(
                self.demands[index].place, self.demands[index].hop, self.demands[index].family
            )

    cdef int meeting_before(self, int a, int b, int hop) noexcept:
        while hop >= 0 and not self.meet(a, b, hop):
            hop -= 1
        return hop

    cdef int meeting_after(self, int a, int b, int hop) noexcept:
        hop += 1
        while hop < self.hops and not self.meet(a, b, hop):
            hop += 1
        return min(hop, self.hops)

    cdef int swap(self, int a, int b, int start, int end) noexcept:
        cdef Script script = self.script
        cdef uint16_t* ours = self.path(a)
        cdef uint16_t* theirs = self.path(b)
        cdef Card* movers = self.movers
        cdef const int* first_demand = self.first_demand
        cdef Demand* demand
        cdef int change = 0, hop, index, gain
        # Past the last hop lies where the cards end up.
        cdef int stop = end + (end == self.hops)
        for hop in range(start, stop):
            if (first_demand[hop] < 0) & (movers[hop] != a) & (movers[hop] != b):
                continue
            index = first_demand[hop]
            while index >= 0:
                demand = &self.demands[index]
                index = demand.next
                gain = self.holds(demand.place, hop, a) - self.holds(demand.place, hop, b)
                if gain:
                    gain *= script.is_in(demand.family, b) - script.is_in(demand.family, a)
                    change -= demand.weight * shortfall(demand)
                    demand.count += gain
                    change += demand.weight * shortfall(demand)
            if movers[hop] == a or movers[hop] == b:
                gain = self.misleads(hop)
                movers[hop] ^= a ^ b
                change += self.weights[hop] * (self.misleads(hop) - gain)
        for hop in range(start, stop):
            ours[hop], theirs[hop] = theirs[hop], ours[hop]
        for index in range(self.demand_count if self.relative else 0):
            demand = &self.demands[index]
            if demand.place >= OVERTAKING and demand.hop + 1 >= start and (
                compares(self, demand, a) or compares(self, demand, b)
            ):
                change -= demand.weight * demand.count
                demand.count = self.tally(demand.place, demand.hop, 0)
                change += demand.weight * demand.count
        return change

    cdef int arrival(self, int card, int hop) noexcept:
        # The hop by which the card came to be where it is before this one, or -1.
        hop -= 1
        while hop >= 0 and (
            self.movers[hop] != card or self.script.lines[self.script.hops[hop].line].kind == SHOWN
        ):
            hop -= 1
        return hop

    cdef int rank(self, int hop) except -1:
        cdef int faces = self.script.face_count, picked = self.script.faces[self.movers[hop]]
        cdef int card, face, other, index = self.first_demand[hop]
        cdef bytearray before = self.rankings.setdefault(hop, bytearray(faces * faces))
        for card in range(self.cards):
            if self.path(card)[hop] == self.script.hops[hop].source:
                face = self.script.faces[card]
                before[picked * faces + face] = True
                for other in range(faces):
                    before[picked * faces + other] |= before[face * faces + other]
        for face in range(faces):
            for other in range(faces if before[face * faces + picked] else 0):
                before[face * faces + other] |= before[picked * faces + other]
        while index >= 0:
            if self.demands[index].place == OUTRANKING:
                self.demands[index].count = 0
            index = self.demands[index].next
        self.demand(hop, OUTRANKING, 0, 0, 0, self.script.hops[hop].line, 0)
        return 0

    cdef bint blocks_hop(self, int place, int hop, int card) noexcept:
        cdef Script script = self.script
        cdef int mover = self.movers[hop], faces = script.face_count
        if place == OVERTAKING:
            return card == self.movers[hop + 1] and self.tally(place, hop, 0)
        if place == PRECEDING and script.kinds[card] != script.kinds[mover]:
            return False
        if card == mover or self.path(card)[hop] != script.hops[hop].source:
            return False
        if place == PRECEDING:
            return self.arrival(card, hop) < self.arrival(mover, hop)
        cdef bytearray before = self.rankings[hop]
        cdef int a = script.faces[card], b = script.faces[mover]
        return before[a * faces + b] and not before[b * faces + a]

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

    cdef void demand(
        self, int hop, int place, int family, int least, int most, int line, int rule
    ) noexcept:
        cdef int index = self.first_demand[hop]
        cdef Demand* known
        while index >= 0:
            known = &self.demands[index]
            if known.place == place and known.family == family and known.line == line:
                if not rule:
                    known.least, known.most, known.rule = least, most, 0
                if not rule or known.least == least and known.most == most:
                    return
            index = known.next
        if self.demand_count < self.demand_room:
            self.demands[self.demand_count] = Demand(
                hop, place, family, least, most, self.tally(place, hop, family),
                CERTAIN_WEIGHT if line < 0 else 1, line, rule, self.first_demand[hop],
            )
            self.first_demand[hop] = self.demand_count
            self.demand_count += 1
            self.relative += place >= OVERTAKING

    cdef void drop_marked(self) noexcept:
        # A weight of 0 is the mark.
        cdef int kept = 0, index
        cdef Demand demand
        memset(self.first_demand, -1, (self.hops + 1) * sizeof(int))
        self.relative = 0
        for index in range(self.demand_count):
            demand = self.demands[index]
            if demand.weight and not (demand.rule and self.revoked[demand.rule]):
                demand.next, self.first_demand[demand.hop] = self.first_demand[demand.hop], kept
                self.demands[kept] = demand
                self.relative += demand.place >= OVERTAKING
                kept += 1
        self.demand_count = kept

    cdef void drop_unmet(self, int line, int reached) noexcept:
        cdef bint found = False
        cdef int index, explained
        for index in range(self.demand_count):
            explained = self.demands[index].line
            if 0 <= explained < reached and shortfall(&self.demands[index]) and (
                explained < line or self.script.lines[explained].kind == MOVED
            ):
                self.demands[index].weight, found = 0, True
                self.revoked[self.demands[index].rule] = True
        if found:
            self.drop_marked()
