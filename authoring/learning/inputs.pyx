"""A growing list of a network's inputs."""

cimport cython
from cpython.mem cimport PyMem_Free

from facedown.authoring.rules.journal cimport resized


@cython.final
cdef class Inputs:
    def __dealloc__(self):
        PyMem_Free(self.items)

    cdef int open(self) except -1:
        self.limit = self.count + MOST_INPUTS
        if self.limit >= self.room:
            self.items = <Input*>resized(self.items, 2 * self.limit * sizeof(Input))
            self.room = 2 * self.limit
        return self.count
