cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.game cimport Outcome
from facedown.engine.tricks.play cimport FIRST_CALL_PHASE, Play
from facedown.engine.tricks.position cimport TrickGame


# They come in the order BLIND, BIDDING, EXCHANGING.
cdef enum:
    BIDDING = FIRST_CALL_PHASE
    BLIND = FIRST_CALL_PHASE + 1
    EXCHANGING = FIRST_CALL_PHASE + 2

cdef enum:
    MOST_SEATS = 4
    SPADES = 2
    NIL = 0

# The answers in the phase BLIND.
cdef enum:
    LOOK, BLIND_NIL

cdef enum:
    TRICK_POINTS = 10
    BLIND_DEFICIT = 100
    BIG_CONTRACT = 10
    BIG_CONTRACT_POINTS = 200

# What a side scores in a round, before any penalty for its bags.
cdef struct Line:
    int contract_points
    int nil_points
    int bags


# With partners there are four seats, and a seat's partner is seat ^ 2. A side's number is that of
# its first seat.
@cython.final
cdef class Spades(TrickGame):
    cdef bint partners, nil_tricks_help, ten_for_two_hundred
    cdef int nil_value, nil_pass, minimum_contract, bag_limit, bag_penalty
    cdef uint64_t trumps
    cdef uint64_t guarded           # the trumps if they must be broken, or else nothing
    cdef uint64_t trailing          # the seats that may bid a blind nil
    cdef int scores[MOST_SEATS]     # before this round, by side
    cdef int bags[MOST_SEATS]
    cdef int target, floor
    cdef int rounds_after           # at most
    cdef float round_variance, rise_per_round
    cdef float stakes[MOST_SEATS]   # by side: see `stake`

    cdef inline int side_of(self, int seat) noexcept nogil:
        return seat & 1 if self.partners else seat

    cdef inline int contract(self, const Play* play, int side) noexcept nogil:
        return max(play.calls[side], 0) + self.partners * max(play.calls[side ^ 2], 0)

    # The side's tricks that count towards its contract.
    cdef inline int counted(self, const Play* play, int side) noexcept nogil:
        return (
            play.taken[side] * (self.nil_tricks_help | (play.calls[side] != NIL))
            + self.partners * play.taken[side ^ 2]
            * (self.nil_tricks_help | (play.calls[side ^ 2] != NIL))
        )

    cdef Line line(self, const Play* play, int side) noexcept nogil
    cdef int _nil_points(self, const Play* play, int seat) noexcept nogil
    cdef int _penalty(self, int bags) noexcept nogil
    cdef float _owed_for(self, int bags, float rounds) noexcept nogil
    cdef bint _is_asked(self, const Play* play, int seat) noexcept nogil
    cdef uint64_t _calls(self, const Play* play) noexcept nogil
    cdef void _move_on(self, Play* play, int asked) noexcept nogil
    cdef void _call(self, Play* play, int move) noexcept nogil
    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil
