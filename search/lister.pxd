# Takes the features of a position. Each has the next block of rows, so its order sets its place.
#
# A lister either writes down the rows' numbers, or adds up their weights there and then. The second
# is for a `Fused` function, where the loads overlap the work of finding the next rows.

from facedown.search.network cimport PLANE_WIDTH, Unit


cdef extern from "network.h" nogil:
    # Cython has no attributes for functions, so these stand in for `void`. A function that takes
    # a lister is `Inlined`, which leaves only the code for the one kind.
    ctypedef void Inlined "FD_INLINED void"
    ctypedef void Fused "FD_FUSED void"
    bint can_fuse "fd_can_fuse"() noexcept
    ctypedef struct Hidden "FD_FUSED_PATH(hidden)":
        pass
    void clear_hidden "FD_FUSED_PATH(clear)"(Hidden* sum) noexcept
    void copy_hidden "FD_FUSED_PATH(copy)"(Hidden* sum, const Hidden* start) noexcept
    void add_row "FD_FUSED_PATH(add_row)"(Hidden* sum, const Unit* row) noexcept
    float output_of "FD_FUSED_PATH(output)"(const Hidden* sum, const Unit* last) noexcept


cdef struct Lister:
    bint adds
    int block               # its first row
    int* next               # if it lists
    const Unit* weights     # if it adds: the first plane
    const Unit* at          # the block's weights
    Hidden sum


cdef inline int capped(int value, int size) noexcept nogil:
    return <int>min(<unsigned int>value, <unsigned int>size - 1)


cdef inline int clamped(int value, int size) noexcept nogil:
    return min(max(value, 0), size - 1)


cdef inline Inlined start_list(Lister* lister, int* rows, int block) noexcept nogil:
    lister.adds, lister.next, lister.block = False, rows, block


cdef inline Inlined turn_to(Lister* lister, int block) noexcept nogil:
    if lister.adds:
        lister.at = lister.weights + <size_t>block * PLANE_WIDTH
    else:
        lister.block = block


cdef inline Inlined put(Lister* lister, int value) noexcept nogil:
    # One of several features that share a block, and sure to fit it. Close the block with `skip`.
    if lister.adds:
        add_row(&lister.sum, lister.at + <unsigned int>value * PLANE_WIDTH)
    else:
        lister.next[0] = lister.block + value
        lister.next += 1


cdef inline Inlined skip(Lister* lister, int size) noexcept nogil:
    if lister.adds:
        lister.at += size * PLANE_WIDTH
    else:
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
