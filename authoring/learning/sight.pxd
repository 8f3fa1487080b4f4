cimport cython

from facedown.authoring.learning.inputs cimport Key
from facedown.authoring.learning.notes cimport Note
from facedown.authoring.rules.journal cimport Happening


@cython.final
cdef class Sight:
    cdef Key key
    cdef Key prelude            # the key before the first round
    cdef bint has_rounds, is_between_rounds

    cdef void clear(self) noexcept
    # `names` is None if the seat does not see the cards, and `text` if it does not hear that.
    cdef int see(self, const Happening* event, list names, text) except -1
    cdef void begin_round(self, const Note* notes, int count) noexcept
    cdef void finish_round(self, bint piles_remain) noexcept
