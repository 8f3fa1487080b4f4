"""The events of a game, and the messages in which one seat sees them."""

from collections.abc import Iterable, Sequence
from sys import intern
from typing import Any, NamedTuple

from facedown.authoring.rules import limits
from facedown.base.text import quote
from facedown.engine.checks import in_range, required_seat
from facedown.errors import InvalidArgumentError
from facedown.v1.own_pb2 import OwnEvent, OwnObservation

# As in table.pxd.
KINDS = ("pile", "shuffled", "moved", "shown", "rolled", "announced", "asked", "answered", "ended")
LAID, SHUFFLED, MOVED, SHOWN, ROLLED, ANNOUNCED, ASKED, ANSWERED, ENDED = range(len(KINDS))


class Event(NamedTuple):
    """`Happening` in table.pxd explains the numbers. In a seat's log, what it missed is None."""

    kind: int
    first: int = 0
    second: int = 0
    size: int = 0
    cards: tuple[str, ...] | None = None
    text: Any = None
    """A pile's name, an announcement, the choices, the answer or the scores."""
    seen: int = 0


def seats_in(seats: int) -> list[int]:
    return [seat for seat in range(limits.MAX_SEATS) if seats >> seat & 1]


def write_log(events: Sequence[Event], seat: int, seen: OwnObservation | None = None) -> Any:
    """The one way from a game to what a seat is told. It adds the events that `seen` lacks."""
    seen = OwnObservation() if seen is None else seen
    piles = [event.text for event in events if event.kind == LAID]
    for event in events[len(seen.log) :]:
        _write_event(event, seat, piles, seen.log.add())
    return seen


def _write_event(event: Event, seat: int, piles: Sequence[str], message: OwnEvent) -> None:
    kind, first, second, size, cards, text, seen = event
    sees = seen >> seat & 1
    if kind == LAID:
        message.pile.name = text
        message.pile.cards.extend(cards or ())
        message.pile.seen_by.extend(seats_in(second))
    elif kind <= SHOWN:
        part = getattr(message, KINDS[kind])
        part.pile, part.count = piles[first], size
        if sees:
            part.cards.extend(cards)
        if kind == MOVED:
            part.to = piles[second]
        elif kind == SHOWN:
            part.seen_by.extend(seats_in(second))
    elif kind == ROLLED:
        message.rolled.sides, message.rolled.result = first, second
    elif kind == ASKED:
        message.asked.seat, message.asked.secret = first, bool(second)
        if sees:
            message.asked.moves.extend(sorted(set(text)))
    elif kind == ENDED:
        message.ended.scores.extend(text)
    else:
        setattr(message, KINDS[kind], text if sees else "")


