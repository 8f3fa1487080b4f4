# cython: boundscheck=True, wraparound=True
"""Guesses why a replay left the log, as demands that keep later traces from the same fault.

The rules are never read, only run. So a guess goes by what the rules last looked at and by what the
nearby events mention, and is dropped as soon as a replay gets past its line without it.
"""

cimport cython

from facedown.games.own.script cimport NO_CARD, Hop, Line
from facedown.games.own.table cimport ANNOUNCED, ANSWERED, ASKED, MOVED, SHOWN, Pile
from facedown.games.own.trace cimport HOPPING, OVERTAKING, Demand
from facedown.engine.rng cimport draw_fraction

cdef enum:
    LINES_BACK = 14
    SUSPECTS = 3

# How much a line counts for, by how many lines before the failure it came.
cdef double FADING = 0.8
# Against the guesses: the weight of trying another deal or another secret at random.
cdef double BLIND = 0.02


cdef inline bint in_one_run(Script script, int hop) noexcept:
    # Whether this hop and the next are single moves in a row, between the same two piles.
    cdef const Hop* hops = script.hops + hop
    return (
        hop + 1 < script.hop_count and hops[1].line == hops[0].line + 1
        and hops[0].source == hops[1].source and hops[0].target == hops[1].target
        and script.lines[hops[0].line].count == script.lines[hops[1].line].count == 1
    )


