cimport cython
from libc.stdint cimport uint64_t

from facedown.authoring.bots.evaluator cimport Ending, Evaluator
from facedown.authoring.rules.run cimport SEATS, Run


cdef enum:
    DEPTH = 64

# What one seat has made of one move, after seeing one run of events.
cdef struct Branch:
    uint64_t key
    float total
    int visits, available


@cython.final
cdef class Playouts:
    cdef object policy
    cdef object styles          # if it may play by more than chance where there is no policy
    cdef tuple sides
    cdef Evaluator evaluator
    cdef int expansion_visits   # for each move, before the tree chooses at a node
    cdef double exploration
    cdef Branch* branches       # an open hash table
    cdef size_t size, used, most

    # Of the present playout.
    cdef Run run                # None between playouts
    cdef str first              # its first move
    cdef uint64_t luck
    cdef int moves, depth
    cdef int turns[SEATS]
    cdef uint64_t keys[DEPTH]   # the branches that it has taken
    cdef int movers[DEPTH]

    # Takes over a run. The first move is the tree's, unless one is given.
    cdef int begin(self, Run run, str first, uint64_t luck) except -1
    # Makes a few moves. If the playout is then over, it fills in `ending` and says so.
    cdef bint go_on(self, Ending* ending) except -1
    cdef int _move(self) except -1
    cdef int _note(self, bint decided) except -1
    cdef int _back_up(self, const Ending* ending) except -1
    cdef Branch* _find(self, uint64_t key) noexcept
    cdef int _grow(self) except -1
    cdef str _by_default(self, uint64_t luck)
    cdef str _by_tree(self, uint64_t luck)
