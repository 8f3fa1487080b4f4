"""The events of a game, in a form that costs next to nothing to keep."""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memcpy, memset

cdef enum:
    MOST_CARDS = 2000


@cython.final
@cython.freelist(8)
@cython.no_gc
cdef class Question:
    """What `table.ask` gives, for the rules to yield."""


@cython.final
cdef class Journal:
    def __cinit__(self, list names not None):
        self.names, self.texts = names, []

    def __dealloc__(self):
        PyMem_Free(self.jottings)
        PyMem_Free(self.cards)

    cdef int add(self, const Happening* event, text) except -1:
        if self.length == self.room:
            self.jottings = <Jotting*>resized(self.jottings, 2 * (self.room + 64) * sizeof(Jotting))
            self.room = 2 * (self.room + 64)
        cdef int needed = self.card_count + event.count
        if needed >= self.card_room:
            self.cards = <Card*>resized(self.cards, 2 * (needed + 128) * sizeof(Card))
            self.card_room = 2 * (needed + 128)
        self.texts.append(text)
        self.jottings[self.length] = Jotting(event[0], self.card_count)
        if event.count:
            memcpy(self.cards + self.card_count, event.cards, event.count * sizeof(Card))
        self.length, self.card_count = self.length + 1, needed
        return 0

    cdef int cut(self, int length) except -1:
        if length < self.length:
            self.length, self.card_count = length, self.jottings[length].first_card
            del self.texts[length:]
        self.cuts += 1
        return 0


def journal_of(events, int seat):
    """Of a seat's log, as a `LogReader` has read it. What the seat missed is not in it."""
    cdef Journal journal = Journal([""])
    cdef Card cards[MOST_CARDS]
    cdef Happening event
    cdef Question question
    cdef int place
    cdef int kind, size
    cdef tuple names
    cdef dict numbers = {}
    for line in events:
        # A slice is a plain tuple, which unpacks sooner than a named one.
        kind, first, second, size, names, text, _, prompt = line[:]
        if not 0 <= size <= MOST_CARDS:
            raise ValueError("no pile is so large")
        seen = names if kind <= SHOWN else text
        event = Happening(kind, first, second, (seen is not None) << seat, size, &cards[0], 0)
        memset(cards, 0, size * sizeof(Card))
        for place, name in enumerate(names[:size] if names else ()):
            cards[place] = numbers.setdefault(name, len(journal.names))
            if cards[place] == len(journal.names):
                journal.names.append(name)
        if kind == ASKED:
            question = Question.__new__(Question)
            question.seat, question.secret, question.prompt = first, second, prompt
            question.moves, text = tuple(sorted(text or ())), question
        journal.add(&event, text)
    return journal
