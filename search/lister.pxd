# Takes the features of a position. Each has the next block of rows, so its order sets its place.

from libc.stdint cimport uintptr_t

from facedown.search.network cimport PLANE_WIDTH, Unit


cdef extern from "network.h" nogil:
    # Cython has no attributes for functions, so these stand in for `void`. A function that takes
    # a lister is `Inlined`, which keeps the lister in registers.
    ctypedef void Inlined "FD_INLINED void"
    ctypedef void Tuned "FD_TUNED void"
    bint runs_tuned "fd_runs_tuned"() noexcept
    void fetch_row "fd_fetch_units"(uintptr_t address) noexcept


cdef struct Lister:
    int block               # its first row
    int* next
    bint fetches            # each row into the cache, while the next ones are being worked out
    const Unit* weights


cdef inline int capped(int value, int size) noexcept nogil:
    return <int>min(<unsigned int>value, <unsigned int>size - 1)


cdef inline int clamped(int value, int size) noexcept nogil:
    return min(max(value, 0), size - 1)


cdef inline Inlined start_list(Lister* lister, int* rows, int block) noexcept nogil:
    lister.next, lister.block, lister.fetches = rows, block, False


cdef inline Inlined turn_to(Lister* lister, int block) noexcept nogil:
    lister.block = block


cdef inline Inlined put(Lister* lister, int value) noexcept nogil:
    # One of several features that share a block, and sure to fit it. Close the block with `skip`.
    cdef unsigned int row = lister.block + value
    lister.next[0] = row
    lister.next += 1
    if lister.fetches:
        fetch_row(<uintptr_t>lister.weights + row * PLANE_WIDTH * sizeof(Unit))


cdef inline Inlined skip(Lister* lister, int size) noexcept nogil:
    lister.block += size


cdef inline Inlined add(Lister* lister, int value, int size) noexcept nogil:
    # A feature with a block to itself, which it is sure to fit.
    put(lister, value)
    skip(lister, size)


# The same two, for a value that may be too large.

cdef inline Inlined repeat(Lister* lister, int value, int size) noexcept nogil:
    put(lister, capped(value, size))


cdef inline Inlined note(Lister* lister, int value, int size) noexcept nogil:
    add(lister, capped(value, size), size)
