# cython: boundscheck=True, wraparound=True
"""A pile as the rules handle it."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memmove

from facedown.authoring.rules.arguments cimport checked_name, checked_number
from facedown.authoring.rules.hashes cimport mix
from facedown.authoring.rules.journal cimport MOVED, SHOWN, SHUFFLED, Happening
from facedown.authoring.rules.run cimport BY_NAME, BY_PLACE

from collections.abc import Sequence
from sys import intern

from facedown.authoring.rules.blame import MisuseError
from facedown.authoring.rules.run import EVERYONE


@cython.final
cdef class Pile(Stack):
    """Reads as a sequence of cards, with the top one last."""

    def __init__(self, *_):
        raise TypeError("piles come from table.pile")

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

    cdef int find(self, card, int* picked) except -1:
        # Of several copies: the one just read by its index, or else the topmost.
        cdef list names = self.card_names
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
        return [self.card_names[cards[place]] for place in range(dealt)]

    def move(self, card, to):
        """Moves one card to the top of another pile."""
        cdef Pile other = self.destination(to)
        cdef int picked, place = self.find(card, &picked)
        cdef Card moved = self.cards[place]
        cdef int above = 0, higher
        for higher in range(place + 1, self.size if picked == BY_PLACE else 0):
            above += self.card_names[self.cards[higher]] is card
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
        return self.card_names[self.cards[self.indexed]]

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
        cdef tuple names = self.read()
        cdef int place
        for place in range(0 if limits else self.size):
            # A proof's stand-in for an unseen card must notice that it is compared.
            if type(names[place]) is not str:
                break
            if names[place] is card:
                return place
        return names.index(card, *limits)

    def count(self, card):
        return self.read().count(card)


Sequence.register(Pile)
