# cython: boundscheck=True, wraparound=True
"""The cards of a pile, as a run and those who steer it see them."""

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError

cdef int MAX_PILE_CARDS = limits.MAX_PILE_CARDS


cdef class Stack:
    def __dealloc__(self):
        PyMem_Free(self.cards)

    cdef tuple names(self):
        cdef tuple names
        cdef int place
        if self.snapshot is None:
            # A comprehension would make a list first, and this runs at nearly every move.
            names = PyTuple_New(self.size)
            for place in range(self.size):
                name = self.card_names[self.cards[place]]
                Py_INCREF(name)
                PyTuple_SET_ITEM(names, place, name)
            self.snapshot = names
        return self.snapshot

    cdef int reserve(self, int more) except -1:
        cdef Card* grown
        if self.size + more > self.room:
            if self.size + more > MAX_PILE_CARDS:
                raise MisuseError(f"a pile may hold {MAX_PILE_CARDS:,} cards at most")
            self.room = min(max(2 * (self.size + more), 32), MAX_PILE_CARDS)
            grown = <Card*>PyMem_Realloc(self.cards, self.room * sizeof(Card))
            if not grown:
                self.room = 0
                raise MemoryError
            self.cards = grown
        return 0
