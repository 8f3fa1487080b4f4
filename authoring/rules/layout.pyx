# cython: boundscheck=True, wraparound=True
"""Where a seat's log shows the cards to be, without any guess, with the notes and scores."""

cimport cython

from facedown.authoring.rules.journal cimport (
    ANNOUNCED, BEGAN, ENDED, FINISHED, LAID, MOVED, NOTED, ROLLED, SCORED, SHOWN,
)

from collections import Counter

from facedown.authoring.rules.values import add_points
from facedown.base.text import quote
from facedown.errors import InvalidArgumentError

AFTERMATH = (ANNOUNCED, ROLLED, SCORED, NOTED, ENDED)
"""What may follow a round while its cards are still on the table."""


@cython.final
cdef class Heap:
    """A pile as the seat knows it."""

    cdef readonly str name
    cdef readonly int seen_by, size
    cdef readonly list known    # all its cards in order, or if unseen, those that it must hold

    def __cinit__(self, name, seen_by, size, known):
        self.name, self.seen_by, self.size, self.known = name, seen_by, size, known


@cython.final
cdef class Layout:
    """It refuses a log that shows a card where no copy of it can be.

    A round that is given in full stays on the table until the game moves on.
    """

    cdef readonly list heaps, scores
    cdef readonly object unplaced   # the copies of each card that are in no known pile
    cdef readonly dict notes
    cdef readonly list opening      # the scores as the round began, or between rounds as they are
    cdef readonly bint keeps_score
    cdef readonly list sheet        # each finished round's result, and the scores after it
    cdef tuple _outside             # from before the round: the count of piles, unplaced, and notes
    cdef bint _in_round

    def __init__(self, events, sides):
        self.heaps, self.unplaced, self.notes, self.sheet = [], Counter(), {}, []
        self.opening = self.scores = [0] * sides
        for index, event in enumerate(events):
            if self._outside and not self._in_round and event.kind not in AFTERMATH:
                piles, self.unplaced, self.notes = self._outside
                self.heaps, self._outside = self.heaps[:piles], None
            try:
                self._read(event)
            except InvalidArgumentError as error:
                raise error.within(f"log[{index}]") from None

    cdef _read(self, event):
        cdef int kind = event.kind
        if kind == LAID:
            self.heaps.append(Heap(event.text, event.second, event.size, list(event.cards or ())))
        elif kind <= SHOWN:
            self._follow(event, self.heaps[event.first])
        elif kind == SCORED:
            self.scores[event.first] = add_points(self.scores[event.first], event.text[0])
            self.keeps_score = True
        elif kind == NOTED:
            name, value = event.text
            key = name if event.first < 0 else (name, event.first)
            lasting = self._outside[2] if self._outside and not self._in_round else {}
            for notes in (self.notes, lasting):
                notes[key] = value
                if value is None:
                    del notes[key]
        elif kind == BEGAN:
            self._outside = (len(self.heaps), self.unplaced.copy(), self.notes.copy())
            self.scores, self._in_round = list(self.scores), True
        elif kind == FINISHED:
            self.scores, self._in_round = list(event.text[1]), False
            self.opening = self.scores
            self.sheet.append((event.text[0], self.scores))
            self.keeps_score |= any(self.scores)

    cdef _follow(self, event, Heap heap):
        cdef tuple cards = event.cards
        cdef int size = event.size, copies, surely_moved, surely_kept, above
        cdef bint moves = event.kind == MOVED
        cdef list moved = []
        cdef dict unplaced = <dict>self.unplaced    # a Counter's own methods are slow
        if cards is not None:
            self._discover(heap, cards)
            if not moves and size == heap.size:
                heap.known = list(cards)
        if not moves:
            return
        if cards is not None:
            moved, above = list(cards), event.text or 0
            for card in moved:
                del heap.known[place_of(card, heap.known, above)]
        elif heap.known:
            known, heap.known = counted(heap.known), []
            for card, copies in known.items():
                surely_moved, surely_kept = max(copies - heap.size + size, 0), max(copies - size, 0)
                for _ in range(surely_moved):
                    moved.append(card)
                for _ in range(surely_kept):
                    heap.known.append(card)
                if copies > surely_moved + surely_kept:
                    unplaced[card] = unplaced.get(card, 0) + copies - surely_moved - surely_kept
        cdef Heap target = self.heaps[event.second]
        heap.size -= size
        target.size += size
        target.known += moved

    cdef _discover(self, Heap heap, tuple cards):
        if len(cards) == 1 and cards[0] in heap.known:
            return
        cdef dict known = counted(heap.known), unplaced = <dict>self.unplaced
        cdef int copies
        for card, copies in counted(cards).items():
            for _ in range(copies - <int>known.get(card, 0)):
                if not unplaced.get(card) or len(heap.known) == heap.size:
                    reason = f"{quote(card)} cannot be in {quote(heap.name)} by then"
                    raise InvalidArgumentError(reason)
                unplaced[card] -= 1
                heap.known.append(card)


cdef int place_of(card, list cards, int above) except -1:
    # Of the copy that has so many above it, or else of the lowest.
    cdef int place, found = -1
    for place in range(len(cards) - 1, -1, -1):
        if <str>cards[place] == <str>card:
            found, above = place, above - 1
            if above < 0:
                break
    if found < 0:
        raise ValueError("no such card")
    return found


cdef dict counted(cards):
    # Making a Counter takes longer than counting a pile.
    cdef dict copies = {}
    for card in cards:
        copies[card] = copies.get(card, 0) + 1
    return copies