class LogReader:
    """Reads a seat's log, and refuses one that could come from no game at all."""

    def __init__(self, seat: int, seats: int, log: Sequence[OwnEvent]) -> None:
        self._seat, self._seats = seat, seats
        self._numbers: dict[str, int] = {}
        self._sizes: list[int] = []
        self._seen: list[int] = []
        self._names: set[str] = set()
        self._cards = self._steps = 0
        self.events: list[Event] = []
        if len(log) > limits.MAX_EVENTS:
            raise InvalidArgumentError(f"has more than {limits.MAX_EVENTS:,} events", "log")
        for index, message in enumerate(log):
            name = message.WhichOneof("what")
            try:
                self.events.append(self._read(name, message))
            except InvalidArgumentError as error:
                raise error.within(f"log[{index}]" + (f".{name}" if name else "")) from None
        if not self.events or self.events[-1].kind not in (ASKED, ENDED):
            raise InvalidArgumentError("must end with a question, or with the scores", "log")

    def _read(self, name: str | None, message: OwnEvent) -> Event:
        if name is None:
            raise InvalidArgumentError(f"is empty: give one of {', '.join(KINDS)}")
        kind, part = KINDS.index(name), getattr(message, name)
        before = self.events[-1] if self.events else Event(LAID)
        if before.kind == ENDED:
            raise InvalidArgumentError("comes after the end of the game")
        if (before.kind == ASKED) != (kind == ANSWERED):
            raise InvalidArgumentError("an answer must follow each question, and nothing else")
        if kind == LAID:
            return self._read_pile(part)
        if kind <= SHOWN:
            return self._read_cards(kind, part)
        if kind == ROLLED:
            sides = in_range(part.sides, 1, limits.MAX_DIE, "sides")
            return Event(kind, sides, in_range(part.result, 1, sides, "result"))
        if kind == ASKED:
            seat = required_seat(part, "seat", self._seats)
            moves = self._strings(part.moves, "moves", limits.MAX_CHOICES)
            if bool(moves) != (seat == self._seat):
                raise InvalidArgumentError("must be listed for this seat, and only for it", "moves")
            return Event(kind, seat, part.secret, text=frozenset(moves) or None)
        most = limits.MAX_NAME if kind == ANSWERED else limits.MAX_TEXT
        if kind != ENDED and len(part) > most:
            raise InvalidArgumentError(f"may have {most:,} characters at most")
        if kind == ANSWERED:
            if bool(part) != (before.first == self._seat or not before.second):
                raise InvalidArgumentError("must be empty for another seat's secret, and only then")
            return Event(kind, before.first, text=intern(part) or None)
        return Event(kind, text=tuple(part.scores) if kind == ENDED else part)

    def _read_pile(self, part: Any) -> Event:
        cards = self._strings(part.cards, "cards", limits.MAX_PILE_CARDS)
        if part.name in self._numbers:
            raise InvalidArgumentError(f"{quote(part.name)} is laid out already", "name")
        self._cards += len(cards)
        if len(self._sizes) == limits.MAX_PILES or self._cards > limits.MAX_CARDS:
            reason = f"a game has {limits.MAX_PILES:,} piles and {limits.MAX_CARDS:,} cards at most"
            raise InvalidArgumentError(reason)
        self._numbers[part.name] = len(self._sizes)
        self._sizes.append(len(cards))
        self._seen.append(self._seat_set(part.seen_by))
        self._names.update(cards)
        return Event(LAID, len(self._sizes) - 1, self._seen[-1], len(cards), cards, part.name)

    def _read_cards(self, kind: int, part: Any) -> Event:
        pile, second = self._pile(part.pile, "pile"), 0
        size, seen = self._sizes[pile], self._seen[pile]
        count = in_range(part.count, size if kind == SHUFFLED else 1, size, "count")
        if kind == MOVED:
            second = self._pile(part.to, "to")
            seen |= self._seen[second]
            self._sizes[pile] -= count
            self._sizes[second] += count
        elif kind == SHOWN:
            second = self._seat_set(part.seen_by)
            seen |= second
        self._steps += count
        if self._steps > limits.MAX_CARD_STEPS:
            reason = f"a game shuffles, moves or shows {limits.MAX_CARD_STEPS:,} cards at most"
            raise InvalidArgumentError(reason)
        sees = seen >> self._seat & 1
        if len(part.cards) != count * sees:
            reason = f"must list {count} cards" if sees else "must be left out: they are not seen"
            raise InvalidArgumentError(reason, "cards")
        cards = tuple(map(intern, part.cards))
        for card in cards:
            if card not in self._names:
                raise InvalidArgumentError(f"{quote(card)} is in no pile", "cards")
        return Event(kind, pile, second, count, cards if sees else None)

    def _pile(self, name: str, field: str) -> int:
        if name not in self._numbers:
            raise InvalidArgumentError(f"{quote(name)} is not a pile that is laid out", field)
        return self._numbers[name]

    def _seat_set(self, seats: Iterable[int]) -> int:
        return sum({1 << in_range(seat, 0, self._seats - 1, "seenBy") for seat in seats})

    def _strings(self, texts: Sequence[str], field: str, most: int) -> tuple[str, ...]:
        if len(texts) > most or any(not 0 < len(text) <= limits.MAX_NAME for text in texts):
            reason = f"may list {most:,} names, each of 1 to {limits.MAX_NAME} characters"
            raise InvalidArgumentError(reason, field)
        return tuple(map(intern, texts))
