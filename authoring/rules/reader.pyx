# cython: boundscheck=True, wraparound=True
"""Reads the log of an observation into events. That is most of what a short call costs."""

cimport cython

from facedown.authoring.rules.journal cimport (
    ANNOUNCED, ANSWERED, ASKED, BEGAN, ENDED, LAID, MOVED, NOTED, ROLLED, SCORED, SHOWN, SHUFFLED,
)

from sys import intern

from facedown.authoring.rules import limits
from facedown.authoring.rules.events import KINDS, Event
from facedown.authoring.rules.values import as_points, decode
from facedown.base.text import quote
from facedown.engine import checks
from facedown.errors import InvalidArgumentError

cdef dict KIND_OF = {name: kind for kind, name in enumerate(KINDS)}
cdef int MAX_CARD_STEPS = limits.MAX_CARD_STEPS, MAX_CHOICES = limits.MAX_CHOICES
cdef int MAX_NAME = limits.MAX_NAME, MAX_TEXT = limits.MAX_TEXT
cdef object new_tuple = tuple.__new__


@cython.final
cdef class LogReader:
    """Reads a seat's log, and refuses one that could come from no game at all."""

    cdef int _seat, _seats, _sides, _cards, _steps, _rounds, _first_in_reach
    cdef int _last_kind, _asked
    cdef bint _asked_in_secret
    cdef dict _numbers
    cdef list _sizes, _seen
    cdef set _names
    cdef tuple _outside         # during a round: the piles, cards, steps and events from before it
    cdef readonly list events
    cdef readonly list live_places  # of the events that stay when each finished round is one event

    def __init__(self, int seat, int seats, int sides, log):
        self._seat, self._seats, self._sides = seat, seats, sides
        self._numbers, self._sizes, self._seen, self._names, self.events = {}, [], [], set(), []
        self.live_places = []
        if len(log) > limits.MAX_EVENTS:
            raise InvalidArgumentError(f"has more than {limits.MAX_EVENTS:,} events", "log")
        for index, message in enumerate(log):
            name = message.WhichOneof("what")
            try:
                self.events.append(self._read(name, message))
            except InvalidArgumentError as error:
                raise error.within(f"log[{index}]" + (f".{name}" if name else "")) from None
            self.live_places.append(index)
        is_between_rounds = self._rounds and not self._outside
        if not (is_between_rounds or (self.events and self.events[-1].kind in (ASKED, ENDED))):
            raise InvalidArgumentError("must end with a question, or with the scores", "log")

    cdef _read(self, str name, message):
        if name is None:
            raise InvalidArgumentError(f"is empty: give one of {', '.join(KINDS)}")
        cdef int kind = KIND_OF[name], seat
        cdef int last_kind = self._last_kind
        part, self._last_kind = getattr(message, name), kind
        if last_kind == ENDED:
            raise InvalidArgumentError("comes after the end of the game")
        if (last_kind == ASKED) != (kind == ANSWERED):
            raise InvalidArgumentError("an answer must follow each question, and nothing else")
        if kind == LAID:
            return self._read_pile(part)
        if kind <= SHOWN:
            return self._read_cards(kind, part)
        if kind == ASKED:
            seat = self._asked = _seat_of(part, self._seats)
            moves = self._strings(part.moves, "moves", MAX_CHOICES)
            if bool(moves) != (seat == self._seat):
                raise InvalidArgumentError("must be listed for this seat, and only for it", "moves")
            prompt, choices = _text(part.prompt, "prompt"), frozenset(moves) if moves else None
            self._asked_in_secret = secret = part.secret
            return event_of((kind, seat, secret, 0, None, choices, 1 << seat, prompt))
        if kind == ANSWERED:
            if bool(part) != (self._asked == self._seat or not self._asked_in_secret):
                raise InvalidArgumentError("must be empty for another seat's secret, and only then")
            answer = intern(_text(part, "", MAX_NAME)) or None
            return event_of((kind, self._asked, 0, 0, None, answer, bool(part) << self._seat, ""))
        return self._read_public(kind, part)

    cdef _read_public(self, int kind, part):
        if kind == ROLLED:
            sides = _within(part.sides, 1, limits.MAX_DIE, "sides")
            return Event(kind, sides, _within(part.result, 1, sides, "result"))
        if kind == ANNOUNCED:
            return event_of((kind, 0, 0, 0, None, _text(part, ""), 1 << self._seat, ""))
        if kind == SCORED:
            side = _within(part.side, 0, self._sides - 1, "side")
            return Event(kind, side, text=(_score(part.points, "points"), _text(part.why, "why")))
        if kind == NOTED:
            seat = _seat_of(part, self._seats) if part.HasField("seat") else -1
            [name] = self._strings([part.name], "name", 1)
            note = (name, decode(part.value, "value", MAX_TEXT))
            return event_of((kind, seat, 0, 0, None, note, 0, ""))
        if kind == BEGAN:
            return self._begin_round(part)
        if len(part.scores) != self._sides:
            raise InvalidArgumentError(f"must list {self._sides}, one for each side", "scores")
        scores = tuple([_score(score, "scores") for score in part.scores])
        if kind == ENDED:
            return Event(kind, text=scores)
        self._finish_round()
        return Event(kind, text=(decode(part.result, "result", limits.MAX_RESULT), scores))

    cdef _begin_round(self, number):
        if self._outside:
            raise InvalidArgumentError("comes before the last round has finished")
        if number != self._rounds:
            raise InvalidArgumentError(f"must be {self._rounds}: the rounds finished so far")
        self._outside = (dict(self._numbers), self._cards, self._steps, len(self.live_places))
        self._first_in_reach = len(self._sizes)
        return Event(BEGAN, number)

    cdef _finish_round(self):
        self._rounds += 1
        if self._rounds > limits.MAX_ROUNDS:
            raise InvalidArgumentError(f"a game has {limits.MAX_ROUNDS:,} rounds at most")
        if self._outside:
            self._numbers, self._cards, self._steps, kept = self._outside
            del self.live_places[kept:]
            del self._sizes[self._first_in_reach:], self._seen[self._first_in_reach:]
        self._outside, self._first_in_reach = None, 0

    cdef _read_pile(self, part):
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

    cdef _read_cards(self, int kind, part):
        cdef int pile = self._pile(part.pile, "pile"), second = 0
        cdef int size = self._sizes[pile], seen = self._seen[pile]
        cdef int count = _within(part.count, size if kind == SHUFFLED else 1, size, "count")
        if kind == MOVED:
            second = self._pile(part.to, "to")
            seen |= self._seen[second]
            self._sizes[pile] -= count
            self._sizes[second] += count
        elif kind == SHOWN:
            second = self._seat_set(part.seen_by)
            seen |= second
        self._steps += count
        if self._steps > MAX_CARD_STEPS:
            reason = f"a game shuffles, moves or shows {MAX_CARD_STEPS:,} cards at most"
            raise InvalidArgumentError(reason)
        cdef int sees = seen >> self._seat & 1, place
        listed = part.cards
        if len(listed) != count * sees:
            reason = f"must list {count} cards" if sees else "must be left out: they are not seen"
            raise InvalidArgumentError(reason, "cards")
        cards = tuple([intern(listed[place]) for place in range(count * sees)])
        for card in cards:
            if card not in self._names:
                raise InvalidArgumentError(f"{quote(card)} is in no pile", "cards")
        above = part.copies_above and _within(part.copies_above, 0, size - 1, "copiesAbove")
        cards = cards if sees else None
        return event_of((kind, pile, second, count, cards, above or None, seen, ""))

    cdef int _pile(self, str name, str field) except -1:
        cdef int number = self._numbers.get(name, -1)
        if number < 0:
            raise InvalidArgumentError(f"{quote(name)} is not a pile that is laid out", field)
        if number < self._first_in_reach:
            raise InvalidArgumentError(f"{quote(name)} was laid out outside this round", field)
        return number

    cdef int _seat_set(self, seats) except -1:
        cdef int place, found = 0
        for place in range(len(seats)):
            found |= 1 << _within(seats[place], 0, self._seats - 1, "seenBy")
        return found

    cdef tuple _strings(self, texts, str field, int most):
        cdef int count = len(texts), place
        cdef list names = [intern(texts[place]) for place in range(min(count, most))]
        if count > most or not all([0 < len(name) <= MAX_NAME for name in names]):
            reason = f"may list {most:,} names, each of 1 to {MAX_NAME} characters"
            raise InvalidArgumentError(reason, field)
        return tuple(names)


cdef inline event_of(tuple fields):
    # A named tuple's own constructor is Python code.
    return new_tuple(Event, fields)


# These two leave only the refusals to the shared checks, which are Python code.
cdef int _within(int number, int low, int high, str field) except? -1:
    return number if low <= number <= high else checks.in_range(number, low, high, field)


cdef int _seat_of(part, int seats) except -1:
    cdef int seat = part.seat
    if 0 < seat < seats or not seat and part.HasField("seat"):
        return seat
    return checks.required_seat(part, "seat", seats)


cdef str _text(str text, str field, int most=MAX_TEXT):
    if len(text) > most:
        raise InvalidArgumentError(f"may have {most:,} characters at most", field)
    return text


def _score(score, field):
    if not abs(score) <= limits.MAX_SCORE:
        raise InvalidArgumentError(f"must be within {limits.MAX_SCORE:,} of 0", field)
    return as_points(score)
