# The search tree: nodes in one array, each with its edges side by side in the order of their moves.

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t, uintptr_t

from facedown.engine.bits cimport below, count
from facedown.engine.prefetch cimport prefetch as fetch_line

# Where a node starts, in words of 8 bytes. Link 0 is a node without edges that is never written.
ctypedef uint32_t Link

cdef enum:
    SIZE_CLASSES = 7        # class c has room for 2**c edges

# How a node has chosen among its edges so far.
cdef enum:
    NEVER
    EVEN                    # always among them all, so the first one counts `available` for all
    UNEVEN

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
    uint8_t size_class
    uint8_t edges
    uint8_t choosing
    uint8_t next_place      # while EVEN: the edge to choose next


@cython.final
cdef class Tree:
    cdef uint64_t* words
    cdef size_t used, size, cap         # in words
    cdef Link root
    cdef Link free_blocks[SIZE_CLASSES]
    cdef char spacer[128]               # keeps two workers' trees out of one cache line

    cdef inline Node* node(self, Link link) noexcept nogil:
        return <Node*>(self.words + link)

    # Asks for a node's first lines at once, which would otherwise be missed one after another.
    cdef inline void prefetch(self, Link link) noexcept nogil:
        cdef int line
        for line in range(3):
            fetch_line(<uintptr_t>self.node(link) + 64 * line)

    # Makes room for so many more words if the cap allows. It moves every node.
    cdef void reserve(self, size_t words) noexcept nogil
    # Adds an edge to the linked node, which may move. Gives NULL if there is no room.
    cdef Edge* add(self, Link* link, int move) noexcept nogil


cdef inline Edge* edges_of(Node* node) noexcept nogil:
    return <Edge*>(node + 1)


cdef inline Edge* edge_of(Node* node, int move) noexcept nogil:
    return edges_of(node) + count(node.tried & below(move))
