"""Follows each card through a whole log. Of several copies, it guesses which one moved."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from facedown.authoring.rules.events import LAID, MOVED, SHOWN, SHUFFLED, Event


@dataclass(eq=False)
class Card:
    name: str
    events: list[int] = field(default_factory=list)
    """Those in which it takes part."""


class Tracker:
    def __init__(self, log: Sequence[Event]) -> None:
        self._log = log
        self._piles: list[list[Card]] = []
        self._names = [event.text for event in log if event.kind == LAID]
        self.cards: list[Card] = []
        self.shuffles: dict[int, list[Card]] = {}
        """The order that each gave, by its place in the log."""
        for place, event in enumerate(log):
            if event.kind <= SHOWN:
                for card in self._follow(place, event):
                    card.events.append(place)

    def unseen(self, shuffle: int, seat: int, until: int) -> list[int]:
        """The places of a shuffle whose cards the seat has not seen since."""
        return [
            place
            for place, card in enumerate(self.shuffles[shuffle])
            if not any(
                self._log[event].seen >> seat & 1
                for event in card.events[bisect_left(card.events, shuffle) :]
                if event < until
            )
        ]

    def describe(self, shuffle: int, place: int, at: int) -> str:
        card = self.shuffles[shuffle][place]
        last = self._log[card.events[bisect_left(card.events, at) - 1]]
        pile = last.second if last.kind == MOVED else last.first
        return f"{card.name!r} in {self._names[pile]!r}"

    def _follow(self, place: int, event: Event) -> list[Card]:
        names = event.cards or ()
        if event.kind == LAID:
            self._piles.append([Card(name) for name in names])
            self.cards += self._piles[-1]
            return self._piles[-1]
        pile, copies = self._piles[event.first], defaultdict[str, list[Card]](list)
        for card in pile:
            copies[card.name].append(card)
        cards = [copies[name].pop(0 if event.size == len(pile) else -1) for name in names]
        if event.kind == SHUFFLED:
            pile[:] = self.shuffles[place] = cards
        elif event.kind == MOVED:
            for card in cards:
                pile.remove(card)
            self._piles[event.second] += cards
        return cards