@cython.final
cdef class Sleuth:
    def __cinit__(self, Trace trace not None, Rng seed):
        self.trace, self.script, self.rng = trace, trace.script, seed
        self.credits, self.mentions, self.guessed = {}, {}, []

    cdef dict mentioned(self, int line):
        # For each family that the lines around this one mention: how strongly, and where.
        cdef const Line* at
        cdef int near, hop
        cdef double strength
        if line in self.mentions:
            return self.mentions[line]
        lexicon, found = self.script.lexicon, {}
        for near in range(max(line - LINES_BACK, 0), min(line + 3, self.script.length)):
            at, text = &self.script.lines[near], self.script.texts[near]
            strength = FADING ** (line - near) if near <= line else 0.2
            clues = []
            if at.kind in (ANSWERED, ANNOUNCED) and text is not None:
                for family, place in lexicon.families_in(text):
                    clues.append((family, strength, place))
                    if place < 0:
                        clues += [(kin, 0.3 * strength, -2) for kin in lexicon.families_of[family]]
            elif at.kind in (MOVED, SHOWN) and at.count <= 4 and self.script.hops[at.hop].face >= 0:
                for hop in range(at.hop, at.hop + at.count):
                    kins = lexicon.families_of[self.script.hops[hop].face]
                    clues += [(kin, 0.3 * strength, -2) for kin in kins]
            for family, strength, place in clues:
                if family not in found or strength > found[family][0]:
                    found[family] = (strength, (at.kind, place, len(lexicon.families[family])))
        self.mentions[line] = found
        return found

    cdef list suspects(self, Replay replay):
        # The hidden piles with their weights, first those just read or dealt to.
        cdef int line = replay.events, near, since = line - (replay.got.kind == ANSWERED)
        cdef Pile pile
        dealt = {}
        for near in range(max(line - LINES_BACK, 0), line):
            if self.script.lines[near].kind == MOVED:
                dealt[self.script.lines[near].second] = 0.3 / (line - near) ** 2
        found = []
        for pile in replay.piles:
            if self.script.hides(pile.number) and (pile.size or pile.read_at == line):
                weight = 0.003 if pile.read_at < 0 else max(since - pile.read_at + 1, 1) ** -2.0
                found.append((max(weight, dealt.get(pile.number, 0), 0.003), pile.number))
        found.sort(reverse=True)
        return found

    cdef set _held(self, int pile, int hop):
        cdef int card
        return {
            self.script.faces[card] for card in range(self.trace.cards)
            if self.trace.path(card)[hop] == pile
        }

    cdef int _demand(self, int line, int place, int family, int least, int most) except -1:
        cdef int hop = self.script.lines[line].hop
        self.trace.demand(hop, place, family, least, most, line)
        self.guessed.append((hop, place, family))
        return 0

    cdef int learn_hops(self, Replay replay) except -1:
        cdef Script script = self.script
        cdef int hop, planned, card, line, other
        cdef const Hop* at
        for hop, planned, card in replay.surprises:
            at = &script.hops[hop]
            line = at.line
            if not script.hides(at.source) or at.face >= 0 and at.face != script.faces[planned]:
                continue
            if any([hop in script.sequels[secret] for secret in replay.offers if secret < line]):
                continue
            shared = [
                (clue[0], family) for family, clue in self.mentioned(line).items()
                if clue[1][1] >= 0 and script.is_in(family, card)
            ]
            family = max(shared)[1] if shared else -1
            if at.face < 0 and family >= 0 and not script.is_in(family, planned):
                self._demand(line, HOPPING, family, 1, 1)
            elif not in_one_run(script, hop):
                # The rules prefer one card to the other, or take them by their place.
                if self.trace.free[hop]:
                    self.trace.free[hop] = False
                elif at.face >= 0:
                    self._demand(line, at.source, script.faces[card], 0, 0)
            else:
                # Rules that move all the cards of a kind take them as they lie, every time.
                for other in (hop,) if self.knows_order else range(script.hop_count):
                    if in_one_run(script, other) and script.hides(script.hops[other].source):
                        self.trace.demand(other, OVERTAKING, 0, 0, 0, script.hops[other].line)
                self.knows_order = True
        return 0

    cdef bint _blame_offer(self, Replay replay, int pile) except -1:
        # A seat was offered cards where the log has it do something else, so it did not hold them.
        cdef int line = replay.events
        lexicon = self.script.lexicon
        held = self._held(pile, self.script.lines[line].hop)
        if replay.got.kind == ANSWERED and self.script.texts[line] is not None:
            if not held.issuperset(lexicon.cards_in(self.script.texts[line])[1]):
                return False
        blamed = held & {face for move in replay.got_text for face in lexicon.cards_in(move)[1]}
        innocent, mentions = held - blamed, self.mentioned(line)
        found = bool(blamed)
        while blamed:
            family = max([
                (
                    len(blamed.intersection(lexicon.families[kin])),
                    mentions[kin][0] * len(lexicon.families[kin]) if kin in mentions else 0,
                    kin,
                )
                for kin in lexicon.families_of[min(blamed)]
                if len(lexicon.families[kin]) == 1
                or kin in mentions and innocent.isdisjoint(lexicon.families[kin])
            ])[2]
            self._demand(line, pile, family, 0, 0)
            blamed.difference_update(lexicon.families[family])
        return found

    cdef bint guess(self, Replay replay) except -1:
        cdef Script script = self.script
        cdef int line = replay.events, hop = script.lines[line].hop
        cdef int got = replay.got.kind
        cdef double weight, strength, total
        self.guessed, self.hunch = [], None
        suspects = self.suspects(replay)[:SUSPECTS]
        if got in (ASKED, ANSWERED) and self.credits.get("offer", 1) > draw_fraction(&self.rng):
            for _, pile in suspects:
                if script.seen[pile] >> replay.got.first & 1 and self._blame_offer(replay, pile):
                    self.hunch = "offer"
                    return True
        symptom, mentions = (got, script.lines[line].kind), self.mentioned(line)
        ideas = [(BLIND * self.credits.get(symptom, 1), symptom, -1, 0, 0, 0)]
        for weight, pile in suspects:
            clues = mentions
            if got in (MOVED, SHOWN) and replay.got.first == pile and len(replay.got_cards) == 1:
                weight, clues = 1, {}
                for kin in script.lexicon.families_of[script.faces[replay.got_cards[0]]]:
                    size = len(script.lexicon.families[kin])
                    strength, where = mentions.get(kin, (0, None))
                    clues[kin] = (strength + 0.2, (where, size))
            role = (weight >= 1, symptom[1] == MOVED and script.lines[line].first == pile)
            for family, (strength, where) in clues.items():
                count = self.trace.tally(pile, hop, family)
                for more in range(count == 0, 1 + (clues is mentions)):
                    kind = (symptom, role, where, more, count == 0)
                    strength = weight * clues[family][0] ** 2 * self.credits.get(kind, 1)
                    strength *= 0.3 if more and count else 1
                    ideas.append((strength, kind, pile, family, count, more))
        total = draw_fraction(&self.rng) * sum([idea[0] for idea in ideas])
        for idea in ideas:
            total -= idea[0]
            if total < 0:
                break
        _, self.hunch, pile, family, count, more = idea
        if pile >= 0:
            self._demand(line, pile, family, (count + 1) * more, NO_CARD if more else count - 1)
        return pile >= 0

    cdef int judge(self, bint helped) except -1:
        if self.hunch is not None:
            credit = self.credits.get(self.hunch, 1)
            self.credits[self.hunch] = min(credit * 3, 100) if helped else max(credit * 0.5, 0.01)
            if not helped and self.hunch != "offer":
                self.retract()
        self.hunch = None
        return 0

    cdef int retract(self) except -1:
        cdef Demand* demand
        cdef int index
        for hop, place, family in self.guessed:
            index = self.trace.first_demand[hop]
            while index >= 0:
                demand = &self.trace.demands[index]
                index = demand.next
                if demand.place == place and demand.family == family and demand.line >= 0:
                    demand.weight = 0
        if self.guessed:
            self.trace.drop_marked()
        self.guessed = []
        return 0
