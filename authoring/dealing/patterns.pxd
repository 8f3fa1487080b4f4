cimport cython

from facedown.authoring.dealing.script cimport Script
from facedown.authoring.dealing.trace cimport Trace


@cython.final
cdef class Patterns:
    cdef Trace trace
    cdef Script script
    cdef object contexts
    cdef dict witnesses         # by pattern: the line that first showed it, or -1 once it is judged
    cdef int adopted

    cdef Patterns copy(self, Trace trace)
    # Adds a constraint that explains a line, and its like at like lines if it is the second.
    cdef int constrain(
        self, int hop, int place, int family, int least, int most, int line
    ) except -1
    cdef int _adopt(self, pattern, int reached) except -1
