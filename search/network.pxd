# A network with sparse inputs and one hidden layer. A feature is the number of a row of weights.

cimport cython
from libc.stdint cimport int16_t

# A weight or a hidden unit, in steps of 1/128.
ctypedef int16_t Unit


cdef extern from "network.h" nogil:
    enum:
        STEPS "FD_STEPS"
        PLANE_WIDTH "FD_PLANE_WIDTH"
        MAX_WIDTH "FD_MAX_WIDTH"    # the size of an array that holds a hidden layer
    ctypedef struct Layer "fd_layer":
        Unit* units
        size_t plane_size
        int planes
    void fd_add_rows(
        const Layer* layer, Unit* to, const Unit* start, const int* rows, int count
    ) noexcept
    void fd_score(
        const Layer* layer, float* scores, const Unit* start, int output,
        const int* rows, int rows_each, int options
    ) noexcept


@cython.final
cdef class Network:
    cdef readonly int rows, width
    cdef void* block
    cdef Layer layer                # the rounded weights, which play
    cdef float* exact               # the weights that training moves
    cdef bint exact_is_stale        # the weights came from a file, and nothing has asked for them
    cdef Unit zeros[MAX_WIDTH]
    cdef unsigned char* marks       # by row: whether a gradient has been added to it

    # False of a row that an earlier file lacks, or that training never used.
    cdef bint has_row(self, int row) noexcept

    # to = start + the rows.
    cdef inline void add_rows(
        self, Unit* to, const Unit* start, const int* rows, int count
    ) noexcept nogil:
        fd_add_rows(&self.layer, to, start, rows, count)

    # For each option: the row `output` times relu(start + the option's rows).
    cdef inline void score(
        self, float* scores, const Unit* start, int output,
        const int* rows, int rows_each, int options,
    ) noexcept nogil:
        fd_score(&self.layer, scores, start, output, rows, rows_each, options)

    cdef inline Unit* unit(self, int row, int unit) noexcept nogil:
        return (
            self.layer.units + unit // PLANE_WIDTH * self.layer.plane_size
            + row * PLANE_WIDTH + unit % PLANE_WIDTH
        )

    # For training: the gain from raising a score is `push`. Adds the gradient of the row `output`
    # to `gradient`, and gives the hidden layer's in `back`.
    cdef void push_back(
        self, Network gradient, int output, const Unit* hidden, float push, float* back
    ) noexcept nogil
    cdef void add_to_rows(self, const int* rows, int count, const float* amounts) noexcept nogil
