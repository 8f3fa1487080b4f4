# cython: boundscheck=True, wraparound=True
"""The cards of a pile, as a run and those who steer it see them."""

from cpython.mem cimport PyMem_Free, PyMem_Realloc

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError

cdef int MAX_PILE_CARDS = limits.MAX_PILE_CARDS


cdef class Stack:
    def __dealloc__(self):
        PyMem_Free(self.cards)

    cdef tuple names(self):
        cdef int place
        if self.snapshot is None:
            self.snapshot = tuple([self.card_names[self.cards[place]] for place in range(self.size)])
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
