"""Owns the memory of one search tree."""

cimport cython
from libc.stdlib cimport free, malloc, realloc

from facedown.engine.bits cimport only

cdef enum:
    FIRST_WORDS = 1 << 17
    LEAST_WORDS = 1 << 10


cdef inline size_t block_words(int size_class) noexcept nogil:
    return (sizeof(Node) + (sizeof(Edge) << size_class) + 7) // 8


@cython.final
cdef class Tree:
    def __cinit__(self, size_t cap_bytes):
        self.cap = min(max(cap_bytes // 8, <size_t>LEAST_WORDS), <size_t>0x7fffffff)
        self.size = min(self.cap, <size_t>FIRST_WORDS)
        self.words = <uint64_t*>malloc(self.size * 8)
        if not self.words:
            raise MemoryError
        self.node(0)[0] = Node(0, 0, 0, 0, NEVER, 0)
        self.used = sizeof(Node) // 8

    def __dealloc__(self):
        free(self.words)

    @property
    def bytes_used(self):
        return self.used * 8

    def limit(self, size_t cap_bytes):
        """Changes the cap. What the tree holds already stays."""
        self.cap = min(max(cap_bytes // 8, self.used), <size_t>0x7fffffff)
        self.size = min(self.size, self.cap)

    cdef void reserve(self, size_t words) noexcept nogil:
        cdef size_t size = min(max(2 * self.size, self.used + words), self.cap)
        cdef uint64_t* grown
        if self.used + words > self.size and size > self.size:
            grown = <uint64_t*>realloc(self.words, size * 8)
            if grown:
                self.words, self.size = grown, size

    cdef Edge* add(self, Link* link, int move) noexcept nogil:
        cdef Node* old = self.node(link[0])
        cdef Node* node = old
        cdef uint64_t tried = old.tried
        cdef int edges = old.edges, place = count(tried & below(move)), size_class, i
        cdef Link block
        if not link[0] or edges == 1 << old.size_class:
            size_class = old.size_class + 1
            block = self.free_blocks[size_class]
            if block:
                self.free_blocks[size_class] = self.node(block).shared
            elif self.used + block_words(size_class) <= self.size:
                block = <Link>self.used
                self.used = self.used + block_words(size_class)
            else:
                return NULL
            node = self.node(block)
            node[0] = old[0]
            node.size_class = size_class
            for i in range(edges):
                edges_of(node)[i] = edges_of(old)[i]
            if link[0]:
                old.shared = self.free_blocks[old.size_class]
                self.free_blocks[old.size_class] = link[0]
            link[0] = block
        cdef Edge* first = edges_of(node)
        for i in range(edges, place, -1):
            first[i] = first[i - 1]
        node.tried, node.edges = tried | only(move), edges + 1
        first[place] = Edge(0.0, 1.0, 0, 1, 0)
        return first + place
