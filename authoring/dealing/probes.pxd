cimport cython

from facedown.engine.rng cimport Rng
from facedown.authoring.dealing.replay cimport Mismatch
from facedown.authoring.dealing.trace cimport Trace


@cython.final
cdef class Probes:
    cdef Trace trace
    cdef dict answers
    cdef Mismatch wrong
    cdef dict flips             # by card: its name on the other side of the family, or None
    cdef int pile, family, after, goal, last
    cdef Rng rng
    cdef long long effort       # the events replayed

    # Whether the lines come right if these cards join the family or leave it, or at least the
    # rules no longer pick the card that they should not have.
    cdef bint helps(self, cards) except -1
    # Those of the cards that must join or leave, or None if it finds no such set.
    cdef set mend(self, list cards)
    cdef Mismatch _run(self, cards)
    cdef str _flip(self, int card)
    cdef double _miss(self, cards) except -1
