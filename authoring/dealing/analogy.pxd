cimport cython

from facedown.authoring.dealing.script cimport Script
from facedown.authoring.dealing.trace cimport Trace


@cython.final
cdef class Analogies:
    cdef Trace trace
    cdef Script script
    cdef object scenes
    cdef dict witnesses         # by pattern: the line that first showed it, or -1 once it is judged
    cdef list caps              # (rule, line, hop, pile, partition, most), demanded once broken
    cdef int rules

    cdef Analogies copy(self, Trace trace)
    # Makes a demand that explains a line, and the like of it at like lines if it is the second.
    cdef int demand(self, int hop, int place, int family, int least, int most, int line) except -1
    # Demands the caps that the trace breaks, and says whether there were any.
    cdef bint tighten(self) except -1
    cdef int _adopt(self, pattern, int reached) except -1
    cdef int _overflow(self, int hop, int pile, int partition, int most) except -2
