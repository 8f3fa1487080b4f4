from facedown.authoring.learning.inputs cimport Key
from facedown.authoring.learning.phrases cimport Phrasebook

cdef enum:
    NOTES = 48


cdef struct Note:
    Key name, value
    int seat                    # or -1
    bint is_number
    double number
    int face, suit, rank


# Reads a value as notes, of which there is room for so many, and says how many it took.
cdef int read_notes(
    Phrasebook book, Key name, int seat, int seats, value, Note* notes, int room
) except -1
