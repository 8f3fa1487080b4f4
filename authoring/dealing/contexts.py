"""Describes a line of a log apart from its seats and cards, so that like lines can be found.

A *turn* runs from an answer to the next question, and its *actor* is the seat that answered. A
*role* picks out a pile, a moving card or a family by the part that it plays in such a turn.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from facedown.authoring.dealing.lexicon import Lexicon
from facedown.authoring.rules.events import ANNOUNCED, ANSWERED, ASKED, LAID, MOVED, SHOWN, Event

# Of a pile: by who sees it, by a seat that the answer names, or as one end of a move.
_SEEN, _NAMED, _END, _MOVING = range(4)
# Of a family: by a word of the answer, as the face that the line shows, or always the same one.
_WORD, _FACE, _SAME = range(3)
_NUMBER = re.compile(r"\d{1,9}")
_Role = tuple[Any, ...]


class Contexts:
    def __init__(self, events: Sequence[Event], lexicon: Lexicon, seats: int) -> None:
        self._events, self._lexicon, self._seats = events, lexicon, seats
        self._shapes: dict[int, _Role] = {}

    def roles_of_pile(self, line: int, pile: int) -> list[_Role]:
        context, (stem, _) = self._context(line, 1), self._piles[pile]
        numbers = len(_NUMBER.findall(self._turns[line].text or ""))
        ways = [
            (_SEEN, stem, self._from_actor(line, self._piles[pile][1])),
            *((_NAMED, stem, place, first) for place in range(numbers) for first in (0, 1)),
            *((_END, back, end) for back in (0, 1) for end in (1, 2)),
        ]
        return [(context, 1, way) for way in ways if self._pile(line, way) == pile][:2]

    def roles_of_hop(self, line: int, moving: int) -> list[_Role]:
        back = line - moving
        if back > 2 or self._events[moving].size != 1:
            return []
        return [(self._context(line, back), back, (_MOVING,))]

    def roles_of_family(self, line: int, family: int) -> list[_Role]:
        size = len(self._lexicon.families[family])
        words = self._lexicon.families_in(self._turns[line].text or "")
        roles: list[_Role] = [(_WORD, place, size) for kin, place in words if kin == family]
        if self._family(line, (_FACE,)) == family:
            roles.append((_FACE,))
        return roles or [(_SAME, family)]

    def cases(self, role: _Role, kin: _Role) -> Iterator[tuple[int, int, int | None, int]]:
        """Each like line, with the line whose hop is meant, the pile if any, and the family."""
        context, back, way = role
        for line in self._lines_of_kind[context[1][0]]:
            if self._context(line, back) != context or (family := self._family(line, kin)) is None:
                continue
            if way[0] == _MOVING:
                yield line, line - back, None, family
            elif (pile := self._pile(line, way)) is not None:
                yield line, line, pile, family

    def _context(self, line: int, back: int) -> _Role:
        first = line if self._events[line].kind == ANSWERED else max(line - back, 0)
        wording = self._lexicon.wording(self._turns[line].text or "")
        return wording, *map(self._shape, range(line, first - 1, -1))

    def _shape(self, line: int) -> _Role:
        if line not in self._shapes:
            kind, first, second, size, _, text, _, _ = self._events[line]
            actor = self._turns[line].first
            shape: _Role = (kind,)
            if LAID < kind <= SHOWN:
                ends = [self._piles[pile] for pile in (first, second)[: 1 + (kind == MOVED)]]
                shape = (kind, size == 1, *((stem, seen >> actor & 1) for stem, seen in ends))
            elif kind == ASKED:
                shape = (kind, first == actor)
            elif kind == ANNOUNCED:
                shape = (kind, self._lexicon.wording(text))
            self._shapes[line] = shape
        return self._shapes[line]

    def _pile(self, line: int, way: _Role) -> int | None:
        if way[0] == _END:
            event = self._events[max(line - way[1], 0)]
            return (event.first if way[2] == 1 else event.second) if event.kind == MOVED else None
        if way[0] == _SEEN:
            seen = self._from_actor(line, way[2], -1)
        else:
            numbers = _NUMBER.findall(self._turns[line].text or "")[way[2] :]
            seat = int(numbers[0]) - way[3] if numbers else -1
            seen = 1 << seat if 0 <= seat < self._seats else 0
        laid = [pile for at, pile in self._namesakes[way[1], seen] if at < line]
        return laid[-1] if seen and laid else None

    def _family(self, line: int, kin: _Role) -> int | None:
        if kin[0] == _FACE:
            cards = self._events[line].cards
            return self._lexicon.faces[cards[0]] if cards else None
        if kin[0] != _WORD:
            return int(kin[1])
        for family, place in self._lexicon.families_in(self._turns[line].text or ""):
            if (place, len(self._lexicon.families[family])) == kin[1:]:
                return family
        return None

    def _from_actor(self, line: int, seats: int, way: int = 1) -> int:
        """A set of seats, turned so that the actor is seat 0, or turned back."""
        turn = way * self._turns[line].first % self._seats
        return (seats >> turn | seats << self._seats - turn) & (1 << self._seats) - 1

    @cached_property
    def _turns(self) -> list[Event]:
        """By line: the answer that began its turn."""
        answer = Event(ANSWERED)
        return [answer := event if event.kind == ANSWERED else answer for event in self._events]

    @cached_property
    def _piles(self) -> list[tuple[str, int]]:
        """By pile: its name without numbers, and who sees it."""
        laid = [event for event in self._events if event.kind == LAID]
        return [(_NUMBER.sub("", event.text).strip(" #"), event.second) for event in laid]

    @cached_property
    def _namesakes(self) -> dict[tuple[str, int], list[tuple[int, int]]]:
        found = defaultdict(list)
        for pile, line in enumerate(self._lines_of_kind[LAID]):
            found[self._piles[pile]].append((line, pile))
        return found

    @cached_property
    def _lines_of_kind(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for line, event in enumerate(self._events):
            found[event.kind].append(line)
        return found
