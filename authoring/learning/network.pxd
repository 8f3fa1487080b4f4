# position's features -> 128 units -> a context of 64 for each of two towers
# a move's features + the first context -> 64 units -> 64 units -> its logit
# hidden features + the second context  -> 64 units -> 64 units -> two values for each side

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from facedown.authoring.learning.inputs cimport Input, Inputs
from facedown.authoring.learning.keys cimport KeyMap


cdef extern from "kernels.h" nogil:
    enum: WIDTH "FD_WIDTH"
    void fetch_row "fd_fetch_row"(const float* row)
    void gather "fd_gather"(float* sums, const float* rows, const Input* inputs, int count)
    void scatter "fd_scatter"(
        float* rows, uint8_t* marks, const float* slopes, const Input* inputs, int count
    )
    void dots "fd_dots"(
        float* products, const float* rows, const float* other, const Input* inputs, int count
    )
    void update "fd_update"(float* weights, float* slopes, float kept, float step)

# What a feature is an input of. It is in the low bits of its key.
cdef enum:
    MOVE = 0, HIDDEN = 1, POSITION = 2

# Every weight is in a row of WIDTH. A dense layer has a row for each input and one for its bias,
# and the position's features and units have two. The features' rows follow these.
cdef enum:
    CONTEXT_ROWS = 0
    TOWER_ROWS = 258            # 65 for each tower
    LOGIT_ROW = 388
    VALUE_ROWS = 389            # two for each seat, counted from the one that is to move
    EQUITY_ROW = 409
    FIXED_ROWS = 410


# One evaluation of a layer of features, as training needs to go back through it.
cdef struct Pass:
    int first, count            # its features among the inputs. Its active units follow them
    int active
    float units[64]             # the last layer's, in a tower
    float chance                # of a move


# A feature's place in an open hash table. It is half the size of a `KeyMap`'s, to stay in cache.
cdef struct Listing:
    uint32_t feature
    uint32_t row                # 0 in an empty place


@cython.final
cdef class Network:
    cdef Listing* index
    cdef uint32_t mask
    cdef readonly int row_count
    cdef float* weights
    cdef list blocks

    # These take the inputs from `first` on, and count the features that they lack in `unknown`.
    cdef int position(
        self, Inputs inputs, int first, Pass* layer, float* contexts, KeyMap unknown
    ) except -1
    cdef int tower(
        self, int kind, Inputs inputs, int first, Pass* layer, const float* context, KeyMap unknown
    ) except -1

    cdef inline int row_of(self, uint32_t feature) noexcept:
        return listing_of(self.index, self.mask, feature).row

    cdef inline float output(self, const Pass* layer, int row) noexcept:
        cdef Input listed = Input(row, 1)
        cdef float product
        dots(&product, self.weights, layer.units, &listed, 1)
        return product


# Zeroed memory that begins a cache line. It lives as long as the list.
cdef void* aligned(list blocks, size_t size) except NULL


cdef inline uint32_t feature_of(uint32_t key, int kind) noexcept nogil:
    return key & ~<uint32_t>3 | kind


cdef inline Listing* listing_of(Listing* index, uint32_t mask, uint32_t feature) noexcept nogil:
    cdef uint32_t place = feature >> 8 & mask
    while index[place].feature != feature and index[place].row:
        place = (place + 1) & mask
    return &index[place]
