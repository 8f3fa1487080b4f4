# cython: boundscheck=True, wraparound=True
"""A hash of all that a seat has seen of a round and its setting. A solved round is stored by it.

The setting is what has happened before the first round, and since the last one. Words between
rounds follow from that and the scores, which are left to the caller.
"""

cimport cython

from facedown.authoring.rules.hashes cimport mix, text_hash
from facedown.authoring.rules.journal cimport ANNOUNCED, NOTED, SCORED


@cython.final
cdef class Sight:
    cdef void clear(self) noexcept:
        self.key, self.has_rounds, self.is_between_rounds = 0, False, False

    cdef int see(self, const Happening* event, list names, text) except -1:
        cdef Key told = 0
        cdef int place
        if self.is_between_rounds and event.kind in (ANNOUNCED, NOTED, SCORED):
            return 0
        for place in range(0 if names is None else event.count):
            told = mix(told, text_hash(names[event.cards[place]]))
        told += text_hash(text if type(text) is str else _spelled(text))
        self.key = mix(mix(mix(self.key, event.kind + 16 * event.count), event.first), told)
        self.key = mix(self.key, event.second)
        return 0

    cdef void begin_round(self, const Note* notes, int count) noexcept:
        cdef Note note
        self.prelude = self.prelude if self.has_rounds else self.key
        self.has_rounds, self.is_between_rounds = True, False
        for note in notes[:count]:
            self.key += mix(
                mix(mix(note.name, note.seat), note.value), <long long>(1024 * note.number)
            )

    cdef void finish_round(self, bint piles_remain) noexcept:
        self.prelude = self.prelude if self.has_rounds else self.key
        self.has_rounds = self.is_between_rounds = True
        if not piles_remain:
            self.key = self.prelude


cdef str _spelled(fact):
    # A log gives 2.0 for the rules' 2, and a list for their tuple.
    if type(fact) is tuple or type(fact) is list:
        return " ".join([_spelled(part) for part in fact])
    return repr(float(fact) if type(fact) is int and abs(fact) < 1 << 53 else fact)
