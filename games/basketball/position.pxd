cimport cython
from libc.stdint cimport uint8_t

from facedown.games.basketball.court cimport Court
from facedown.games.basketball.rules cimport Basketball
from facedown.engine.game cimport InfoSet


cdef enum:
    MAX_UNSEEN = 24


@cython.final
cdef class CourtPosition:
    cdef readonly Basketball game
    cdef Court court


@cython.final
cdef class CourtInfoSet(InfoSet):
    cdef int hidden                     # how many cards the seat cannot see
    cdef int hidden_in_hand             # the first so many places are in the other hand
    cdef uint8_t unseen[MAX_UNSEEN]
    cdef uint8_t places[MAX_UNSEEN]     # where they go, as offsets into a Court
