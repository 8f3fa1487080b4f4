# One guess at a whole game so far: which card made each hop. It is checked without the rules.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t

from facedown.engine.bits cimport lowest
from facedown.engine.rng cimport Rng
from facedown.authoring.dealing.script cimport Script
from facedown.authoring.rules.run cimport Card


# What a constraint counts, if not the cards of a pile.
cdef enum:
    MOVING = 0xfff1        # the card that makes the hop
    OVERTAKING = 0xfff2     # 1 if it came to its pile later than the next hop's card
    PRECEDING = 0xfff3      # the cards of its kind that came to its pile before it

cdef enum:
    PATTERNS = 256

# Just before a hop, a place must hold so many cards of a family.
cdef struct Constraint:
    int hop, place, family
    int least, most, count
    int weight              # grows while it stays unmet
    int line                # that it was guessed to explain, or -1 if it is certain
    int pattern                # the pattern that it follows from, or 0
    int next                # of the same hop, or -1


@cython.final
cdef class Trace:
    cdef Script script
    cdef int hops, cards
    cdef Card* movers           # by hop
    cdef uint16_t* piles        # by card and hop: where it is just before. The last is the end
    cdef uint64_t* hop_sets     # by card, those that it makes; and last, those ever constrained
    cdef int words              # in each set
    cdef uint8_t* free          # by hop: any card of the pile might have made it
    cdef uint8_t* named         # by hop: a replay has shown that the rules name its card
    cdef int* weights           # by hop: of showing the face that the seat saw
    cdef int* first_constraint      # by hop, or -1
    cdef uint8_t* revoked       # by pattern
    cdef Constraint* constraints
    cdef int constraint_count, constraint_room
    cdef int relative           # how many constraints compare cards, as those from OVERTAKING on do
    cdef list blocks

    cdef inline uint16_t* path(self, int card) noexcept:
        return self.piles + <size_t>card * (self.hops + 1)

    cdef inline uint64_t* hop_set(self, int card) noexcept:
        return self.hop_sets + <size_t>card * self.words

    cdef inline int next_hop(self, int a, int b, int c, int hop) noexcept:
        # The first from this one on that is in any of three sets. A card's set also has the end.
        cdef int word = hop >> 6
        cdef uint64_t found = ~<uint64_t>0 << (hop & 63)
        while True:
            found &= self.hop_set(a)[word] | self.hop_set(b)[word] | self.hop_set(c)[word]
            if found:
                return 64 * word + lowest(found)
            word, found = word + 1, ~<uint64_t>0

    cdef inline bint holds(self, int place, int hop, int card) noexcept:
        return self.movers[hop] == card if place == MOVING else self.path(card)[hop] == place

    cdef inline bint misleads(self, int hop) noexcept:
        # Whether the seat saw another face make this hop.
        cdef int face = self.script.hops[hop].face
        return face >= 0 and face != self.script.faces[self.movers[hop]]

    cdef inline bint meet(self, int a, int b, int hop) noexcept:
        # Whether either card could have made this hop.
        return (
            (self.movers[hop] == a or self.movers[hop] == b)
            and self.free[hop] and self.path(a)[hop] == self.path(b)[hop]
        )

    cdef Trace copy(self)
    cdef bytes save(self)
    cdef void restore(self, const Card* movers) noexcept
    # The nearest hop at which two cards meet: at or before this one, or -1; after it, or the end.
    cdef int meeting_before(self, int a, int b, int hop) noexcept
    cdef int meeting_after(self, int a, int b, int hop) noexcept
    # The two cards trade their hops from `start` up to `end`. Gives the change in unmet weight.
    cdef int swap(self, int a, int b, int start, int end) noexcept
    cdef int arrival(self, int card, int hop) noexcept
    # Whether a card stands in the way of the hop's own, for a place from OVERTAKING on.
    cdef bint blocks_hop(self, int place, int hop, int card) noexcept
    cdef int tally(self, int place, int hop, int family) noexcept
    cdef void constrain(
        self, int hop, int place, int family, int least, int most, int line, int pattern
    ) noexcept
    # Whether it was known to be wrong at a line. The constraints that said so gain weight.
    cdef bint foresaw(self, int line) noexcept
    # Drops the guessed constraints that this trace does not meet, and their patterns: all those
    # before the first wrong line, and those of the moves before the line that a replay reached.
    cdef void drop_unmet(self, int line, int reached) noexcept
    cdef void _drop_marked(self) noexcept
    cdef int _deal(self, Rng* rng) except -1


cdef inline int shortfall(const Constraint* constraint) noexcept:
    return max(constraint.least - constraint.count, constraint.count - constraint.most, 0)
