# cython: boundscheck=True, wraparound=True
"""Finds out why a replay left the log, as demands that keep later traces from the same slip.

The rules are never read, only run. An idea comes from what they last looked at and from what the
nearby events mention, and is put to them in a probe. A demand that is wrong all the same is dropped
as soon as a replay gets past its line without it.
"""

cimport cython

from facedown.engine.rng cimport draw
from facedown.authoring.dealing.probes cimport Probes
from facedown.authoring.dealing.script cimport NO_CARD, SHUFFLING, Hop, Line, pick
from facedown.authoring.rules.table cimport ANNOUNCED, ANSWERED, ASKED, MOVED, SHOWN
from facedown.authoring.dealing.trace cimport HOPPING

cdef enum:
    LINES_BACK = 12
    SUSPECTS = 3
    IDEAS = 6
    # A kind of idea that was borne out so often, and always, needs no more probes.
    PROVEN = 3
    LARGEST_PINNED = 12

# How much a line counts for, by how many lines before the slip it came.
cdef double FADING = 0.7


cdef inline int surely_held(Script script, int pile, int hop, int family) noexcept:
    # How many of a family the seat saw leave a pile, from this hop until another card came to it.
    cdef int count = 0
    cdef const Hop* at
    for hop in range(hop, script.hop_count):
        at = &script.hops[hop]
        if at.target == pile and at.source not in (pile, NO_CARD, SHUFFLING):
            break
        if at.source == pile != at.target and at.face >= 0:
            count += script.members[family * script.face_count + at.face]
    return count


cdef inline int copies(Script script, int family) noexcept:
    cdef int card, count = 0
    for card in range(script.card_count):
        count += script.is_in(family, card)
    return count


