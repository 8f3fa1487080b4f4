cimport cython
from cpython.mem cimport PyMem_Realloc
from libc.stdint cimport uint16_t, uint32_t

# A card of one run, numbered in the order in which the piles were laid out. Copies differ.
ctypedef uint16_t Card

# The kinds of event, as in events.py.
cdef enum:
    LAID, SHUFFLED, MOVED, SHOWN, ROLLED, ANNOUNCED, ASKED, ANSWERED, ENDED
    SCORED, NOTED, BEGAN, FINISHED

cdef struct Happening:
    int kind
    int first               # the pile, the seat, the side, the round, or the die's sides
    int second              # the pile moved to, the seats shown to or seeing, the roll, or secrecy
    uint32_t seen           # the seats that see the cards, the choices or the answer
    int count
    const Card* cards
    int picked

cdef struct Jotting:
    Happening event
    int first_card          # in the journal's `cards`, which may move


@cython.final
cdef class Question:
    cdef int seat
    cdef tuple moves
    cdef bint secret
    cdef str prompt


@cython.final
cdef class Journal:
    cdef list names         # by card
    cdef list texts         # by event, as in `Event`, but a `Question` for a question
    cdef Jotting* jottings
    cdef Card* cards
    cdef int length, room, card_count, card_room
    cdef int cuts           # how often events have been taken out

    cdef int add(self, const Happening* event, text) except -1
    cdef int cut(self, int length) except -1

    # It is valid until the next `add`.
    cdef inline const Happening* at(self, int line) noexcept:
        self.jottings[line].event.cards = self.cards + self.jottings[line].first_card
        return &self.jottings[line].event


cdef inline void* resized(void* block, size_t size) except NULL:
    cdef void* grown = PyMem_Realloc(block, size)
    if not grown:
        raise MemoryError
    return grown
