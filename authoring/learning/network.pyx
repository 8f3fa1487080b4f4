"""The network of a learned policy and its critic. network.pxd draws it."""

cimport cython
from libc.math cimport lrintf
from libc.stdint cimport uintptr_t
from libc.string cimport memcpy

from facedown.engine.prefetch cimport prefetch

cdef enum:
    ALIGNMENT = 64
    LARGEST = 1000      # of a weight, which keeps every sum finite

DENSE_ROWS, ROW_WIDTH = FIXED_ROWS, WIDTH
DENSE_LAYERS = (
    (CONTEXT_ROWS, TOWER_ROWS, 0.1), (TOWER_ROWS, LOGIT_ROW, 0.17), (LOGIT_ROW, VALUE_ROWS, 0.05)
)
"""Their rows, and the size of their first weights. The critic starts by expecting no change."""


def rows_of(feature):
    return 1 + (feature & 3 == POSITION)


def pack(const float[::1] weights not None):
    """Each row's largest size as a float, and then each weight as a signed byte of that."""
    cdef Py_ssize_t rows = len(weights) // WIDTH, row, place
    cdef bytearray packed = bytearray(rows * (4 + WIDTH))
    cdef float* sizes = <float*><char*>packed
    cdef signed char* steps = <signed char*>(sizes + rows)
    for row in range(rows):
        for place in range(row * WIDTH, (row + 1) * WIDTH):
            sizes[row] = max(sizes[row], abs(weights[place]))
        for place in range(row * WIDTH, (row + 1) * WIDTH if sizes[row] else 0):
            steps[place] = lrintf(127 * weights[place] / sizes[row])
    return bytes(packed)


def unpack(packed):
    """The floats that `pack` took, nearly."""
    cdef Py_ssize_t rows = len(packed) // (4 + WIDTH), place
    cdef bytearray copied = bytearray(packed), unpacked = bytearray(rows * WIDTH * sizeof(float))
    cdef const float* sizes = <float*><char*>copied
    cdef const signed char* steps = <signed char*>(sizes + rows)
    for place in range(rows):
        if not 0 <= sizes[place] <= LARGEST:
            raise ValueError("a weight is out of range")
    for place in range(rows * WIDTH):
        (<float*><char*>unpacked)[place] = steps[place] * (sizes[place // WIDTH] / 127)
    return unpacked


@cython.final
cdef class Network:
    """`weights` are 32-bit floats by row. The features have their rows in the order given."""

    def __cinit__(self, features, const unsigned char[::1] weights not None):
        cdef uint32_t feature
        cdef size_t places = 2 << len(features).bit_length()
        self.blocks, self.mask, self.row_count = [], places - 1, FIXED_ROWS
        self.index = <Listing*>aligned(self.blocks, places * sizeof(Listing))
        # Training lists the commonest features first, so those are found at the first try.
        for feature in features:
            listing_of(self.index, self.mask, feature)[0] = Listing(feature, self.row_count)
            self.row_count += 1 + (feature & 3 == POSITION)
        if len(weights) != self.row_count * WIDTH * sizeof(float):
            raise ValueError("the weights do not fit the features")
        self.weights = <float*>aligned(self.blocks, len(weights))
        memcpy(self.weights, &weights[0], len(weights))

    def to_bytes(self):
        return (<char*>self.weights)[:self.row_count * WIDTH * sizeof(float)]

    cdef int position(
        self, Inputs inputs, int first, Pass* layer, float* contexts, KeyMap unknown
    ) except -1:
        cdef float units[2 * 64]
        cdef int half
        cdef int active = look_up(self, POSITION, inputs, first, layer, unknown)
        for half in range(2):
            gather(
                units + half * WIDTH, self.weights + half * WIDTH, inputs.items + first, layer.count
            )
        layer.active = list_active(inputs.items + active, units, 2 * WIDTH, CONTEXT_ROWS, 2)
        inputs.count += layer.active
        for half in range(2):
            gather(
                contexts + half * WIDTH, self.weights + half * WIDTH, inputs.items + active,
                layer.active,
            )
        return 0

    cdef int tower(
        self, int kind, Inputs inputs, int first, Pass* layer, const float* context, KeyMap unknown
    ) except -1:
        cdef float units[64]
        cdef int active = look_up(self, kind, inputs, first, layer, unknown), unit
        gather(units, self.weights, inputs.items + first, layer.count)
        for unit in range(WIDTH):
            units[unit] += context[kind * WIDTH + unit]
        layer.active = list_active(
            inputs.items + active, units, WIDTH, TOWER_ROWS + kind * (WIDTH + 1), 1
        )
        inputs.count += layer.active
        gather(units, self.weights, inputs.items + active, layer.active)
        for unit in range(WIDTH):
            layer.units[unit] = units[unit] if units[unit] > 0 else 0
        return 0


cdef void* aligned(list blocks, size_t size) except NULL:
    blocks.append(block := bytearray(size + ALIGNMENT))
    return <void*>((<size_t><char*>block + ALIGNMENT) & ~<size_t>(ALIGNMENT - 1))


cdef inline int look_up(
    Network network, int kind, Inputs inputs, int first, Pass* layer, KeyMap unknown
) except -1:
    # Turns each feature into its row, and says where the active units will begin.
    cdef Input* items = inputs.items
    cdef Listing* index = network.index
    cdef const float* weights = network.weights
    cdef uint32_t feature, row, mask = network.mask
    cdef int place, kept = first
    for place in range(first, inputs.count):
        prefetch(<uintptr_t>&index[items[place].row >> 8 & mask])
    for place in range(first, inputs.count):
        feature = feature_of(items[place].row, kind)
        if row := listing_of(index, mask, feature).row:
            fetch_row(weights + row * WIDTH)
            items[kept] = Input(row, items[place].value)
            kept += 1
        elif unknown is not None and unknown.count < 1 << 18:
            unknown.entry(feature)[0] += 1
    inputs.count, layer.first, layer.count = kept, first, kept - first
    return inputs.open()


cdef inline int list_active(
    Input* listed, const float* units, int count, int first_row, int rows_each
) noexcept:
    # The units that a ReLU lets through, as inputs of the next layer, and last its bias.
    cdef int unit, active = 0
    for unit in range(count):
        listed[active] = Input(first_row + unit * rows_each, units[unit])
        active += units[unit] > 0
    listed[active] = Input(first_row + count * rows_each, 1)
    return active + 1
