"""Where a seat's log shows the cards to be, without any guess."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from facedown.authoring.rules.events import LAID, MOVED, SHOWN, Event
from facedown.base.text import quote
from facedown.errors import InvalidArgumentError


@dataclass
class Heap:
    """A pile as the seat knows it."""

    name: str
    seen_by: int
    size: int
    known: list[str] = field(default_factory=list)
    """All its cards in order, if the seat sees it. Otherwise those that must be in it."""


class Layout:
    """It refuses a log that shows a card where no copy of it can be."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.heaps: list[Heap] = []
        self.unplaced: Counter[str] = Counter()
        """The copies of each card that are not known to be in any one pile."""
        for index, event in enumerate(events):
            if event.kind == LAID:
                self.heaps.append(
                    Heap(event.text, event.second, event.size, list(event.cards or ()))
                )
            elif event.kind <= SHOWN:
                try:
                    self._follow(event, self.heaps[event.first])
                except InvalidArgumentError as error:
                    raise error.within(f"log[{index}]") from None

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
                heap.known.remove(card)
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
