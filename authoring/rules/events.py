"""The events of a game, and the messages in which one seat sees them."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from facedown.authoring.rules import limits
from facedown.authoring.rules.values import encode
from facedown.v1.own_pb2 import OwnEvent, OwnObservation

# As in run.pxd, and as `OwnEvent` names them.
KINDS = (
    *("pile", "shuffled", "moved", "shown", "rolled", "announced", "asked", "answered", "ended"),
    *("scored", "noted", "began", "finished"),
)
LAID, SHUFFLED, MOVED, SHOWN, ROLLED, ANNOUNCED, ASKED, ANSWERED, ENDED = range(9)
SCORED, NOTED, BEGAN, FINISHED = range(9, len(KINDS))


class Event(NamedTuple):
    """`Happening` in run.pxd explains the numbers. In a seat's log, what it missed is None."""

    kind: int
    first: int = 0
    second: int = 0
    size: int = 0
    cards: tuple[str, ...] | None = None
    text: Any = None
    """A pile's name, the copies above a moved card, an announcement, the choices, the answer or
    the final scores. Or a pair: points and why, a note's name and value, a result and scores."""
    seen: int = 0
    prompt: str = ""


def seats_in(seats: int) -> list[int]:
    return [seat for seat in range(limits.MAX_SEATS) if seats >> seat & 1]


def write_log(events: Sequence[Event], seat: int, seen: OwnObservation | None = None) -> Any:
    """The one way from a game to what a seat is told. It adds the events that `seen` lacks."""
    seen = OwnObservation() if seen is None else seen
    written = len(seen.log)
    # A round's piles pass their numbers on when it ends.
    piles = {event.first: event for event in events[:written] if event.kind == LAID}
    for event in events[written:]:
        if event.kind == LAID:
            piles[event.first] = event
        _write_event(event, seat, piles, seen.log.add())
    return seen


def as_json(event: Event, seat: int, earlier: Sequence[Event]) -> str:
    """One event, as it would stand in the seat's log after the earlier ones."""
    message = OwnEvent()
    _write_event(event, seat, {e.first: e for e in earlier if e.kind == LAID}, message)
    text = json.dumps(MessageToDict(message), ensure_ascii=False)
    return text if len(text) <= limits.MAX_TEXT else f"{text[: limits.MAX_TEXT]}..."


def _write_event(event: Event, seat: int, piles: dict[int, Event], message: OwnEvent) -> None:
    kind, first, second, size, cards, text, seen, prompt = event
    sees = seen >> seat & 1
    if kind == LAID:
        message.pile.name = text
        message.pile.cards.extend(cards or ())
        message.pile.seen_by.extend(seats_in(second))
    elif kind <= SHOWN:
        part = getattr(message, KINDS[kind])
        part.pile, part.count = piles[first].text, size
        if sees:
            part.cards.extend(cards)
        if kind == MOVED:
            part.to = piles[second].text
            if text and piles[first].second >> seat & 1:
                part.copies_above = text
        elif kind == SHOWN:
            part.seen_by.extend(seats_in(second))
    elif kind == ROLLED:
        message.rolled.sides, message.rolled.result = first, second
    elif kind == ASKED:
        message.asked.seat, message.asked.secret = first, bool(second)
        if sees:
            message.asked.moves.extend(sorted(set(text)))
            message.asked.prompt = prompt
    elif kind == ENDED:
        message.ended.scores.extend(text)
    elif kind == SCORED:
        message.scored.side, (message.scored.points, message.scored.why) = first, text
    elif kind == NOTED:
        message.noted.name, message.noted.value = text[0], encode(text[1])
        if first >= 0:
            message.noted.seat = first
    elif kind == BEGAN:
        message.began = first
    elif kind == FINISHED:
        message.finished.result = "" if text[0] is None else encode(text[0])
        message.finished.scores.extend(text[1])
    else:
        setattr(message, KINDS[kind], text if sees else "")
