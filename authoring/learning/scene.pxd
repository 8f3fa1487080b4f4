cimport cython

from facedown.authoring.learning.inputs cimport Inputs, Key
from facedown.authoring.learning.memory cimport ZONES, Counts, Memory, Zone
from facedown.authoring.learning.phrases cimport SUITS, Phrasebook
from facedown.authoring.rules.run cimport SEATS

cdef enum:
    FEW = 8             # cards of an open zone, such as a trick, that are each described in full
    HANDFUL = 26        # the same for a hand


@cython.final
cdef class Scene:
    cdef Phrasebook book
    cdef Inputs inputs
    cdef int seats, side_count
    cdef int sides[SEATS]

    # Of the seat that is to move.
    cdef Memory memory
    cdef int seat
    cdef Key keys[ZONES]        # each zone's name, with its owner counted from that seat
    cdef int live[ZONES]        # the zones with known cards
    cdef int live_count
    cdef Key badges[SUITS]      # what singles each suit out: a note names it, or it was led

    cdef void set(self, Memory memory) noexcept
    # How a card stands to each zone, to the unseen cards, and to what others have done.
    cdef void describe_card(self, Key subject, int face, float share) noexcept
    cdef void describe_top(self, Key subject, const Zone* zone, int face, float share) noexcept
    # A zone's known cards, and what they make together.
    cdef void describe_cards(self, Key subject, const Zone* zone) noexcept
    cdef int kin(self, const Counts* counts, int face) noexcept
    cdef int order(self, const Counts* counts, int face, int most) noexcept
    cdef bint is_hand(self, const Zone* zone) noexcept

    # Seats are counted on from the one that is to move, which is 1. 0 is nobody.
    cdef inline int who(self, int seat) noexcept:
        return 0 if seat < 0 else 1 + seat - self.seat + self.seats * (seat < self.seat)
