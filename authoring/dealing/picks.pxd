cimport cython

from facedown.authoring.dealing.script cimport Script
from facedown.authoring.dealing.trace cimport Trace


@cython.final
cdef class Picks:
    cdef Trace trace
    cdef Script script
    cdef set ordered            # whether the runs that go by order lead to open piles, or not

    # The rules took the trace's card for this hop, and not the planned one. Says whether the trace
    # now knows better, if that does not show as a new constraint.
    cdef bint learn(self, int hop, int planned) except -1
    cdef bint _fix_places(self, int hop) except -1
    cdef bint _takes_the_first(self, int hop, int planned) except -1
    cdef bint _learn_order(self, int hop, int face) except -1