@cython.final
cdef class Sleuth:
    def __cinit__(self, Trace trace not None, Rng seed):
        self.trace, self.script, self.rng = trace, trace.script, seed
        self.credits, self.mentions, self.puzzles, self.doubted = {}, {}, {}, set()
        self.analogies, self.pinned = Analogies(trace), {(ANNOUNCED, ANNOUNCED)}
        self.guesses, self.picks = {}, Picks(trace)

    cdef Sleuth copy(self, Trace trace, Rng seed):
        cdef Sleuth other = Sleuth(trace, seed)
        other.credits, other.pinned = dict(self.credits), set(self.pinned)
        other.mentions, other.guesses = self.mentions, dict(self.guesses)
        other.picks.ordered = set(self.picks.ordered)
        other.analogies = self.analogies.copy(trace)
        return other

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
            strength = FADING ** (line - near) if near <= line else 0.1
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

    cdef list suspects(self, Slip slip):
        # The hidden piles with their weights, first those just read or dealt to.
        cdef Script script = self.script
        cdef int near, since = slip.line - (slip.kind == ANSWERED), pile, read_at
        cdef bint asking = slip.kind in (ASKED, ANSWERED)
        cdef double weight
        dealt, found = {}, []
        for near in range(max(slip.line - LINES_BACK, 0), slip.line):
            if script.lines[near].kind == MOVED:
                dealt[script.lines[near].second] = 0.5 / (slip.line - near) ** 2
        for pile, read_at in enumerate(slip.reads):
            if script.hides(pile):
                weight = 0 if read_at < 0 else max(since - read_at + 1, 1) ** -2.0
                weight *= 0.3 if asking and not script.seen[pile] >> slip.first & 1 else 1
                found.append((max(weight, dealt.get(pile, 0), 0.003), pile))
        found.sort(reverse=True)
        return found

    cdef list held(self, int pile, int hop):
        cdef int card
        return [card for card in range(self.trace.cards) if self.trace.path(card)[hop] == pile]

    cdef bint learn_hops(self, Replay replay) except -1:
        cdef int known = self.trace.demand_count
        cdef bint fixed = False
        cdef Script script = self.script
        cdef int hop, planned, card, line, family, guess
        cdef const Hop* at
        for hop, planned, card in replay.surprises:
            at = &script.hops[hop]
            line = at.line
            if not script.hides(at.source) or at.face >= 0 and at.face != script.faces[planned]:
                continue
            if script.seen[at.source] and any([
                hop in script.sequels[secret] for secret in replay.offers if secret < line
            ]):
                continue
            shared = [
                (clue[0], family) for family, clue in self.mentioned(line).items()
                if clue[1][1] >= 0 and script.is_in(family, card)
            ]
            family = max(shared)[1] if shared else -1
            guess = self.guesses.get(hop, family)
            if guess < 0 or not script.is_in(guess, card):
                family = self.guesses[hop] = -1
            if at.face < 0 and family >= 0 and not script.is_in(family, planned):
                self.guesses[hop] = family
                self.analogies.demand(hop, HOPPING, family, 1, 1, line)
            else:
                fixed |= self.picks.learn(hop, planned)
        return fixed or self.trace.demand_count > known

    cdef bint _blame_offer(self, Slip slip, int pile) except -1:
        # A seat was offered cards where the log has it do something else, so it did not hold them.
        cdef int line = slip.line, hop = self.script.lines[line].hop
        lexicon = self.script.lexicon
        held = {self.script.faces[card] for card in self.held(pile, hop)}
        if slip.kind == ANSWERED and self.script.texts[line] is not None:
            if not held.issuperset(lexicon.cards_in(self.script.texts[line])[1]):
                return False
        blamed = held & {face for move in slip.text for face in lexicon.cards_in(move)[1]}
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
                or kin in mentions and line not in self.doubted
                and innocent.isdisjoint(lexicon.families[kin])
            ])[2]
            self.trace.demand(hop, pile, family, 0, 0, line, 0)
            blamed.difference_update(lexicon.families[family])
        return found

    cdef list _ideas(self, Slip slip):
        # That a pile held more of a family, or fewer, the likeliest first.
        cdef Script script = self.script
        cdef const Line* line = &script.lines[slip.line]
        cdef int pile, family, count, spare, more, held, tried
        cdef double weight, strength, odds
        cdef bint gave, owes
        # Cython's inference of their types would never settle.
        cdef list clues, strongest, ideas
        cdef object kind, where
        mentions, lexicon, ideas = self.mentioned(slip.line), script.lexicon, []
        strongest = sorted([(clue[0], kin) for kin, clue in mentions.items()], reverse=True)[:IDEAS]
        for weight, pile in self.suspects(slip)[:SUSPECTS]:
            clues = strongest
            gave = slip.kind in (MOVED, SHOWN) and slip.first == pile and len(slip.cards) == 1
            owes = line.kind in (MOVED, SHOWN) and line.first == pile
            if gave:
                weight, clues = 2, [
                    (mentions.get(kin, (0,))[0] + 0.3 / len(lexicon.families[kin]), kin)
                    for kin in lexicon.families_of[script.faces[slip.cards[0]]][1:]
                ] + [(0.01, script.faces[slip.cards[0]])]
            if owes and script.hops[line.hop].face >= 0:
                clues = clues + [(1.0, script.hops[line.hop].face)]
            for strength, family in clues:
                count = self.trace.tally(pile, line.hop, family)
                where = mentions[family][1] if family in mentions else len(lexicon.families[family])
                spare = count - surely_held(script, pile, line.hop, family)
                for more in range(spare <= 0, 2 - gave):
                    kind = (slip.kind, line.kind, gave, owes, weight >= 1, where, more, count == 0)
                    held, tried = self.credits.get(kind, (0, 0))
                    odds = weight * strength * (0.3 if more and count else 1) * (1 + 3 * owes)
                    ideas.append((odds * (1 + 8 * held) / (1 + tried), pile, family, more, kind))
        ideas.sort(key=_likelihood, reverse=True)
        return ideas[:IDEAS]

    cdef bint explain(self, Slip slip, dict answers) except -1:
        cdef int line = slip.line, pile
        if slip.kind in (ASKED, ANSWERED):
            for _, pile in self.suspects(slip)[:SUSPECTS]:
                if self.script.seen[pile] >> slip.first & 1 and self._blame_offer(slip, pile):
                    return True
        if pick(&self.rng, 1 + min(self.puzzles.get(line, 0) ** 3, 200)):
            return False
        kinds = (slip.kind, self.script.lines[line].kind)
        if kinds in self.pinned and self._pin(slip, answers) or self._count(slip, answers):
            return True
        worded = ANNOUNCED in kinds or ANSWERED in kinds
        if worded and kinds not in self.pinned and self._pin(slip, answers):
            self.pinned.add(kinds)
            return True
        self.puzzles[line] = self.puzzles.get(line, 0) + 1
        return False

    cdef bint _count(self, Slip slip, dict answers) except -1:
        # Finds a family of which a pile must hold more or fewer, or that its new card decides.
        cdef int line = slip.line, hop = self.script.lines[line].hop, pile, family, count, most
        cdef int newest, arrival, held, tried
        cdef Probes probes
        for _, pile, family, more, kind in self._ideas(slip):
            probes = Probes(self.trace, answers, slip, pile, family, line, draw(&self.rng))
            cards = self.held(pile, hop)
            count = self.trace.tally(pile, hop, family)
            arrivals = sorted([
                (self.trace.arrival(card, hop), card) for card in cards
                if self.script.is_in(family, card) != more
            ])
            if not arrivals:
                continue
            cards = [card for _, card in arrivals]
            arrival, newest = arrivals[-1]
            is_new = arrival >= 0 and line - self.script.hops[arrival].line <= 2 and (
                self.script.hops[arrival].face < 0
            )
            changed = cards
            if more:
                changed = [newest if is_new else cards[pick(&self.rng, len(cards))]]
            held, tried = self.credits.get(kind, (0, 0))
            helps = PROVEN <= held == tried and line not in self.doubted or probes.helps(changed)
            self.credits[kind] = (held + helps, tried + 1)
            if helps:
                others = len(cards) > 1 and (is_new or not more) and probes.helps(cards[:1])
                if is_new and not others and (more or count == 1 or probes.helps([newest])):
                    self.analogies.demand(arrival, HOPPING, family, more, more, line)
                elif more and count == copies(self.script, family):
                    helps = False
                else:
                    most = NO_CARD if more else (count - 1) * others
                    most = max(most, surely_held(self.script, pile, hop, family))
                    self.analogies.demand(hop, pile, family, (count + 1) * more, most, line)
            self.effort += probes.effort
            if helps:
                return True
        return False

    cdef bint _pin(self, Slip slip, dict answers) except -1:
        # Finds which cards of a pile are in a family that was just named, as after a hint.
        cdef Script script = self.script
        cdef int line = slip.line, hop = script.lines[line].hop, last = line, pile, family, arrival
        cdef Probes probes
        # First those of the answer, since an announcement may hold other numbers.
        named = [
            (clue[1][0] != ANSWERED, -clue[0], kin) for kin, clue in self.mentioned(line).items()
            if clue[1][1] >= 0 and clue[0] >= FADING ** 4
        ]
        suspects = self.suspects(slip)
        if not named or not suspects or suspects[0][0] < 0.1:
            return False
        pile = suspects[0][1]
        cards = self.held(pile, hop)
        while last + 1 < script.length and script.lines[last].kind == ANNOUNCED:
            last += 1
        for _, _, family in sorted(named)[:4 * (len(cards) <= LARGEST_PINNED)]:
            probes = Probes(self.trace, answers, slip, pile, family, last, draw(&self.rng))
            flipped = probes.mend(cards)
            if flipped is not None:
                inside = [card for card in cards if script.is_in(family, card) != (card in flipped)]
                outside = [card for card in cards if card not in inside]
                if inside and outside and probes.helps(flipped ^ {inside[0], outside[-1]}):
                    # It is only their number that tells.
                    least = 0 if probes.helps(flipped ^ {inside[0]}) else len(inside)
                    most = NO_CARD if probes.helps(flipped ^ {outside[0]}) else len(inside)
                    self.trace.demand(hop, pile, family, least, most, line, 0)
                    cards = []
                for card in cards:
                    arrival = self.trace.arrival(card, hop)
                    if arrival >= 0 and (card in flipped or not probes.helps(flipped | {card})):
                        self.trace.demand(
                            arrival, HOPPING, family, card in inside, card in inside, line, 0
                        )
            self.effort += probes.effort
            if flipped is not None:
                return True
        return False


def _likelihood(idea):
    return idea[0]
