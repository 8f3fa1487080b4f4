"""A recorded match as text, for `facedown replay`."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from facedown.arena.wording import fault_name
from facedown.base.text import exactly
from facedown.engine.match import Match, replay, restore
from facedown.engine.registry import GAMES, open_view
from facedown.engine.spec import View


def transcript(record: Mapping[str, Any], positions: bool) -> Iterator[str]:
    """Takes a verified record, with or without a tournament's own keys."""
    end = restore(record)
    entry = record.get("tournament")
    entry = entry if isinstance(entry, Mapping) else {}
    names = _list(entry.get("seats"))
    rules = json.loads(json.dumps(record["rules"]), parse_float=_plain_number)
    yield f"{GAMES[end.game].title}, with the rules {json.dumps(rules)}"
    for seat, name in enumerate(names[: end.seats]):
        yield f"Seat {seat}: {name}"
    faults = [fault for fault in _list(entry.get("faults")) if isinstance(fault, Mapping)]
    shown_round, told = None, None
    for index, (match, seat, move) in enumerate(replay(record)):
        if match.round != shown_round:
            if told:
                ending = open_view(match.previous_round(seat), trusted=True)
                yield from _announcements(ending, told)
                told = ending
            shown_round = match.round
            yield ""
            if end.round:
                yield f"Round {match.round + 1}, at {_scores(match)}"
        view = open_view(match.observation(seat), trusted=True)
        yield from _announcements(view, told)
        told = view
        if positions:
            yield from (f"{'':6}| {line}" for line in view.describe().text.splitlines())
        for fault in faults:
            if fault.get("move") == index:
                kind = fault_name(str(fault.get("kind")))
                yield f"{'':6}{fault.get('bot')}: {kind} ({fault.get('detail')}); random from here"
        cards = view.private_cards()
        hand = (", " if any(" " in card for card in cards) else " ").join(cards)
        yield f"{index + 1:4}  seat {seat}  {move:13} {f'holding {hand}' if hand else ''}".rstrip()
    if told and end.round != shown_round:
        ending = open_view(end.previous_round(0), trusted=True)
        yield from _announcements(ending, told)
        told = ending
    yield from _announcements(open_view(end.observation(0), trusted=True), told)
    yield ""
    winners = " and ".join(f"seat {seat}" for seat in end.winners)
    yield f"{_scores(end)}, won by {winners}" if end.over else f"Unfinished at {_scores(end)}"
    if failure := failure_of(record):
        yield f"The rules went no further: {failure}"


def failure_of(record: object) -> str:
    """Why a tournament could not finish the match, if it could not."""
    entry = record.get("tournament") if isinstance(record, Mapping) else None
    return str(entry.get("failure", "")) if isinstance(entry, Mapping) else ""


def _announcements(view: View, since: View | None) -> list[str]:
    return [f"{'':6}{text}" for text in view.announcements(since)]


def _plain_number(text: str) -> float:
    """An authored game's options are all stored as floats."""
    return int(number) if (number := float(text)).is_integer() else number


def _scores(match: Match) -> str:
    return (", " if min(match.scores) < 0 else "-").join(map(exactly, match.scores))


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
