cimport cython
from libc.stdint cimport uint8_t, uint16_t

from facedown.authoring.learning.inputs cimport Key

# A *face* is a card's name, which its copies share. Face, suit and rank 0 are the unknown ones.
cdef enum:
    FACES = 512, SUITS = 16, RANKS = 128
    MOST_NAMED = 8


# What a text names.
cdef struct Phrase:
    Key whole
    Key wording                 # without its cards, suits, ranks and numbers
    Key pile                    # the stem of one that it names, or 0
    int face_count, number_count
    uint16_t faces[MOST_NAMED]
    int numbers[MOST_NAMED]
    uint8_t suit, rank
    bint is_card                # and says nothing more


cdef struct PileName:
    Key stem, bare              # without its owner, and without any number
    int owner                   # or -1
    bint by_side


@cython.final
cdef class Phrasebook:
    cdef object glossary, pattern
    cdef dict faces, suits, ranks, piles, phrases, pile_names
    cdef int face_count, suit_count, rank_count
    cdef bint by_place
    cdef uint8_t suit_of[FACES]
    cdef uint8_t rank_of[FACES]
    cdef uint8_t level_of[RANKS]            # in the same order, and below 64
    cdef uint8_t pips_of[RANKS]
    cdef uint16_t face_at[SUITS][RANKS + 4]     # by rank + 2, so that each has its neighbours
    cdef Key face_keys[FACES]
    cdef Key suit_keys[SUITS]
    cdef Key rank_keys[RANKS]

    cdef int read(self, str text, Phrase* phrase) except -1
    cdef int read_pile(self, str name, PileName* pile) except -1
    cdef bytes _parse(self, str text)
