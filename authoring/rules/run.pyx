# cython: boundscheck=True, wraparound=True
"""One run of an author's function. Every event of the game passes through it."""

from cpython.ref cimport Py_DECREF, PyObject

from facedown.authoring.rules.arguments cimport checked_name, checked_number, checked_score
from facedown.authoring.rules.hashes cimport mix, text_hash
from facedown.engine.rng cimport draw

from collections.abc import Mapping, Set
from enum import Enum
from sys import intern

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError, TooLongError, rules_error
from facedown.authoring.rules.events import Event
from facedown.errors import InvalidArgumentError


cdef extern from "Python.h":
    int PyIter_Send(object generator, object value, PyObject** result) except -1

cdef int MAX_EVENTS = limits.MAX_EVENTS, MAX_CARD_STEPS = limits.MAX_CARD_STEPS
cdef int MAX_ROUNDS = limits.MAX_ROUNDS
NEXT_ROUND = object()
UNPLAYED_ROUND = "a table.round(...) was never played: write yield from before it"
assert SEATS == limits.MAX_SEATS


class Everyone(Enum):
    EVERYONE = "everyone"

    def __repr__(self):
        return "facedown.EVERYONE"


EVERYONE = Everyone.EVERYONE


cdef tuple _listed(result, int sides):
    if isinstance(result, Mapping) and set(result) == set(range(sides)):
        return tuple([result[side] for side in range(sides)])
    is_listed = hasattr(result, "__iter__") and not isinstance(result, (Mapping, Set, str))
    return tuple(result) if is_listed else ()


