# cython: boundscheck=True, wraparound=True
"""The table and the piles that an author's function plays on, and one run of that function."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_DECREF, PyObject
from libc.string cimport memcpy, memmove

from facedown.engine.rng cimport draw

from collections.abc import Mapping, Sequence, Set
from copy import deepcopy
from enum import Enum
from operator import index as whole
from sys import intern

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError, TooLongError, rules_error
from facedown.authoring.rules.events import Event


cdef extern from "Python.h":
    int PyIter_Send(object generator, object value, PyObject** result) except -1

cdef int MAX_EVENTS = limits.MAX_EVENTS, MAX_CARD_STEPS = limits.MAX_CARD_STEPS
cdef int MAX_CHOICES = limits.MAX_CHOICES, MAX_NAME = limits.MAX_NAME
cdef int MAX_PILE_CARDS = limits.MAX_PILE_CARDS, MAX_SCORE = limits.MAX_SCORE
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


cdef inline str checked_name(name, str what):
    if type(name) is not str:
        if not isinstance(name, str):
            raise MisuseError(f"{what} must be a string, not {type(name).__name__}: try str()")
        name = str.__str__(name)
    if not 0 < len(<str>name) <= MAX_NAME:
        raise MisuseError(f"{what} must have 1 to {MAX_NAME} characters")
    return <str>name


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

    cdef tuple read(self):
        cdef int place
        self.read_at = self.run.events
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

    cdef Pile destination(self, to):
        if type(to) is not Pile or (<Pile>to).run is not self.run:
            raise MisuseError(f"cards must go to a pile of this table, not {type(to).__name__}")
        return <Pile>to

    cdef int send(self, Pile to, const Card* cards, int count, int picked) except -1:
        # The cards have left this pile already.
        cdef Happening event = Happening(
            MOVED, self.number, to.number, self.seen | to.seen, count, cards, picked
        )
        if count:
            to.reserve(count)
            memcpy(to.cards + to.size, cards, count * sizeof(Card))
            to.size += count
            self.snapshot = to.snapshot = None
            self.indexed = to.indexed = -1
            self.run.note(&event, None)
        return 0

    def shuffle(self):
        """Puts the cards in a random order."""
        self.snapshot, self.indexed = None, -1
        self.run.shuffle(self)
        cdef Happening event = Happening(
            SHUFFLED, self.number, 0, self.seen, self.size, self.cards, BY_PLACE
        )
        self.run.note(&event, None)

    def deal(self, to, count=1):
        """Moves cards from the top, one by one, and returns them."""
        cdef Card cards[1000]
        cdef Pile other = self.destination(to)
        cdef int dealt = checked_number(count, 0, 1000, "the count"), place
        if dealt > self.size:
            raise MisuseError(f"{self.name!r} has {self.size} cards, too few to deal {dealt}")
        for place in range(dealt):
            cards[place] = self.cards[self.size - 1 - place]
        self.size -= dealt
        self.send(other, cards, dealt, BY_PLACE)
        return [self.run.names[cards[place]] for place in range(dealt)]

    def move(self, card, to):
        """Moves one card to the top of another pile."""
        cdef Pile other = self.destination(to)
        cdef int picked, place = self.find(card, &picked)
        cdef Card moved = self.cards[place]
        self.size -= 1
        memmove(self.cards + place, self.cards + place + 1, (self.size - place) * sizeof(Card))
        self.send(other, &moved, 1, picked)

    def move_all(self, to):
        """Moves all the cards, in their order, to the top of another pile."""
        cdef Pile other = self.destination(to)
        cdef int count = self.size
        if other is not self:
            self.size = 0
            self.send(other, self.cards, count, BY_PLACE)

    def show(self, card=None, to=EVERYONE):
        """Shows one card, or the whole pile, and leaves it there."""
        cdef uint32_t seats = self.run.seats_of(to, "to")
        cdef Happening event = Happening(
            SHOWN, self.number, seats, seats | self.seen, self.size, self.cards, BY_PLACE
        )
        if card is not None:
            event.cards, event.count = self.cards + self.find(card, &event.picked), 1
        if event.count:
            self.run.note(&event, None)

    def __len__(self):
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


@cython.final
cdef class Question:
    """What `table.ask` gives, for the rules to yield."""


@cython.final
cdef class Table:
    """All the cards, luck and talk of one game go through it."""

    cdef Run run
    cdef readonly int seats

    def __init__(self, *_):
        raise TypeError("a game's function is given its table")

    def pile(self, name, cards=(), seen_by=()):
        """A new pile. Everyone knows what it starts with; `seen_by` goes on seeing it."""
        cdef Run run = self.run
        cdef Pile pile = Pile.__new__(Pile)
        cdef str plain = checked_name(name, "a pile's name")
        pile.run, pile.number, pile.seen = run, len(run.piles), run.seats_of(seen_by, "seen_by")
        pile.indexed = pile.read_at = -1
        cdef list names = run.names_of(cards)
        if pile.number >= limits.MAX_PILES or len(run.names) + len(names) > limits.MAX_CARDS:
            raise TooLongError(
                f"a game may lay out {limits.MAX_PILES:,} piles and {limits.MAX_CARDS:,} cards"
            )
        pile.reserve(len(names))
        while pile.size < len(names):
            pile.cards[pile.size] = len(run.names) + pile.size
            pile.size += 1
        pile.name = plain
        while pile.name in run.namesakes:
            run.namesakes[plain] += 1
            pile.name = f"{plain} #{run.namesakes[plain]}"
        run.namesakes[pile.name] = 1
        run.newest[plain] = run.newest[pile.name] = pile
        run.names += names
        run.piles.append(pile)
        cdef Happening event = Happening(
            LAID, pile.number, pile.seen, <uint32_t>-1, pile.size, pile.cards, BY_PLACE
        )
        run.note(&event, pile.name)
        return pile

    def roll(self, sides):
        """A public die, from 1 to `sides`."""
        cdef int most = checked_number(sides, 1, limits.MAX_DIE, "a die's sides")
        cdef Happening event = Happening(ROLLED, most, self.run.roll(most), 0, 0, NULL, 0)
        self.run.note(&event, None)
        return event.second

    def announce(self, text):
        """Tells everyone something."""
        cdef Happening event = Happening(ANNOUNCED, 0, 0, <uint32_t>-1, 0, NULL, 0)
        text = text if type(text) is str else str.__str__(str(text))
        if len(text) > limits.MAX_TEXT:
            raise MisuseError(f"an announcement may have {limits.MAX_TEXT:,} characters at most")
        self.run.note(&event, text)
        self.run.announcements.append(text)

    def ask(self, seat, moves, secret=False):
        """Yield this, and get back the one of `moves` that the seat picks."""
        cdef Question question = Question.__new__(Question)
        question.seat = checked_number(seat, 0, self.seats - 1, "the seat")
        question.secret = secret
        question.moves = (<Pile>moves).read() if type(moves) is Pile else tuple(moves)
        for move in question.moves:
            if checked_name(move, "a move") is not move:
                question.moves = tuple([checked_name(each, "a move") for each in question.moves])
                break
        if not question.moves:
            raise MisuseError(f"seat {question.seat} is asked, but has no move to choose")
        if len(question.moves) > MAX_CHOICES and len(set(question.moves)) > MAX_CHOICES:
            raise MisuseError(f"a seat may be offered {MAX_CHOICES:,} moves at most")
        self.run.unasked += 1
        return question


cdef class Run:
    """One run of the rules, with luck from `rng`. It waits at each question."""

    def __cinit__(self, setup, *_):
        self.function, self.options = setup.function, setup.options
        self.seats, self.side_count = setup.seats, setup.side_count
        if not 0 < self.seats <= SEATS:
            raise ValueError("no such number of seats")
        self.names, self.piles, self.newest, self.namesakes = [], [], {}, {}
        self.announcements, self.history = [], []

    def close(self):
        """Frees the run at once. Its piles and its generator refer back to it."""
        self.generator = None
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

    cdef int note(self, Happening* event, text) except -1:
        cdef uint64_t public, private
        cdef int i
        self.check(event, text)
        self.events += 1
        self.steps += event.count * (event.kind != LAID)
        if self.events > MAX_EVENTS or self.steps > MAX_CARD_STEPS:
            raise TooLongError(
                f"the game has not ended after {MAX_EVENTS:,} events, "
                f"or {MAX_CARD_STEPS:,} cards shuffled, moved or shown"
            )
        if self.log is not None:
            self.log.append(self._event(event, event.cards, text))
        elif self.jottings is not None:
            self.jottings.append((
                (<char*>event)[:sizeof(Happening)],
                (<char*>event.cards)[:event.count * sizeof(Card)],
                text,
            ))
        if self.hashing:
            public = mix(mix(event.kind + 16 * event.count, event.first), event.second)
            private = mix(public, text_hash(text)) if type(text) is str else public
            for i in range(event.count):
                private = mix(private, text_hash(self.names[event.cards[i]]))
            for i in range(self.seats):
                self.sights[i] = mix(self.sights[i], private if event.seen >> i & 1 else public)
        return 0

    cdef _event(self, const Happening* event, const Card* cards, text):
        cdef int i
        names = tuple([self.names[cards[i]] for i in range(event.count)])
        return Event(event.kind, event.first, event.second, event.count, names, text, event.seen)

    cdef list events_so_far(self):
        # Most policies never ask. Once one has, the run keeps its log as it goes.
        cdef Happening event
        cdef bytes head, cards
        if self.log is None:
            self.log = []
            for head, cards, text in self.jottings:
                memcpy(&event, <char*>head, sizeof(Happening))
                self.log.append(self._event(&event, <const Card*><char*>cards, text))
        return self.log

    cdef int advance(self, answer) except -1:
        # Runs the rules up to their next question, or to their end.
        cdef PyObject* result = NULL
        cdef Table table
        cdef Happening event
        self.question = None
        try:
            if self.generator is None:
                table = Table.__new__(Table)
                table.run, table.seats = self, self.seats
                self.generator = self.function(table, **{
                    name: deepcopy(value) if type(value) in (list, dict) else value
                    for name, value in self.options.items()
                })
            waits = PyIter_Send(self.generator, answer, &result)
            yielded = <object>result
            Py_DECREF(yielded)
            if not waits:
                return self._finish(yielded)
            if type(yielded) is not Question:
                raise MisuseError(f"yield table.ask(...), not {type(yielded).__name__}")
            self.question = <Question>yielded
            self.unasked -= 1
            event = Happening(
                ASKED, self.question.seat, self.question.secret, 1 << self.question.seat, 0, NULL, 0
            )
            return self.note(&event, self.question.moves)
        except (Exception, SystemExit) as error:
            raise rules_error(self.function, error, self.generator) from error

    cdef int _finish(self, result) except -1:
        cdef Happening event = Happening(ENDED, 0, 0, <uint32_t>-1, 0, NULL, 0)
        if self.unasked > 0:
            raise MisuseError("a table.ask(...) was never put to its seat: write yield before it")
        if isinstance(result, Mapping) and set(result) == set(range(self.side_count)):
            result = [result[side] for side in range(self.side_count)]
        listed = hasattr(result, "__iter__") and not isinstance(result, (Mapping, Set, str))
        scores = tuple(result) if listed else ()
        if len(scores) != self.side_count:
            reason = f"it must return a list of {self.side_count} scores, one for each side"
            raise MisuseError(reason, repr(result))
        for score in scores:
            if not (hasattr(score, "__float__") and -MAX_SCORE <= score <= MAX_SCORE):
                raise MisuseError(f"a score must be a number within {MAX_SCORE:,} of 0")
        self.scores = tuple([float(score) for score in scores])
        return self.note(&event, self.scores)

    cdef int answer(self, str move) except -1:
        cdef int seat = self.question.seat
        cdef Happening event = Happening(
            ANSWERED, seat, 0, 1 << seat if self.question.secret else <uint32_t>-1, 0, NULL, 0
        )
        try:
            self.note(&event, move)
        except TooLongError as error:
            raise rules_error(self.function, error, self.generator) from error
        if not self.question.secret:
            self.history.append((seat, move))
        return self.advance(move)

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


@cython.final
cdef class Recording(Run):
    """The run behind a match: it takes its luck from a `Chance`, and keeps every event."""

    cdef object chance
    cdef int shuffles, rolls

    def __init__(self, _setup, chance):
        self.chance = chance
        self.log = []
        self.advance(None)

    def play(self, str move not None):
        if self.question is None or move not in self.question.moves:
            raise ValueError("illegal move")
        self.answer(intern(move))

    cdef int check(self, Happening* event, text) except -1:
        # A message cannot hold half of a surrogate pair.
        cdef int i
        if event.kind == LAID:
            "".join([self.names[event.cards[i]] for i in range(event.count)]).encode()
        if text is not None and event.kind != ENDED:
            "".join(text).encode()
        return 0

    cdef int shuffle(self, Pile pile) except -1:
        cdef int place
        copies = {}
        for place in range(pile.size):
            copies.setdefault(self.names[pile.cards[place]], []).append(pile.cards[place])
        order = self.chance.shuffle(f"shuffle/{self.shuffles}", pile.read())
        self.shuffles += 1
        for place in range(pile.size):
            pile.cards[place] = copies[order[place]].pop()
        pile.snapshot = None
        return 0

    cdef int roll(self, int sides) except -1:
        self.rolls += 1
        return 1 + self.chance.pick(f"roll/{self.rolls - 1}", sides)
