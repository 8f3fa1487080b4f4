cimport cython

from facedown.authoring.rules.journal cimport Card
from facedown.authoring.rules.run cimport Run
from facedown.authoring.rules.stack cimport Stack


@cython.final
cdef class Pile(Stack):
    cdef Run run
    cdef readonly str name
    cdef int round              # that laid it out, as in Run
    cdef int indexed            # the place last read by its index, or -1
    cdef bint random            # shuffled unseen, and nobody has looked at it or added to it since
    cdef int shuffles

    # The rules may touch a pile only in the round that laid it out.
    cdef int touch(self) except -1
    cdef tuple read(self)
    cdef int find(self, card, int* picked) except -1
    cdef void _raise_for(self, Pile to, int top) noexcept
    cdef Pile destination(self, to)
    cdef int send(self, Pile to, const Card* cards, int count, int picked, int above) except -1