cdef class Run:
    """One run of the rules, with luck from `rng`. It waits at each question."""

    def __cinit__(self, setup, *_):
        self.function, self.options, self.start = setup.function, setup.options, setup.start
        self.seats, self.side_count = setup.seats, setup.side_count
        if not 0 < self.seats <= SEATS:
            raise ValueError("no such number of seats")
        self.names, self.piles, self.newest, self.namesakes = [], [], {}, {}
        self.announcements, self.history, self.notes = [], [], {}
        self.totals, self.stop_after = [0] * self.side_count, MAX_ROUNDS

    def close(self):
        """Frees the run at once. Its piles and its generator refer back to it."""
        self.closed = True
        self.generator = self.outside = None
        self.piles.clear()
        self.newest.clear()

    cdef uint32_t seats_of(self, seen_by, str argument) except? 0:
        cdef uint32_t seats = 0
        if seen_by is EVERYONE:
            return (1 << self.seats) - 1
        if seen_by is None:
            return 0
        several = type(seen_by) is not int and hasattr(seen_by, "__iter__")
        for seat in seen_by if several else (seen_by,):
            seats |= 1 << checked_number(seat, 0, self.seats - 1, argument)
        return seats

    cdef int emit(self, Happening* event, text) except -1:
        cdef uint64_t public, private
        cdef int i
        if self.closed:
            # This is a `finally` in the rules, of a game that is being thrown away.
            return 0
        self.check(event, text)
        self.events += 1
        self.steps += event.count * (event.kind != LAID)
        if self.events > MAX_EVENTS or self.steps > MAX_CARD_STEPS:
            raise TooLongError(
                f"the game has not ended after {MAX_EVENTS:,} events, "
                f"or {MAX_CARD_STEPS:,} cards shuffled, moved or shown"
            )
        told = self.question if event.kind == ASKED else text
        if self.log is not None:
            self.log.append(self._event(event, told))
        if self.journal is not None:
            self.journal.add(event, told)
        if self.hashing:
            public = mix(mix(event.kind + 16 * event.count, event.first), event.second)
            private = mix(public, text_hash(text)) if type(text) is str else public
            for i in range(event.count):
                private = mix(private, text_hash(self.names[event.cards[i]]))
            for i in range(self.seats):
                self.sights[i] = mix(self.sights[i], private if event.seen >> i & 1 else public)
        return 0

    cdef _event(self, const Happening* event, text):
        cdef int i
        names = tuple([self.names[event.cards[i]] for i in range(event.count)])
        prompt = ""
        if type(text) is Question:
            text, prompt = (<Question>text).moves, (<Question>text).prompt
        return Event(
            event.kind, event.first, event.second, event.count, names, text, event.seen, prompt
        )

    cdef list events_so_far(self):
        # Most policies never ask. Once one has, the run keeps its log as it goes.
        cdef Journal journal = self.journal
        if self.log is None:
            self.log = [
                self._event(journal.at(line), journal.texts[line]) for line in range(journal.length)
            ]
        return self.log

    cdef int advance(self, answer) except -1:
        # Runs the rules up to their next question, or to their end.
        cdef PyObject* result = NULL
        cdef Happening event
        self.question = None
        try:
            if self.generator is None:
                self.generator = self.start(self)
            waits = PyIter_Send(self.generator, answer, &result)
            yielded = <object>result
            Py_DECREF(yielded)
            if not waits:
                return self._finish(yielded)
            if type(yielded) is not Question:
                if yielded is NEXT_ROUND:
                    return 0
                raise MisuseError(f"yield table.ask(...), not {type(yielded).__name__}")
            self.question, self.has_asked = <Question>yielded, True
            self.unasked -= 1
            event = Happening(
                ASKED, self.question.seat, self.question.secret, 1 << self.question.seat, 0, NULL, 0
            )
            return self.emit(&event, self.question.moves)
        except (Exception, SystemExit) as error:
            # Luck that a record lacks is no fault of the rules, nor is an option that they refuse.
            if type(error) is InvalidArgumentError and error.field.startswith("chance."):
                raise
            if type(error) is InvalidArgumentError and not self.has_asked:
                raise error.within("rules") from None
            raise rules_error(self.function, error, self.generator) from error

    cdef int _finish(self, result) except -1:
        cdef Happening event = Happening(ENDED, 0, 0, <uint32_t>-1, 0, NULL, 0)
        if self.unasked > 0:
            raise MisuseError("a table.ask(...) was never put to its seat: write yield before it")
        if self.round_waits:
            raise MisuseError(UNPLAYED_ROUND)
        scores = tuple(result) if type(result) is list else _listed(result, self.side_count)
        if len(scores) != self.side_count:
            reason = f"it must return a list of {self.side_count} scores, one for each side"
            raise MisuseError(reason, repr(result))
        self.scores = tuple([float(checked_score(score)) for score in scores])
        return self.emit(&event, self.scores)

    cdef int answer(self, str move) except -1:
        cdef int seat = self.question.seat
        cdef Happening event = Happening(
            ANSWERED, seat, 0, 1 << seat if self.question.secret else <uint32_t>-1, 0, NULL, 0
        )
        try:
            self.emit(&event, move)
        except TooLongError as error:
            raise rules_error(self.function, error, self.generator) from error
        # A policy reads only a run that keeps its events.
        if not self.question.secret and (self.journal is not None or self.log is not None):
            self.history.append((seat, move))
        return self.advance(move)

    cdef int begin_round(self) except -1:
        cdef Happening event = Happening(BEGAN, self.rounds, 0, <uint32_t>-1, 0, NULL, 0)
        self.before = Mark(
            self.events, self.journal.length if self.journal else len(self.log or ()), self.steps,
            len(self.piles), len(self.names), len(self.announcements), len(self.history),
        )
        self.outside = (self.newest.copy(), self.namesakes.copy(), self.notes.copy())
        self.round = self.rounds + 1
        return self.emit(&event, None)

    cdef tuple given_round(self):
        return None

    cdef int end_round(self) except -1:
        cdef Mark before = self.before
        self.round, self.events, self.steps = 0, before.events, before.steps
        self.newest, self.namesakes, self.notes = self.outside
        del self.piles[before.piles:], self.names[before.cards:]
        del self.announcements[before.announcements:], self.history[before.answers:]
        if self.log is not None:
            del self.log[before.kept:]
        if self.journal is not None:
            self.journal.cut(before.kept)
        return 0

    cdef int check(self, Happening* event, text) except -1:
        return 0

    cdef list names_of(self, cards):
        return [intern(checked_name(card, "a card")) for card in cards]

    cdef int shuffle(self, Stack pile) except -1:
        cdef int place, other
        for place in range(pile.size - 1, 0, -1):
            other = ((draw(&self.rng) >> 32) * (place + 1)) >> 32
            pile.cards[place], pile.cards[other] = pile.cards[other], pile.cards[place]
        return 0

    cdef int roll(self, int sides) except -1:
        return 1 + <int>(((draw(&self.rng) >> 32) * sides) >> 32)

    cdef int choose_copy(self, Stack pile, int place) except -1:
        return place
