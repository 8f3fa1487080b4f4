"""Reads the log of an observation into events."""

from collections.abc import Iterable, Sequence
from sys import intern
from typing import Any

from facedown.authoring.rules import limits
from facedown.authoring.rules.events import (
    ANNOUNCED,
    ANSWERED,
    ASKED,
    BEGAN,
    ENDED,
    KINDS,
    LAID,
    MOVED,
    NOTED,
    ROLLED,
    SCORED,
    SHOWN,
    SHUFFLED,
    Event,
)
from facedown.authoring.rules.values import as_points, decode
from facedown.base.text import quote
from facedown.engine.checks import in_range, required_seat
from facedown.errors import InvalidArgumentError
from facedown.v1.own_pb2 import OwnEvent

_KIND_OF = {name: kind for kind, name in enumerate(KINDS)}


class LogReader:
    """Reads a seat's log, and refuses one that could come from no game at all."""

    def __init__(self, seat: int, seats: int, sides: int, log: Sequence[OwnEvent]) -> None:
        self._seat, self._seats, self._sides = seat, seats, sides
        self._numbers: dict[str, int] = {}
        self._sizes: list[int] = []
        self._seen: list[int] = []
        self._names: set[str] = set()
        self._cards = self._steps = self._rounds = 0
        self._outside: tuple[dict[str, int], int, int] | None = None
        """During a round: the piles, cards and steps from before it."""
        self._first_in_reach = 0
        self.events: list[Event] = []
        if len(log) > limits.MAX_EVENTS:
            raise InvalidArgumentError(f"has more than {limits.MAX_EVENTS:,} events", "log")
        for index, message in enumerate(log):
            name = message.WhichOneof("what")
            try:
                self.events.append(self._read(name, message))
            except InvalidArgumentError as error:
                raise error.within(f"log[{index}]" + (f".{name}" if name else "")) from None
        is_between_rounds = self._rounds and not self._outside
        if not (is_between_rounds or (self.events and self.events[-1].kind in (ASKED, ENDED))):
            raise InvalidArgumentError("must end with a question, or with the scores", "log")

    def _read(self, name: str | None, message: OwnEvent) -> Event:
        if name is None:
            raise InvalidArgumentError(f"is empty: give one of {', '.join(KINDS)}")
        kind, part = _KIND_OF[name], getattr(message, name)
        before = self.events[-1] if self.events else Event(LAID)
        if before.kind == ENDED:
            raise InvalidArgumentError("comes after the end of the game")
        if (before.kind == ASKED) != (kind == ANSWERED):
            raise InvalidArgumentError("an answer must follow each question, and nothing else")
        if kind == LAID:
            return self._read_pile(part)
        if kind <= SHOWN:
            return self._read_cards(kind, part)
        if kind == ASKED:
            seat = required_seat(part, "seat", self._seats)
            moves = self._strings(part.moves, "moves", limits.MAX_CHOICES)
            if bool(moves) != (seat == self._seat):
                raise InvalidArgumentError("must be listed for this seat, and only for it", "moves")
            prompt, seen = _text(part.prompt, "prompt"), 1 << seat
            return Event(kind, seat, part.secret, 0, None, frozenset(moves) or None, seen, prompt)
        if kind == ANSWERED:
            if bool(part) != (before.first == self._seat or not before.second):
                raise InvalidArgumentError("must be empty for another seat's secret, and only then")
            answer = intern(_text(part, "", limits.MAX_NAME)) or None
            return Event(kind, before.first, 0, 0, None, answer, bool(part) << self._seat)
        return self._read_public(kind, part)

    def _read_public(self, kind: int, part: Any) -> Event:
        if kind == ROLLED:
            sides = in_range(part.sides, 1, limits.MAX_DIE, "sides")
            return Event(kind, sides, in_range(part.result, 1, sides, "result"))
        if kind == ANNOUNCED:
            return Event(kind, text=_text(part, ""), seen=1 << self._seat)
        if kind == SCORED:
            side = in_range(part.side, 0, self._sides - 1, "side")
            return Event(kind, side, text=(_score(part.points, "points"), _text(part.why, "why")))
        if kind == NOTED:
            seat = required_seat(part, "seat", self._seats) if part.HasField("seat") else -1
            [name] = self._strings([part.name], "name", 1)
            return Event(kind, seat, text=(name, decode(part.value, "value", limits.MAX_TEXT)))
        if kind == BEGAN:
            return self._begin_round(part)
        if len(part.scores) != self._sides:
            raise InvalidArgumentError(f"must list {self._sides}, one for each side", "scores")
        scores = tuple(_score(score, "scores") for score in part.scores)
        if kind == ENDED:
            return Event(kind, text=scores)
        self._finish_round()
        return Event(kind, text=(decode(part.result, "result", limits.MAX_RESULT), scores))

    def _begin_round(self, number: int) -> Event:
        if self._outside:
            raise InvalidArgumentError("comes before the last round has finished")
        if number != self._rounds:
            raise InvalidArgumentError(f"must be {self._rounds}: the rounds finished so far")
        self._outside = (dict(self._numbers), self._cards, self._steps)
        self._first_in_reach = len(self._sizes)
        return Event(BEGAN, number)

    def _finish_round(self) -> None:
        self._rounds += 1
        if self._rounds > limits.MAX_ROUNDS:
            raise InvalidArgumentError(f"a game has {limits.MAX_ROUNDS:,} rounds at most")
        if self._outside:
            self._numbers, self._cards, self._steps = self._outside
            del self._sizes[self._first_in_reach :], self._seen[self._first_in_reach :]
        self._outside, self._first_in_reach = None, 0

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
        above = part.copies_above and in_range(part.copies_above, 0, size - 1, "copiesAbove")
        return Event(kind, pile, second, count, cards if sees else None, above or None, seen)

    def _pile(self, name: str, field: str) -> int:
        if name not in self._numbers:
            raise InvalidArgumentError(f"{quote(name)} is not a pile that is laid out", field)
        if self._numbers[name] < self._first_in_reach:
            raise InvalidArgumentError(f"{quote(name)} was laid out outside this round", field)
        return self._numbers[name]

    def _seat_set(self, seats: Iterable[int]) -> int:
        return sum({1 << in_range(seat, 0, self._seats - 1, "seenBy") for seat in seats})

    def _strings(self, texts: Sequence[str], field: str, most: int) -> tuple[str, ...]:
        if len(texts) > most or any(not 0 < len(text) <= limits.MAX_NAME for text in texts):
            reason = f"may list {most:,} names, each of 1 to {limits.MAX_NAME} characters"
            raise InvalidArgumentError(reason, field)
        return tuple(map(intern, texts))


def _text(text: str, field: str, most: int = limits.MAX_TEXT) -> str:
    if len(text) > most:
        raise InvalidArgumentError(f"may have {most:,} characters at most", field)
    return text


def _score(score: float, field: str) -> float:
    if not abs(score) <= limits.MAX_SCORE:
        raise InvalidArgumentError(f"must be within {limits.MAX_SCORE:,} of 0", field)
    return as_points(score)
