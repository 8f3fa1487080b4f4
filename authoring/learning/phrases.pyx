# cython: boundscheck=True, wraparound=True
"""Reads the names of cards and piles, and finds what a move, a note or an announcement names.

Keys come from the names and not from their order, so they outlast a change of the rules.
"""

cimport cython
from libc.string cimport memcpy, memset

from facedown.authoring.rules.hashes cimport text_hash

import re

from facedown.authoring.dealing.lexicon import spellings
from facedown.authoring.learning import glossary as names

_MOST_TEXTS = 50_000
_ALONE = r"(?<![^\W_])(?:{})(?![^\W_])"


@cython.final
cdef class Phrasebook:
    def __cinit__(self, glossary):
        cdef int face, suit, rank
        cards = [card for card in dict.fromkeys(glossary.cards) if card][:FACES - 1]
        parts = names.suits_and_ranks(cards)
        suits = list(dict.fromkeys([part[0] for part in parts.values()]))[:SUITS - 1]
        ranks = names.in_order([part[1] for part in parts.values()])[:RANKS - 1]
        self.glossary, self.by_place = glossary, glossary.by_place
        self.face_count, self.suit_count = len(cards) + 1, len(suits) + 1
        self.rank_count = len(ranks) + 1
        self.faces, self.phrases, self.pile_names = {}, {}, {}
        for suit, label in enumerate(suits, 1):
            self.suit_keys[suit] = text_hash(label)
        for rank, label in enumerate(ranks, 1):
            self.rank_keys[rank], self.pips_of[rank] = text_hash(label), names.pips_of(label)
            self.level_of[rank] = rank * 64 // max(self.rank_count, 64)
        for face, card in enumerate(cards, 1):
            suit = suits.index(parts[card][0]) + 1 if parts[card][0] in suits else 0
            rank = ranks.index(parts[card][1]) + 1 if parts[card][1] in ranks else 0
            self.faces[card], self.face_keys[face] = face, text_hash(card)
            self.suit_of[face], self.rank_of[face] = suit, rank
            self.face_at[suit][rank + 2] = face
        self.suits = {label.casefold(): number for number, label in enumerate(suits, 1) if label}
        self.ranks = {label.casefold(): number for number, label in enumerate(ranks, 1)}
        self.piles = {pile: text_hash(pile) for pile in glossary.piles if pile not in self.faces}
        self.pattern = re.compile(rf"({_any_of(cards)})|([0-9]{{1,9}})|([^\W\d_]+|[^\w\s])")

    cdef int read(self, str text, Phrase* phrase) except -1:
        cdef bytes read = self.phrases.get(text)
        if read is None:
            if len(self.phrases) >= _MOST_TEXTS:
                self.phrases.clear()
            read = self.phrases[text] = self._parse(text)
        memcpy(phrase, <const char*>read, sizeof(Phrase))
        return 0

    cdef int read_pile(self, str name, PileName* pile) except -1:
        cdef bytes read = self.pile_names.get(name)
        if read is None:
            if len(self.pile_names) >= _MOST_TEXTS:
                self.pile_names.clear()
            stem, owner, by_side = self.glossary.pile(name)
            bare = text_hash(names.stem_of(name))
            pile[0] = PileName(text_hash(stem), bare, max(min(owner, 99), -1), by_side)
            read = self.pile_names[name] = (<char*>pile)[:sizeof(PileName)]
        memcpy(pile, <const char*>read, sizeof(PileName))
        return 0

    cdef bytes _parse(self, str text):
        cdef Phrase phrase
        memset(&phrase, 0, sizeof(Phrase))
        wording = []
        for card, digits, word in self.pattern.findall(text):
            forms = [digits] if digits else spellings(word.casefold())
            suit = next((self.suits[form] for form in forms if form in self.suits), 0)
            rank = next((self.ranks[form] for form in forms if form in self.ranks), 0)
            # Where cards are numbers, nothing tells them from other numbers.
            digits = digits or (card if card.isascii() and card.isdigit() else "")[:9]
            if card and phrase.face_count < MOST_NAMED:
                phrase.faces[phrase.face_count] = self.faces[card]
                phrase.face_count += 1
            if digits and phrase.number_count < MOST_NAMED:
                phrase.numbers[phrase.number_count] = int(digits)
                phrase.number_count += 1
            # The first number may be a seat, and later ones places. A word is surer than either.
            if not digits or (not phrase.suit and phrase.number_count <= 2):
                phrase.suit, phrase.rank = suit or phrase.suit, rank or phrase.rank
            if suit and not digits and phrase.number_count:
                phrase.rank = 0
            blank = "\0" if card else "\1" if digits else "\2" if suit else "\3" if rank else ""
            if not (blank and wording[-1:] == [blank]):
                wording.append(blank or word.casefold())
        piles = [pile for pile in self.piles if pile in text and _mentions(text, pile)]
        phrase.whole, phrase.wording = text_hash(text), text_hash(" ".join(wording))
        phrase.pile = self.piles[max(piles, key=len)] if piles else 0
        phrase.is_card = text in self.faces
        return (<char*>&phrase)[:sizeof(Phrase)]


def _any_of(words):
    return _ALONE.format("|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)")


def _mentions(text, name):
    return re.search(_ALONE.format(re.escape(name)), text)
