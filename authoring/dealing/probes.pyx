# cython: boundscheck=True, wraparound=True
"""Asks the rules "what if?", by renaming cards of a pile just before they look at it."""

cimport cython

from facedown.authoring.dealing.replay cimport Mismatch, probe
from facedown.authoring.dealing.script cimport Line, Script, pick
from facedown.authoring.rules.run cimport ANNOUNCED, ANSWERED, MOVED, SHOWN, SHUFFLED

from facedown.authoring.dealing.lexicon import distance

# A line that is not reached is further off than any text.
cdef double LINE_APART = 100


@cython.final
cdef class Probes:
    """Of the lines from a mismatch to `last`, with one pile and one family."""

    def __cinit__(
        self, Trace trace not None, dict answers, Mismatch wrong not None, int pile, int family,
        int last, Rng seed,
    ):
        cdef int read = wrong.reads[pile] - 1
        cdef const Line* lines = trace.script.lines
        self.trace, self.answers, self.flips, self.rng = trace, answers, {}, seed
        self.wrong, self.pile, self.family = wrong, pile, family
        self.goal, self.last = wrong.line, last
        while self.goal > 1 and last > wrong.line and lines[self.goal - 1].kind == ANNOUNCED:
            self.goal -= 1
        self.after = max(self.goal - 1, 0)
        while self.after > max(read, 0) and not (
            lines[self.after].kind == MOVED and lines[self.after].second == pile
            or lines[self.after].kind == SHUFFLED and lines[self.after].first == pile
        ):
            self.after -= 1

    cdef Mismatch _run(self, cards):
        cdef int card
        for card in sorted(cards):
            if card not in self.flips:
                self.flips[card] = self._flip(card)
            if self.flips[card] is None:
                return self.wrong
        self.effort += self.last + 40
        renames = {card: self.flips[card] for card in cards}
        return probe(self.trace, self.answers, self.goal, self.last, self.after, renames)

    cdef str _flip(self, int card):
        # A card that leaves its family should not make a pair or a set in another.
        cdef Script script = self.trace.script
        cdef int hop = script.lines[self.wrong.line].hop, other
        lexicon = script.lexicon
        names = lexicon.neighbours(script.faces[card], self.family)
        if script.is_in(self.family, card):
            family_of = lexicon.partitions[lexicon.partition_of[self.family]]
            present = {family_of[lexicon.faces[name]] for name in self.flips.values() if name}
            for other in range(script.card_count):
                if self.trace.holds(self.pile, hop, other):
                    present.add(family_of[script.faces[other]])
            names = [n for n in names if family_of[lexicon.faces[n]] not in present] or names
        return names[pick(&self.rng, len(names))] if names else None

    cdef double _miss(self, cards) except -1:
        cdef Mismatch wrong = self._run(cards)
        cdef Script script = self.trace.script
        cdef double apart = LINE_APART
        if wrong is None:
            return 0
        logged = script.texts[wrong.line]
        if wrong.kind == script.lines[wrong.line].kind and type(logged) is str:
            if wrong.kind in (ANNOUNCED, ANSWERED):
                texts = wrong.text if wrong.kind == ANSWERED else (wrong.text,)
                apart = min([distance(logged, text) for text in texts])
        return LINE_APART * (self.last - wrong.line) + min(apart, LINE_APART)

    cdef bint helps(self, cards) except -1:
        cdef Mismatch wrong = self._run(cards), was = self.wrong
        if wrong is None:
            return True
        gave = was.kind in (MOVED, SHOWN) and was.first == self.pile and len(was.cards) == 1
        is_alike = (wrong.line, wrong.kind, wrong.first) == (was.line, was.kind, was.first)
        return gave and is_alike and (
            self.trace.script.is_in(self.family, was.cards[0])
            and not self.trace.script.is_in(self.family, wrong.cards[0])
        )

    cdef set mend(self, list cards):
        cdef double miss, least = self._miss(())
        cdef int step = 0, gained_at = 0
        cdef set flipped = set()
        while least and step - gained_at < len(cards):
            trial = flipped ^ {cards[step % len(cards)]}
            miss, step = self._miss(trial), step + 1
            if miss < least:
                flipped, least, gained_at = trial, miss, step
        return flipped if flipped and not least else None
