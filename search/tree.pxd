# The search tree: nodes in one array, each with its edges side by side in the order of their moves.

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from facedown.engine.bits cimport below, count

# Where a node starts, in words of 8 bytes. Link 0 is a node without edges that is never written.
ctypedef uint32_t Link

cdef enum:
    SIZE_CLASSES = 7        # class c has room for 2**c edges

cdef struct Edge:
    float mean              # of the mover's rewards
    float doubt             # 1 / sqrt(visits)
    int visits
    int available           # how often the move could have been chosen
    Link child

# Its edges follow it. Below a move that reveals something, the "moves" are the facts revealed.
cdef struct Node:
    uint64_t tried          # the moves that have an edge
    Link shared             # the child of every concealed move; in a free block, the next one
    int size_class


@cython.final
cdef class Tree:
    cdef uint64_t* words
    cdef size_t used, size, cap         # in words
    cdef Link root
    cdef Link free_blocks[SIZE_CLASSES]
    cdef char spacer[128]               # keeps two workers' trees out of one cache line

    cdef inline Node* node(self, Link link) noexcept nogil:
        return <Node*>(self.words + link)

    # Makes room for so many more words if the cap allows. It moves every node.
    cdef void reserve(self, size_t words) noexcept nogil
    # Adds an edge to the linked node, which may move. Gives NULL if there is no room.
    cdef Edge* add(self, Link* link, int move) noexcept nogil


cdef inline Edge* edge_of(Node* node, int move) noexcept nogil:
    return <Edge*>(node + 1) + count(node.tried & below(move))
