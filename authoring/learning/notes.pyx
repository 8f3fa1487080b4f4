# cython: boundscheck=True, wraparound=True
"""Reads what the rules note, and an author's own features, as single numbers and texts."""

from facedown.authoring.learning.phrases cimport Phrase
from facedown.authoring.rules.hashes cimport text_hash


cdef int read_notes(
    Phrasebook book, Key name, int seat, int seats, value, Note* notes, int room
) except -1:
    cdef Phrase phrase
    cdef int taken = 0
    if value is None or room <= 0:
        return 0
    if type(value) is str:
        book.read(value, &phrase)
        notes[0] = Note(name, phrase.whole, seat, False, 0, 0, phrase.suit, phrase.rank)
        if phrase.face_count:
            notes.face = phrase.faces[0]
            notes.suit, notes.rank = book.suit_of[notes.face], book.rank_of[notes.face]
        return 1
    if type(value) is not list and type(value) is not dict:
        notes[0] = Note(name, 0, seat, True, max(min(value, 1e9), -1e9), 0, 0, 0)
        return 1
    by_seat = type(value) is list and seat < 0 and len(value) == seats
    for part, item in enumerate(value) if type(value) is list else value.items():
        taken += read_notes(
            book, name if by_seat else name ^ (text_hash(str(part)) & 0xffff),
            part if by_seat else seat, seats, item, notes + taken, room - taken,
        )
    return taken
