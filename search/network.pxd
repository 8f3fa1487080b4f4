# A network with sparse inputs and one hidden layer. A feature is the number of a row of weights.

cimport cython


cdef extern from "network.h" nogil:
    enum:
        HIDDEN "FD_HIDDEN"
    void add_rows "fd_add_rows"(
        float* to, const float* start, const float* weights, const int* rows, int count
    ) noexcept
    void score "fd_score"(
        float* scores, const float* start, const float* weights, const float* output,
        const int* rows, int rows_each, int options
    ) noexcept


@cython.final
cdef class Network:
    cdef void* block
    cdef float* weights
    cdef readonly int rows
    cdef const float* zeros         # one more row, which stays empty

    cdef inline float* row(self, int row) noexcept nogil:
        return self.weights + row * HIDDEN

    # For training: the row `output` times relu(hidden) is a score, and the gain from raising it is
    # `push`. Adds the gradient of that row to `gradient`, and gives the hidden layer's in `back`.
    cdef void push_back(
        self, Network gradient, int output, const float* hidden, float push, float* back
    ) noexcept nogil
    cdef void add_to_rows(self, const int* rows, int count, const float* amounts) noexcept nogil


# Lists features. Each takes the next block of rows, so a feature's place is set by its order.
cdef struct Lister:
    int* next
    int block


cdef inline int capped(int value, int size) noexcept nogil:
    return <int>min(<unsigned int>value, <unsigned int>size - 1)


cdef inline int clamped(int value, int size) noexcept nogil:
    return min(max(value, 0), size - 1)


cdef inline void repeat(Lister* lister, int value, int size) noexcept nogil:
    # One of several features that share a block. Close the block with `skip`.
    lister.next[0] = lister.block + capped(value, size)
    lister.next += 1


cdef inline void skip(Lister* lister, int size) noexcept nogil:
    lister.block += size


cdef inline void note(Lister* lister, int value, int size) noexcept nogil:
    repeat(lister, value, size)
    skip(lister, size)
