cimport cython
from libc.stdint cimport uint64_t

from facedown.authoring.dealing.replay cimport Replay
from facedown.authoring.rules.table cimport SEATS


# What one seat has made of one move, after seeing one run of events.
cdef struct Branch:
    uint64_t key
    float total
    int visits, available

# How a game ended, by seat.
cdef struct Ending:
    float wins[SEATS]           # a share, on a tie
    float margins[SEATS]        # the lead over the best other side


@cython.final
cdef class Player:
    cdef object policy
    cdef tuple sides
    cdef bint alone             # there is one side, which plays for its score
    cdef int ripeness           # visits for each move before the tree chooses at a node
    cdef double exploration
    cdef Branch* branches       # an open hash table
    cdef size_t size, used, most
    cdef double lowest, highest     # margins so far

    # Makes the first move if one is given, plays the game out, and lets the tree learn from it.
    cdef str play(self, Replay run, str first, uint64_t luck, Ending* ending)
    cdef double worth(self, const Ending* ending, int seat) noexcept
    cdef Branch* _find(self, uint64_t key) noexcept
    cdef int _grow(self) except -1
    cdef str _by_habit(self, Replay run, uint64_t luck)
    cdef str _by_tree(self, Replay run, uint64_t luck, bint* leaves)
    cdef int _judge(self, Replay run, Ending* ending) except -1
