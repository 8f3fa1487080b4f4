# cython: boundscheck=True, wraparound=True
"""One run of an author's function, with its piles. Every event of the game passes through it."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_DECREF, PyObject
from libc.string cimport memcpy, memmove

from facedown.engine.rng cimport draw

from collections.abc import Mapping, Sequence, Set
from enum import Enum
from operator import index as whole
from sys import intern

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError, TooLongError, rules_error
from facedown.authoring.rules.events import Event
from facedown.authoring.rules.values import as_points
from facedown.errors import InvalidArgumentError


cdef extern from "Python.h":
    int PyIter_Send(object generator, object value, PyObject** result) except -1

cdef int MAX_EVENTS = limits.MAX_EVENTS, MAX_CARD_STEPS = limits.MAX_CARD_STEPS
cdef int MAX_NAME = limits.MAX_NAME, MAX_ROUNDS = limits.MAX_ROUNDS
cdef int MAX_PILE_CARDS = limits.MAX_PILE_CARDS, MAX_SCORE = limits.MAX_SCORE
NEXT_ROUND = object()
UNPLAYED_ROUND = "a table.round(...) was never played: write yield from before it"
assert SEATS == limits.MAX_SEATS


class Everyone(Enum):
    EVERYONE = "everyone"

    def __repr__(self):
        return "facedown.EVERYONE"


EVERYONE = Everyone.EVERYONE


cdef uint64_t text_hash(str text) noexcept:
    cdef uint64_t state = 0xcbf29ce484222325ULL
    cdef Py_UCS4 letter
    for letter in text:
        state = (state ^ <uint64_t>letter) * 0x100000001b3ULL
    return state


cdef str checked_name(name, str what):
    if type(name) is not str:
        if not isinstance(name, str):
            raise MisuseError(f"{what} must be a string, not {type(name).__name__}: try str()")
        name = str.__str__(name)
    if not 0 < len(<str>name) <= MAX_NAME:
        raise MisuseError(f"{what} must have 1 to {MAX_NAME} characters")
    return <str>name


cdef checked_score(score):
    if not (hasattr(score, "__float__") and -MAX_SCORE <= score <= MAX_SCORE):
        raise MisuseError(f"a score must be a number within {MAX_SCORE:,} of 0")
    return score if type(score) is int else as_points(score)


cdef int checked_number(number, int low, int high, str what) except? -1:
    if type(number) is not int and not hasattr(number, "__index__"):
        raise MisuseError(f"{what} must be a whole number, not {type(number).__name__}")
    if not low <= number <= high:
        raise MisuseError(f"{what} must be from {low} to {high}", repr(number))
    return whole(number)


@cython.final
cdef class Pile:
    """Reads as a sequence of cards, with the top one last."""

    def __init__(self, *_):
        raise TypeError("piles come from table.pile")

    def __dealloc__(self):
        PyMem_Free(self.cards)

    cdef int touch(self) except -1:
        if self.round == self.run.round:
            return 0
        if self.round:
            raise MisuseError(f"{self.name!r} was cleared when its round ended")
        raise MisuseError(f"a round may not touch {self.name!r}, which was laid out outside it")

    cdef tuple read(self):
        self.touch()
        self.read_at, self.random = self.run.events, False
        return self.names()

    cdef tuple names(self):
        cdef int place
        if self.snapshot is None:
            self.snapshot = tuple([self.run.names[self.cards[place]] for place in range(self.size)])
        return self.snapshot

    cdef int reserve(self, int more) except -1:
        cdef Card* grown
        if self.size + more > self.room:
            if self.size + more > MAX_PILE_CARDS:
                raise MisuseError(f"a pile may hold {MAX_PILE_CARDS:,} cards at most")
            self.room = min(max(2 * (self.size + more), 32), MAX_PILE_CARDS)
            grown = <Card*>PyMem_Realloc(self.cards, self.room * sizeof(Card))
            if not grown:
                self.room = 0
                raise MemoryError
            self.cards = grown
        return 0

    cdef int find(self, card, int* picked) except -1:
        # Of several copies: the one just read by its index, or else the topmost.
        cdef list names = self.run.names
        cdef int place
        cdef bint interned
        self.touch()
        self.random = False
        if self.indexed >= 0 and names[self.cards[self.indexed]] is card:
            picked[0] = BY_PLACE
            return self.indexed
        picked[0] = BY_NAME
        for interned in range(2):
            if interned:
                card = intern(checked_name(card, "a card"))
            for place in range(self.size - 1, -1, -1):
                if names[self.cards[place]] is card:
                    return self.run.choose_copy(self, place)
        raise MisuseError(f"that card is not in {self.name!r}", repr(card))

    cdef void _raise_for(self, Pile to, int top) noexcept:
        # Each pile has a random order of its own in which it would draw these cards. A draw is as
        # random as ever, but one seat's extra draw no longer changes all the others' later ones.
        cdef uint64_t salt = mix(mix(mix(self.run.pairing, self.number), self.shuffles), to.number)
        cdef uint64_t best = 0
        cdef int place, chosen = top
        for place in range(top + 1):
            if mix(salt, self.cards[place]) >= best:
                best, chosen = mix(salt, self.cards[place]), place
        self.cards[top], self.cards[chosen] = self.cards[chosen], self.cards[top]

    cdef Pile destination(self, to):
        if type(to) is not Pile or (<Pile>to).run is not self.run:
            raise MisuseError(f"cards must go to a pile of this table, not {type(to).__name__}")
        self.touch()
        (<Pile>to).touch()
        return <Pile>to

    cdef int send(self, Pile to, const Card* cards, int count, int picked, int above) except -1:
        # The cards have left this pile already. `above` counts the copies that lay above one.
        cdef Happening event = Happening(
            MOVED, self.number, to.number, self.seen | to.seen, count, cards, picked
        )
        if count:
            to.reserve(count)
            memcpy(to.cards + to.size, cards, count * sizeof(Card))
            to.size += count
            self.snapshot = to.snapshot = None
            self.indexed = to.indexed = -1
            to.random = False
            self.run.emit(&event, above or None)
        return 0

    def shuffle(self):
        """Puts the cards in a random order."""
        self.touch()
        self.snapshot, self.indexed = None, -1
        self.run.shuffle(self)
        self.random, self.shuffles = not self.seen, self.shuffles + 1
        cdef Happening event = Happening(
            SHUFFLED, self.number, 0, self.seen, self.size, self.cards, BY_PLACE
        )
        self.run.emit(&event, None)

    def deal(self, to, count=1):
        """Moves cards from the top, one by one, and returns them."""
        cdef Card cards[1000]
        cdef Pile other = self.destination(to)
        cdef int dealt = checked_number(count, 0, 1000, "the count"), place
        if dealt > self.size:
            raise MisuseError(f"{self.name!r} has {self.size} cards, too few to deal {dealt}")
        for place in range(dealt):
            if self.random and self.run.pairing:
                self._raise_for(other, self.size - 1 - place)
            cards[place] = self.cards[self.size - 1 - place]
        self.size -= dealt
        self.send(other, cards, dealt, BY_PLACE, 0)
        return [self.run.names[cards[place]] for place in range(dealt)]

    def move(self, card, to):
        """Moves one card to the top of another pile."""
        cdef Pile other = self.destination(to)
        cdef int picked, place = self.find(card, &picked)
        cdef Card moved = self.cards[place]
        cdef int above = 0, higher
        for higher in range(place + 1, self.size if picked == BY_PLACE else 0):
            above += self.run.names[self.cards[higher]] is card
        self.size -= 1
        memmove(self.cards + place, self.cards + place + 1, (self.size - place) * sizeof(Card))
        self.send(other, &moved, 1, picked, above)

    def move_all(self, to):
        """Moves all the cards, in their order, to the top of another pile."""
        cdef Pile other = self.destination(to)
        cdef int count = self.size
        if other is not self:
            self.size = 0
            self.send(other, self.cards, count, BY_PLACE, 0)

    def show(self, card=None, to=EVERYONE):
        """Shows one card, or the whole pile, and leaves it there."""
        cdef uint32_t seats = self.run.seats_of(to, "to")
        cdef Happening event = Happening(
            SHOWN, self.number, seats, seats | self.seen, self.size, self.cards, BY_PLACE
        )
        self.touch()
        self.random = False
        if card is not None:
            event.cards, event.count = self.cards + self.find(card, &event.picked), 1
        if event.count:
            self.run.emit(&event, None)

    def __len__(self):
        self.touch()
        return self.size

    def __iter__(self):
        return iter(self.read())

    def __reversed__(self):
        return reversed(self.read())

    def __contains__(self, card):
        return card in self.read()

    def __getitem__(self, key):
        if type(key) is slice:
            return list(self.read())[key]
        cdef Py_ssize_t place = key
        self.touch()
        self.random = False
        if not -self.size <= place < self.size:
            raise IndexError(f"{self.name!r} has {self.size} cards, so none at {place}")
        self.read_at, self.indexed = self.run.events, place + self.size * (place < 0)
        return self.run.names[self.cards[self.indexed]]

    def __add__(self, other):
        return [*self.read(), *other]

    def __radd__(self, other):
        return [*other, *self.read()]

    def __eq__(self, other):
        # Two piles are two places, even when both are empty: `hands.index(hand)` relies on it.
        if isinstance(other, (list, tuple)):
            return self.read() == tuple(other)
        return True if self is other else NotImplemented

    def __hash__(self):
        # Unlike an address, it orders a set of piles alike in every run.
        return self.number

    def __repr__(self):
        return repr(list(self.read()))

    def copy(self):
        """Its cards, as a list."""
        return list(self.read())

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, _memo):
        return self.copy()

    def index(self, card, *limits):
        return self.read().index(card, *limits)

    def count(self, card):
        return self.read().count(card)


Sequence.register(Pile)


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
            if yielded is NEXT_ROUND:
                return 0
            if type(yielded) is not Question:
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
        if isinstance(result, Mapping) and set(result) == set(range(self.side_count)):
            result = [result[side] for side in range(self.side_count)]
        listed = hasattr(result, "__iter__") and not isinstance(result, (Mapping, Set, str))
        scores = tuple(result) if listed else ()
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
        if not self.question.secret:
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

    cdef int shuffle(self, Pile pile) except -1:
        cdef int place, other
        for place in range(pile.size - 1, 0, -1):
            other = ((draw(&self.rng) >> 32) * (place + 1)) >> 32
            pile.cards[place], pile.cards[other] = pile.cards[other], pile.cards[place]
        return 0

    cdef int roll(self, int sides) except -1:
        return 1 + <int>(((draw(&self.rng) >> 32) * sides) >> 32)

    cdef int choose_copy(self, Pile pile, int place) except -1:
        return place
