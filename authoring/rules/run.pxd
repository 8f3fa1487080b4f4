# One run of an author's function.

from libc.stdint cimport uint32_t, uint64_t

from facedown.authoring.rules.journal cimport (
    ANNOUNCED, ANSWERED, ASKED, BEGAN, ENDED, FINISHED, LAID, MOVED, NOTED, ROLLED, SCORED, SHOWN,
    SHUFFLED, Card, Happening, Journal, Question,
)
from facedown.authoring.rules.stack cimport Stack
from facedown.engine.rng cimport Rng

cdef enum:
    SEATS = 10

# How the rules picked a card.
cdef enum:
    BY_PLACE, BY_NAME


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
    cdef list history               # each open answer, with its seat, if it keeps its events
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
    cdef int shuffle(self, Stack pile) except -1
    cdef int roll(self, int sides) except -1
    cdef int choose_copy(self, Stack pile, int place) except -1
