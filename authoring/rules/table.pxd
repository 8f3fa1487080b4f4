# What an author's function is handed, and the run of that function behind it.

cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from facedown.engine.rng cimport Rng

# A card of one run, numbered in the order in which the piles were laid out. Copies differ.
ctypedef uint16_t Card

# The kinds of event, as in events.py.
cdef enum:
    LAID, SHUFFLED, MOVED, SHOWN, ROLLED, ANNOUNCED, ASKED, ANSWERED, ENDED

cdef enum:
    SEATS = 10

# How the rules picked a card.
cdef enum:
    BY_PLACE, BY_NAME

cdef struct Happening:
    int kind
    int first               # the pile, the seat, or the die's sides
    int second              # the pile moved to, the seats shown to or seeing, the roll, or secrecy
    uint32_t seen           # the seats that see the cards, the choices or the answer
    int count
    const Card* cards
    int picked


cdef class Run


@cython.final
cdef class Pile:
    cdef Run run
    cdef readonly str name
    cdef int number
    cdef uint32_t seen
    cdef Card* cards            # with the top one last
    cdef int size, room
    cdef tuple snapshot         # their names, until the pile changes
    cdef int indexed            # the place last read by its index, or -1
    cdef int read_at            # the events so far when the rules last read it, or -1

    cdef tuple read(self)
    cdef int reserve(self, int more) except -1
    cdef int find(self, card, int* picked) except -1
    cdef Pile destination(self, to)
    cdef int send(self, Pile to, const Card* cards, int count, int picked) except -1


@cython.final
cdef class Question:
    cdef int seat
    cdef tuple moves
    cdef bint secret


cdef class Run:
    cdef readonly object function
    cdef readonly dict options
    cdef readonly int seats
    cdef readonly int side_count
    cdef readonly object generator
    cdef list names                 # by card, interned
    cdef list piles
    cdef dict newest                # the last pile of each name
    cdef dict namesakes             # how many piles have each name
    cdef int events, steps, unasked
    cdef readonly list log          # every event, or None if nobody will read them
    cdef list jottings              # or the events in a cheaper form, for `events_so_far`
    cdef list announcements
    cdef list history               # each open answer, with its seat
    cdef Question question          # None once the game is over
    cdef readonly tuple scores
    cdef Rng rng
    cdef bint hashing
    cdef uint64_t sights[SEATS]     # what each seat has seen since hashing began

    cdef uint32_t seats_of(self, seen_by, str argument) except? 0
    cdef int note(self, Happening* event, text) except -1
    cdef _event(self, const Happening* event, const Card* cards, text)
    cdef list events_so_far(self)
    cdef int advance(self, answer) except -1
    cdef int _finish(self, result) except -1
    cdef int answer(self, str move) except -1

    # What a kind of run may do in its own way.
    cdef int check(self, Happening* event, text) except -1
    cdef list names_of(self, cards)
    cdef int shuffle(self, Pile pile) except -1
    cdef int roll(self, int sides) except -1
    cdef int choose_copy(self, Pile pile, int place) except -1


cdef inline uint64_t mix(uint64_t state, uint64_t value) noexcept nogil:
    state = (state ^ value) * 0x9e3779b97f4a7c15ULL
    state = (state ^ (state >> 32)) * 0xbf58476d1ce4e5b9ULL
    return state ^ (state >> 29)


# Unlike Python's own hash, it is the same in every process.
cdef uint64_t text_hash(str text) noexcept
