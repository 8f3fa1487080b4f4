"""Where a seat's log shows the cards to be, without any guess, with the notes and scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from facedown.authoring.rules.events import (
    ANNOUNCED,
    BEGAN,
    ENDED,
    FINISHED,
    LAID,
    MOVED,
    NOTED,
    ROLLED,
    SCORED,
    SHOWN,
    Event,
)
from facedown.authoring.rules.values import add_points
from facedown.base.text import quote
from facedown.errors import InvalidArgumentError

AFTERMATH = (ANNOUNCED, ROLLED, SCORED, NOTED, ENDED)
"""What may follow a round while its cards are still on the table."""


@dataclass
class Heap:
    """A pile as the seat knows it."""

    name: str
    seen_by: int
    size: int
    known: list[str] = field(default_factory=list)
    """All its cards in order, if the seat sees it. Otherwise those that must be in it."""


class Layout:
    """It refuses a log that shows a card where no copy of it can be.

    A round that is given in full stays on the table until the game moves on.
    """

    def __init__(self, events: Sequence[Event], sides: int) -> None:
        self.heaps: list[Heap] = []
        self.unplaced: Counter[str] = Counter()
        """The copies of each card that are not known to be in any one pile."""
        self.notes: dict[str | tuple[str, int], Any] = {}
        self.scores: list[float] = [0] * sides
        self.opening = self.scores
        """The scores as the present round began, or between rounds as they are."""
        self.keeps_score = False
        self.sheet: list[tuple[Any, list[float]]] = []
        """Each finished round's result, and the scores that the next one starts from."""
        self._outside: tuple[int, Counter[str], dict[str | tuple[str, int], Any]] | None = None
        self._in_round = False
        for index, event in enumerate(events):
            if self._outside and not self._in_round and event.kind not in AFTERMATH:
                piles, self.unplaced, self.notes = self._outside
                self.heaps, self._outside = self.heaps[:piles], None
            try:
                self._read(event)
            except InvalidArgumentError as error:
                raise error.within(f"log[{index}]") from None

    def _read(self, event: Event) -> None:
        if event.kind == LAID:
            self.heaps.append(Heap(event.text, event.second, event.size, list(event.cards or ())))
        elif event.kind <= SHOWN:
            self._follow(event, self.heaps[event.first])
        elif event.kind == SCORED:
            self.scores[event.first] = add_points(self.scores[event.first], event.text[0])
            self.keeps_score = True
        elif event.kind == NOTED:
            name, value = event.text
            key = name if event.first < 0 else (name, event.first)
            lasting = self._outside[2] if self._outside and not self._in_round else {}
            for notes in (self.notes, lasting):
                notes[key] = value
                if value is None:
                    del notes[key]
        elif event.kind == BEGAN:
            self._outside = (len(self.heaps), self.unplaced.copy(), self.notes.copy())
            self.scores, self._in_round = list(self.scores), True
        elif event.kind == FINISHED:
            self.scores, self._in_round = list(event.text[1]), False
            self.opening = self.scores
            self.sheet.append((event.text[0], self.scores))
            self.keeps_score |= any(self.scores)

    def _follow(self, event: Event, heap: Heap) -> None:
        if event.cards is not None:
            self._discover(heap, event.cards)
            if event.kind != MOVED and event.size == heap.size:
                heap.known = list(event.cards)
        if event.kind != MOVED:
            return
        if event.cards is not None:
            moved = list(event.cards)
            heap.known.reverse()
            for card in moved:
                place = heap.known.index(card)
                for _ in range(min(event.text or 0, heap.known.count(card) - 1)):
                    place = heap.known.index(card, place + 1)
                del heap.known[place]
            heap.known.reverse()
        else:
            copies, staying = Counter(heap.known), heap.size - event.size
            moved = [card for card, n in copies.items() for _ in range(n - staying)]
            heap.known = [card for card, n in copies.items() for _ in range(n - event.size)]
            self.unplaced += copies - Counter(moved + heap.known)
        heap.size -= event.size
        self.heaps[event.second].size += event.size
        self.heaps[event.second].known += moved

    def _discover(self, heap: Heap, cards: tuple[str, ...]) -> None:
        if len(cards) == 1 and cards[0] in heap.known:
            return
        for card in (Counter(cards) - Counter(heap.known)).elements():
            if not self.unplaced[card] or len(heap.known) == heap.size:
                raise InvalidArgumentError(f"{quote(card)} cannot be in {quote(heap.name)} by then")
            self.unplaced[card] -= 1
            heap.known.append(card)
