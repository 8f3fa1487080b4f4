"""A seat's log and its table in plain sentences, for a terminal."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from facedown.authoring.rules.events import (
    ANNOUNCED,
    ANSWERED,
    BEGAN,
    FINISHED,
    LAID,
    MOVED,
    NOTED,
    ROLLED,
    SCORED,
    SHOWN,
    SHUFFLED,
    Event,
    seats_in,
)
from facedown.authoring.rules.layout import Heap, Layout
from facedown.authoring.rules.values import spelled
from facedown.base.phrases import phrase
from facedown.base.text import exactly

_MOST_KNOWN_CARDS = 8


def first_news(events: Sequence[Event], earlier: Sequence[Event]) -> int:
    """Where a log goes past an earlier one. Either may sum up a round that the other has."""
    return bisect_right(list(_times(events)), max(_times(earlier), default=(-1, 0)))


def _times(events: Sequence[Event]) -> Iterator[tuple[int, float]]:
    """For each event: how many outside any round came before it, and its place in its round."""
    outside, inside = 0, 0
    for event in events:
        inside = inside + 1 if event.kind == BEGAN or (inside and event.kind != FINISHED) else 0
        yield outside, inside or inf
        outside += not inside


def tell(events: Sequence[Event], seat: int, sides: Sequence[int], start: int = 0) -> Iterator[str]:
    piles = {event.first: event.text for event in events[:start] if event.kind == LAID}
    rounds = sum(event.kind == FINISHED for event in events[:start])
    names = _Names(seat, sides)
    for event in events[start:]:
        if event.kind == LAID:
            piles[event.first] = event.text
        elif event.kind == FINISHED:
            rounds += 1
            yield phrase("Round {round} is over", round=rounds)
        elif (line := _sentence(event, piles, names)) is not None:
            yield _plain(line)


def show(
    layout: Layout, scores: Sequence[float], prompt: str, seat: int, sides: Sequence[int]
) -> Iterator[str]:
    names = _Names(seat, sides)
    lines = [_contents(heap, seat) for heap in layout.heaps if heap.size]
    if scores:
        each = (
            phrase("{gain} for {who}", gain=exactly(score), who=names.side(side))
            for side, score in enumerate(scores)
        )
        lines.insert(0, phrase("Score: {scores}", scores=", ".join(each)))
    for key, value in layout.notes.items():
        name, whose = key if isinstance(key, tuple) else (key, -1)
        lines.append(_note(name, whose, value, names))
    return map(_plain, lines + [prompt] * bool(prompt))


class _Names:
    def __init__(self, seat: int, sides: Sequence[int]) -> None:
        self._own, self.sides = seat, sides

    def seats(self, *seats: int) -> str:
        own_first = sorted(seats, key=lambda seat: seat != self._own)
        each = (phrase("you" if s == self._own else "seat {seat}", seat=s) for s in own_first)
        return phrase(" and ").join(each) or phrase("nobody")

    def side(self, side: int) -> str:
        return self.seats(*(seat for seat, its in enumerate(self.sides) if its == side))


def _sentence(event: Event, piles: dict[int, str], names: _Names) -> str | None:
    kind, first, second, size, cards, text, _, _ = event
    which = _listed(cards) if cards else _count(size)
    if kind == SHUFFLED:
        return phrase("{pile} is shuffled", pile=piles[first])
    if kind == MOVED:
        return phrase(
            "{cards} from {pile} to {to}", cards=which, pile=piles[first], to=piles[second]
        )
    if kind == SHOWN:
        viewers = seats_in(second)
        to = phrase("everyone") if len(viewers) == len(names.sides) else names.seats(*viewers)
        return phrase("{pile} shows {cards} to {who}", pile=piles[first], cards=which, who=to)
    if kind == ROLLED:
        return phrase("A die of {sides} shows {result}", sides=first, result=second)
    if kind == ANNOUNCED:
        return str(text)
    if kind == SCORED:
        gain = phrase("{gain} for {who}", gain=exactly(text[0], "+"), who=names.side(first))
        return f"{gain}: {text[1]}" if text[1] else gain
    if kind == NOTED and text[1] is not None:
        return _note(text[0], first, text[1], names)
    if kind == BEGAN:
        return phrase("Round {round}", round=first + 1)
    if kind == ANSWERED:
        return f"{names.seats(first).capitalize()}: {text or phrase('a secret choice')}"
    return None


def _note(name: str, seat: int, value: Any, names: _Names) -> str:
    whose = f" ({names.seats(seat)})" if seat >= 0 else ""
    return f"{name}{whose}: {spelled(value)}"


def _contents(heap: Heap, seat: int) -> str:
    if heap.seen_by >> seat & 1:
        return f"{heap.name}: {_listed(heap.known)}"
    count, known = _count(heap.size), _listed(sorted(heap.known))
    # A hand that has been shown is of interest at any size. A heap of old tricks is not.
    if heap.seen_by and len(heap.known) == heap.size:
        return f"{heap.name}: {known}"
    if 0 < len(heap.known) <= _MOST_KNOWN_CARDS:
        count = phrase("{count}, among them {cards}", count=count, cards=known)
    return f"{heap.name}: {count}"


def _listed(cards: Sequence[str]) -> str:
    return (", " if any(" " in card for card in cards) else " ").join(cards)


def _count(cards: int) -> str:
    return phrase("1 card" if cards == 1 else "{count} cards", count=cards)


def _plain(line: str) -> str:
    """An author's text must not steer the terminal."""
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)
