# cython: boundscheck=True, wraparound=True
"""Finds out why a replay left the log, as constraints that keep later traces from doing so.

The rules are never read, only run. A hypothesis comes from what they last looked at and from what
the nearby events mention, and is put to them in a probe. A constraint that is wrong all the same is
dropped as soon as a replay gets past its line without it.
"""

cimport cython

from facedown.engine.rng cimport draw
from facedown.authoring.dealing.probes cimport Probes
from facedown.authoring.dealing.script cimport NO_CARD, SHUFFLING, Hop, Line, pick
from facedown.authoring.rules.run cimport ANNOUNCED, ANSWERED, ASKED, MOVED, SHOWN
from facedown.authoring.dealing.trace cimport MOVING

from collections import namedtuple
from itertools import product
from operator import itemgetter

from facedown.authoring.dealing import tuning
from facedown.authoring.dealing.lexicon import numbers_in

cdef int LINES_BACK = tuning.LINES_BACK, SUSPECTS = tuning.SUSPECTS, HYPOTHESES = tuning.HYPOTHESES
cdef double FADING = tuning.FADING, WEAK_CLUE = tuning.WEAK_CLUE

# A mention of a family: by a word of its own, or by a card.
Clue = namedtuple("Clue", "strength by_word")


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
cdef class Learner:
    def __cinit__(self, Trace trace not None, Rng seed):
        self.trace, self.script, self.rng = trace, trace.script, seed
        self.mentions, self.failures, self.guesses = {}, {}, {}
        self.patterns, self.picks = Patterns(trace), Picks(trace)
        self.hinted, self.placed = {(ANNOUNCED, ANNOUNCED)}, set()

    cdef Learner copy(self, Trace trace, Rng seed):
        cdef Learner other = Learner(trace, seed)
        other.mentions, other.guesses = self.mentions, dict(self.guesses)
        other.hinted, other.picks.ordered = set(self.hinted), set(self.picks.ordered)
        other.patterns = self.patterns.copy(trace)
        return other

    cdef bint learn(self, Replay replay) except -1:
        cdef Mismatch wrong = replay.lost or replay.mismatches[
            pick(&self.rng, len(replay.mismatches))
        ]
        cdef bint placed = any([self._read_places(t, replay.answers) for t in replay.mismatches])
        if placed and replay.lost is None:
            return True
        cdef bint foreseen = self.trace.foresaw(wrong.line), learned = self.learn_hops(replay)
        if replay.surprises and self.script.hops[<int>replay.surprises[-1][0]].line == wrong.line:
            # The rules picked another card than the planned one, so the plan was not at fault.
            learned = learned or self.explain(wrong, replay.answers)
        elif not foreseen:
            return placed or self.explain(wrong, replay.answers)
        if foreseen:
            # Which card follows from a secret is a matter of trial.
            return not replay.offers or pick(&self.rng, 3) > 0
        return learned

    cdef dict mentioned(self, int line):
        # For each family that the lines around this one mention.
        cdef const Line* at
        cdef int near, hop
        cdef double strength
        if line in self.mentions:
            return self.mentions[line]
        lexicon, found = self.script.lexicon, {}
        for near in range(max(line - LINES_BACK, 0), min(line + 3, self.script.length)):
            at, text = &self.script.lines[near], self.script.texts[near]
            strength = FADING ** (line - near) if near <= line else WEAK_CLUE ** 2
            clues, faces = [], []
            if at.kind in (ANSWERED, ANNOUNCED) and text is not None:
                for family, place in lexicon.families_in(text):
                    clues.append((family, Clue(strength, place >= 0)))
                    faces += [family] * (place < 0)
            elif at.kind in (MOVED, SHOWN) and at.count <= 4 and self.script.hops[at.hop].face >= 0:
                faces = [self.script.hops[hop].face for hop in range(at.hop, at.hop + at.count)]
            weak = Clue(WEAK_CLUE * strength, False)
            clues += [(kin, weak) for face in faces for kin in lexicon.families_of[face]]
            for family, clue in clues:
                if family not in found or clue.strength > found[family].strength:
                    found[family] = clue
        self.mentions[line] = found
        return found

    cdef list suspects(self, Mismatch wrong):
        # The hidden piles with their weights, first those just read or dealt to.
        cdef Script script = self.script
        cdef int near, since = wrong.line - (wrong.kind == ANSWERED), pile, read_at
        cdef bint asking = wrong.kind in (ASKED, ANSWERED)
        cdef double weight
        dealt, found = {}, []
        for near in range(max(wrong.line - LINES_BACK, 0), wrong.line):
            if script.lines[near].kind == MOVED:
                dealt[script.lines[near].second] = 0.5 / (wrong.line - near) ** 2
        for pile, read_at in enumerate(wrong.reads):
            if script.hides(pile):
                weight = 0 if read_at < 0 else max(since - read_at + 1, 1) ** -2.0
                weight *= WEAK_CLUE if asking and not script.seen[pile] >> wrong.first & 1 else 1
                found.append((max(weight, dealt.get(pile, 0), 0.003), pile))
        found.sort(reverse=True)
        return found

    cdef list held(self, int pile, int hop):
        cdef int card
        return [card for card in range(self.trace.cards) if self.trace.path(card)[hop] == pile]

    cdef bint learn_hops(self, Replay replay) except -1:
        cdef int known = self.trace.constraint_count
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
                (clue.strength, family) for family, clue in self.mentioned(line).items()
                if clue.by_word and script.is_in(family, card)
            ]
            family = max(shared)[1] if shared and "named cards" not in script.without else -1
            guess = self.guesses.get(hop, family)
            if guess < 0 or not script.is_in(guess, card):
                family = self.guesses[hop] = -1
            if at.face < 0 and family >= 0 and not script.is_in(family, planned):
                self.guesses[hop] = family
                self.patterns.constrain(hop, MOVING, family, 1, 1, line)
            else:
                fixed |= self.picks.learn(hop, planned)
        return fixed or self.trace.constraint_count > known

    cdef bint _blame_offer(self, Mismatch wrong, int pile) except -1:
        # A seat was offered cards where the log has it do something else, so it did not hold them.
        cdef int line = wrong.line, hop = self.script.lines[line].hop
        lexicon = self.script.lexicon
        held = {self.script.faces[card] for card in self.held(pile, hop)}
        if wrong.kind == ANSWERED and self.script.texts[line] is not None:
            if not held.issuperset(lexicon.cards_in(self.script.texts[line])[1]):
                return False
        blamed = held & {face for move in wrong.text for face in lexicon.cards_in(move)[1]}
        innocent, mentions = held - blamed, self.mentioned(line)
        families = []
        while blamed:
            family = max([
                (
                    len(blamed.intersection(lexicon.families[kin])),
                    mentions[kin].strength * len(lexicon.families[kin]) if kin in mentions else 0,
                    kin,
                )
                for kin in lexicon.families_of[min(blamed)]
                if len(lexicon.families[kin]) == 1
                or kin in mentions and innocent.isdisjoint(lexicon.families[kin])
            ])[2]
            families.append(family)
            blamed.difference_update(lexicon.families[family])
        if len(families) > 1 and "equal cards" not in self.script.without:
            families = sorted(held & self._stand_ins(wrong)) or families
        for family in families:
            self.trace.constrain(hop, pile, family, 0, 0, line, 0)
        return bool(families)

    cdef set _stand_ins(self, Mismatch wrong):
        # The cards that were offered in place of the logged ones, in a move of the same ranks.
        lexicon, logged = self.script.lexicon, self.script.texts[wrong.line]
        if wrong.kind != ANSWERED or logged is None:
            return set()
        wording, faces = lexicon.cards_in(logged)
        kinds, found = sorted([lexicon.kinds[face] for face in faces]), set()
        for move in wrong.text:
            words, others = lexicon.cards_in(move)
            if words == wording and sorted([lexicon.kinds[face] for face in others]) == kinds:
                found.update(others)
        return found.difference(faces)

    cdef list _hypotheses(self, Mismatch wrong):
        # That a pile held more of a family, or fewer, the likeliest first.
        cdef Script script = self.script
        cdef const Line* line = &script.lines[wrong.line]
        cdef int pile, family, count, spare, more
        cdef double weight, strength, odds
        cdef bint gave, owes
        # Cython's inference of their types would never settle.
        cdef list clues, strongest, found = []
        strengths = {kin: clue.strength for kin, clue in self.mentioned(wrong.line).items()}
        lexicon = script.lexicon
        strongest = sorted(zip(strengths.values(), strengths), reverse=True)[:HYPOTHESES]
        for weight, pile in self.suspects(wrong)[:SUSPECTS]:
            clues = strongest
            # A card that the pile gave up in the replay, or should have, is the best clue.
            gave = wrong.kind in (MOVED, SHOWN) and wrong.first == pile and len(wrong.cards) == 1
            owes = line.kind in (MOVED, SHOWN) and line.first == pile
            if gave:
                weight, clues = 2, [
                    (strengths.get(kin, 0) + WEAK_CLUE / len(lexicon.families[kin]), kin)
                    for kin in lexicon.families_of[script.faces[wrong.cards[0]]][1:]
                ] + [(0.01, script.faces[wrong.cards[0]])]
            if owes and script.hops[line.hop].face >= 0:
                clues = clues + [(1.0, script.hops[line.hop].face)]
            for strength, family in clues:
                count = self.trace.tally(pile, line.hop, family)
                spare = count - surely_held(script, pile, line.hop, family)
                for more in range(spare <= 0, 2 - gave):
                    odds = weight * strength * (WEAK_CLUE if more and count else 1) * (1 + 3 * owes)
                    found.append((odds, pile, family, more))
        return sorted(found, key=itemgetter(0), reverse=True)[:HYPOTHESES]

    cdef bint explain(self, Mismatch wrong, dict answers) except -1:
        cdef int line = wrong.line, pile
        if wrong.kind in (ASKED, ANSWERED) and "offers" not in self.script.without:
            for _, pile in self.suspects(wrong)[:SUSPECTS]:
                if self.script.seen[pile] >> wrong.first & 1 and self._blame_offer(wrong, pile):
                    return True
        if self._read_places(wrong, answers):
            return True
        # Probes are dear, so a line that they fail to explain gets them ever more seldom.
        if pick(&self.rng, 1 + min(self.failures.get(line, 0) ** 3, 200)):
            return False
        kinds = (wrong.kind, self.script.lines[line].kind)
        if kinds in self.hinted and self._read_hint(wrong, answers) or self._count(wrong, answers):
            return True
        worded = ANNOUNCED in kinds or ANSWERED in kinds
        if worded and kinds not in self.hinted and self._read_hint(wrong, answers):
            self.hinted.add(kinds)
            return True
        self.failures[line] = self.failures.get(line, 0) + 1
        return False

    cdef bint _count(self, Mismatch wrong, dict answers) except -1:
        # Finds a family of which a pile must hold more or fewer, or that its new card decides.
        cdef int line = wrong.line, hop = self.script.lines[line].hop, pile, family, count, most
        cdef int newest, arrival
        cdef Probes probes
        if "counts" in self.script.without:
            return False
        for _, pile, family, more in self._hypotheses(wrong):
            probes = Probes(self.trace, answers, wrong, pile, family, line, draw(&self.rng))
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
            helps = probes.helps(changed)
            if helps:
                others = len(cards) > 1 and (is_new or not more) and probes.helps(cards[:1])
                if is_new and not others and (more or count == 1 or probes.helps([newest])):
                    self.patterns.constrain(arrival, MOVING, family, more, more, line)
                elif more and count == copies(self.script, family):
                    helps = False
                else:
                    most = NO_CARD if more else (count - 1) * others
                    most = max(most, surely_held(self.script, pile, hop, family))
                    self.patterns.constrain(hop, pile, family, (count + 1) * more, most, line)
            self.effort += probes.effort
            if helps:
                return True
        return False

    cdef list _named(self, int line):
        # The families that a word has just named: the latest answer's first, from its last word.
        cdef int near
        texts = [
            self.script.texts[near] for kind in (ANSWERED, ANNOUNCED)
            for near in range(line, max(line - 5, -1), -1)
            if self.script.lines[near].kind == kind and self.script.texts[near]
        ]
        families_in = self.script.lexicon.families_in
        named = [kin for text in texts for kin, place in families_in(text) if place >= 0]
        return list(dict.fromkeys(named))[:4]

    cdef bint _read_places(self, Mismatch wrong, dict answers) except -1:
        # If the replay's text ends with the places of a family's cards, so does the logged one.
        cdef Script script = self.script
        cdef int line = wrong.line, hop = script.lines[line].hop, family, first, arrival, card
        cdef Probes probes
        if wrong.kind != ANNOUNCED or script.lines[line].kind != ANNOUNCED or line in self.placed:
            return False
        suspects, given = self.suspects(wrong), numbers_in(wrong.text)
        if not given or not suspects or "listed places" in script.without:
            return False
        logged, pile = numbers_in(script.texts[line]), suspects[0][1]
        cards = sorted([(self.trace.arrival(card, hop), card) for card in self.held(pile, hop)])
        for family, first in product(self._named(line), (0, 1)):
            places = [n for n, (_, card) in enumerate(cards, first) if script.is_in(family, card)]
            head = given[:-len(places)]
            wanted = logged[len(head):]
            if not places or given != head + places or logged != head + wanted or cards[0][0] < 0:
                continue
            self.placed.add(line)
            probes = Probes(self.trace, answers, wrong, pile, family, line, draw(&self.rng))
            moved = {*places} ^ {*wanted}
            helps = probes.helps([card for n, (_, card) in enumerate(cards, first) if n in moved])
            self.effort += probes.effort
            if helps:
                for place, (arrival, _) in enumerate(cards, first):
                    card = place in wanted
                    self.trace.constrain(arrival, MOVING, family, card, card, line, 0)
                return True
        return False

    cdef bint _read_hint(self, Mismatch wrong, dict answers) except -1:
        # Finds which cards of a pile are in a family that was just named, as after a hint.
        cdef Script script = self.script
        cdef int line = wrong.line, hop = script.lines[line].hop, last = line, pile, family, arrival
        cdef Probes probes
        named, suspects = self._named(line), self.suspects(wrong)
        if not named or not suspects or suspects[0][0] < 0.1 or "hints" in script.without:
            return False
        pile = suspects[0][1]
        cards = self.held(pile, hop)
        while last + 1 < script.length and script.lines[last].kind == ANNOUNCED:
            last += 1
        for family in named if len(cards) <= tuning.LARGEST_HINTED else ():
            probes = Probes(self.trace, answers, wrong, pile, family, last, draw(&self.rng))
            flipped = probes.mend(cards)
            if flipped is not None:
                inside = [card for card in cards if script.is_in(family, card) != (card in flipped)]
                for card in cards:
                    arrival = self.trace.arrival(card, hop)
                    if arrival >= 0 and (card in flipped or not probes.helps(flipped | {card})):
                        self.trace.constrain(
                            arrival, MOVING, family, card in inside, card in inside, line, 0
                        )
            self.effort += probes.effort
            if flipped is not None:
                return True
        return False
