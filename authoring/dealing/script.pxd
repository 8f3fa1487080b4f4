# A seat's log, laid out for replaying. Each card that is shuffled, moved or shown makes one *hop*.

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t

from facedown.engine.rng cimport Rng, draw


cdef enum:
    # Where the cards of a shuffle wait, until each hops to its place.
    SHUFFLING = 0xfff0
    NO_CARD = 0xffff
    UNSEEN = -1

cdef struct Line:
    # As in a Happening. But a score or a note is an announcement, with its true kind in `second`.
    int kind, first, second, count
    int hop                             # the first that comes with it, or after it

cdef struct Hop:
    uint16_t source, target             # piles; NO_CARD in the empty hop before a shuffle
    int16_t face                        # that the seat saw, or UNSEEN
    int line


@cython.final
cdef class Script:
    cdef readonly object setup
    cdef readonly int seat
    cdef readonly list events
    cdef readonly object lexicon
    cdef int length, hop_count, pile_count, card_count, face_count
    cdef Line* lines
    cdef Hop* hops
    cdef list texts                     # by line
    cdef list names                     # by card
    cdef int16_t* faces                 # by card
    cdef int* kinds                     # by card: its smallest family of several faces, or its face
    cdef uint16_t* homes                # by card: the pile that it starts in
    cdef uint32_t* seen                 # by pile: the seats that see it
    cdef const uint8_t* members         # see Lexicon
    cdef readonly list secrets          # the lines of the answers that the seat missed
    cdef dict sequels                   # by such a line: the hops that its answer may name
    cdef int pending                    # from this line on there are only questions and answers
    cdef frozenset without              # the heuristics that are left out
    cdef list blocks

    cdef inline bint hides(self, int pile) noexcept:
        return not self.seen[pile] >> self.seat & 1

    cdef inline bint is_in(self, int family, int card) noexcept:
        return self.members[family * self.face_count + self.faces[card]]


cdef inline void* allocate(list blocks, size_t size) except NULL:
    # Zeroed memory, which `blocks` owns.
    cdef bytearray block = bytearray(size + 1)
    blocks.append(block)
    return <char*>block


cdef inline int pick(Rng* rng, int limit) noexcept nogil:
    return <int>(((draw(rng) >> 32) * <unsigned int>limit) >> 32)
