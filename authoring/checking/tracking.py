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
        # A round's piles pass their numbers on when it ends.
        self._piles: dict[int, list[Card]] = {}
        self._destinations: dict[int, str] = {}
        self.cards: list[Card] = []
        self.shuffles: dict[int, list[Card]] = {}
        """The order that each gave, by its place in the log."""
        self.origins: dict[int, Event] = {}
        """For each event with cards, the one that laid out the pile where they lay."""
        laid: dict[int, Event] = {}
        for place, event in enumerate(log):
            if event.kind <= SHOWN:
                if event.kind == LAID:
                    laid[event.first] = event
                self.origins[place] = laid[event.first]
                pile = event.second if event.kind == MOVED else event.first
                self._destinations[place] = laid[pile].text
                for card in self._follow(place, event):
                    card.events.append(place)

    def unseen(self, shuffle: int, seat: int, until: int) -> list[int]:
        """The places of a shuffle whose cards the seat has not seen since."""
        return [
            place
            for place, card in enumerate(self.shuffles[shuffle])
            if not any(
                self._log[event].seen >> seat & 1
                for event in card.events[
                    bisect_left(card.events, shuffle) : bisect_left(card.events, until)
                ]
            )
        ]

    def describe(self, shuffle: int, place: int, at: int) -> str:
        card = self.shuffles[shuffle][place]
        last = card.events[bisect_left(card.events, at) - 1]
        return f"{card.name!r} in {self._destinations[last]!r}"

    def _follow(self, place: int, event: Event) -> list[Card]:
        names = event.cards or ()
        if event.kind == LAID:
            pile = self._piles[event.first] = [Card(name) for name in names]
            self.cards += pile
            return pile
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
