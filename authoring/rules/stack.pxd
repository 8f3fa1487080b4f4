from libc.stdint cimport uint32_t

from facedown.authoring.rules.journal cimport Card


cdef class Stack:
    cdef int number
    cdef uint32_t seen
    cdef Card* cards            # with the top one last
    cdef int size, room
    cdef list card_names        # the run's
    cdef tuple snapshot         # those of its cards, until the pile changes
    cdef int read_at            # the events so far when the rules last read it, or -1

    cdef tuple names(self)
    cdef int reserve(self, int more) except -1
