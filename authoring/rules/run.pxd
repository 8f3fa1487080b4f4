# One run of an author's function, and the piles that it plays with.

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from facedown.authoring.rules.journal cimport (
    ANNOUNCED, ANSWERED, ASKED, BEGAN, ENDED, FINISHED, LAID, MOVED, NOTED, ROLLED, SCORED, SHOWN,
    SHUFFLED, Card, Happening, Journal, Question,
)
from facedown.engine.rng cimport Rng

cdef enum:
    SEATS = 10

# How the rules picked a card.
cdef enum:
    BY_PLACE, BY_NAME


cdef class Run


@cython.final
cdef class Pile:
    cdef Run run
    cdef readonly str name
    cdef int number
    cdef int round              # that laid it out, as in Run
    cdef uint32_t seen
    cdef Card* cards            # with the top one last
    cdef int size, room
    cdef tuple snapshot         # their names, until the pile changes
    cdef int indexed            # the place last read by its index, or -1
    cdef int read_at            # the events so far when the rules last read it, or -1
    cdef bint random            # shuffled unseen, and nobody has looked at it or added to it since
    cdef int shuffles

    # The rules may touch a pile only in the round that laid it out.
    cdef int touch(self) except -1
    cdef tuple names(self)
    cdef tuple read(self)
    cdef int reserve(self, int more) except -1
    cdef int find(self, card, int* picked) except -1
    cdef void _raise_for(self, Pile to, int top) noexcept
    cdef Pile destination(self, to)
    cdef int send(self, Pile to, const Card* cards, int count, int picked, int above) except -1


# How much there was of each when a round began.
cdef struct Mark:
    int events, kept, steps, piles, cards, announcements, answers


cdef class Run:
    cdef readonly object function
    cdef readonly dict options
    cdef object start               # calls the function, with a table for this run
    cdef readonly int seats
    cdef readonly int side_count
    cdef readonly object generator
    cdef list names                 # by card, interned
    cdef list piles
    cdef dict newest                # the last pile of each name
    cdef dict namesakes             # how many piles have each name
    cdef int events, steps, unasked
    cdef readonly list log          # every event, or None if nobody will read them
    cdef Journal journal            # the same in a cheaper form, or None
    cdef list announcements
    cdef list history               # each open answer, with its seat
    cdef Question question          # None once the game is over, or has stopped before a round
    cdef readonly tuple scores      # None until it is over
    cdef readonly list totals       # what `table.score` has given each side
    cdef dict notes
    cdef readonly int rounds        # finished
    cdef int round                  # the open one, from 1, or else 0
    cdef int stop_after             # so many rounds; `advance` then takes what `given_round` gives
    cdef bint has_asked, round_waits, closed
    cdef Mark before
    cdef tuple outside              # `newest`, `namesakes` and `notes`, during a round
    cdef object result              # of the last round
    cdef object round_function      # the same
    cdef Rng rng
    cdef uint64_t pairing           # unless 0, the luck by which cards come from `random` piles
    cdef bint hashing
    cdef uint64_t sights[SEATS]     # what each seat has seen since hashing began

    cdef uint32_t seats_of(self, seen_by, str argument) except? 0
    cdef int emit(self, Happening* event, text) except -1
    cdef _event(self, const Happening* event, text)
    cdef list events_so_far(self)
    cdef int advance(self, answer) except -1
    cdef int _finish(self, result) except -1
    cdef int answer(self, str move) except -1
    cdef int begin_round(self) except -1

    # What a kind of run may do in its own way.
    # The result and the scores of the round that is about to begin, if it need not be played.
    cdef tuple given_round(self)
    cdef int end_round(self) except -1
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

# They refuse what the rules may not pass, with `what` as its name in the error.
cdef str checked_name(name, str what)
cdef int checked_number(number, int low, int high, str what) except? -1
cdef checked_score(score)
