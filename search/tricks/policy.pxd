# A learned policy for a trick game. It reads only the mover's hand and what is public.

from libc.stdint cimport uint64_t

from facedown.engine.game cimport State
from facedown.engine.tricks.play cimport Play
from facedown.engine.tricks.position cimport TrickGame
from facedown.search.network cimport Network
from facedown.search.tricks.decision cimport Features


cdef enum:
    # Each kind of decision has a head of rows to itself.
    HEAD_ROWS = 2048
    FIRST_OPTION_ROW = 1024


cdef class Policy:
    cdef TrickGame game
    cdef readonly Network network
    cdef uint64_t plain         # the cards that differ from their neighbours in rank alone
    cdef float noise            # of its choices: 1 draws from the softmax, and 0 takes the best
    cdef bint counts_tricks     # the result turns on tricks, and not on the points in them
    cdef bint signals           # partners tell each other things by the order of their cards

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil
    # Whether the rest of the round can change only its margin.
    cdef bint is_decided(self, const Play* play) noexcept nogil
    # At the end of a round with bids.
    cdef bint has_kept_bid(self, const Play* play, int seat) noexcept nogil
    # What training maximises, from a finished round. Its unit is `stake` at the decision.
    cdef float merit(self, const Play* play, int seat) noexcept nogil
    cdef float stake(self, const Play* play) noexcept nogil

    # One logit for each option.
    cdef void rate(self, const State* state, uint64_t legal, float* logits) noexcept nogil
    # Draws one of the legal moves, and of equals the lowest. The same luck makes the same cards
    # attractive, whatever was played before.
    cdef int choose(self, const State* state, uint64_t legal, uint64_t luck) noexcept nogil
    # Draws any of them, from logits that are known.
    cdef int pick(
        self, const State* state, uint64_t legal, const float* logits, uint64_t luck
    ) noexcept nogil
