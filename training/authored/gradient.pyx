"""Backpropagation through the network, and the optimiser's step. Slopes point uphill."""

cimport cython
from libc.math cimport sqrtf
from libc.string cimport memset

from facedown.authoring.learning.network cimport (
    CONTEXT_ROWS, TOWER_ROWS, WIDTH, aligned, dots, scatter, update,
)

cdef float MEMORY = 0.99


@cython.final
cdef class Gradient:
    def __cinit__(self, Network network not None, float[::1] squares not None):
        if len(squares) != network.row_count:
            raise ValueError("the squares do not fit the network")
        self.network, self.squares, self.blocks = network, squares, []
        self.slopes = <float*>aligned(self.blocks, len(squares) * WIDTH * sizeof(float))
        self.touched = <uint8_t*>aligned(self.blocks, len(squares))

    cdef void output(self, const Pass* layer, int row, float slope) noexcept:
        cdef const float* weights = self.network.weights + row * WIDTH
        cdef Input listed = Input(row, slope)
        cdef int unit
        self._spread(0, layer.units, &listed, 1)
        for unit in range(WIDTH):
            self.unit_slopes[unit] += slope * weights[unit]

    cdef void tower(self, int kind, const Pass* layer, const Input* inputs) noexcept:
        cdef const Input* active = inputs + layer.first + layer.count
        cdef float slopes[64]
        cdef float products[64]
        cdef float slope
        cdef int unit
        # In this form it compiles to vectors, and not to a branch that cannot be foreseen.
        for unit in range(WIDTH):
            slope = self.unit_slopes[unit]
            slopes[unit] = slope if layer.units[unit] > 0 else 0
        memset(self.unit_slopes, 0, sizeof(self.unit_slopes))
        self._spread(0, slopes, active, layer.active)
        dots(products, self.network.weights, slopes, active, layer.active - 1)
        memset(slopes, 0, sizeof(slopes))
        for unit in range(layer.active - 1):
            slopes[active[unit].row - TOWER_ROWS - kind * (WIDTH + 1)] = products[unit]
        self._spread(0, slopes, inputs + layer.first, layer.count)
        for unit in range(WIDTH):
            self.context_slopes[kind * WIDTH + unit] += slopes[unit]

    cdef void position(self, const Pass* layer, const Input* inputs) noexcept:
        cdef const Input* active = inputs + layer.first + layer.count
        cdef const float* context
        cdef float slopes[128]
        cdef float products[128]
        cdef int half, unit
        memset(slopes, 0, sizeof(slopes))
        for half in range(2):
            context = self.context_slopes + half * WIDTH
            self._spread(half, context, active, layer.active)
            dots(products, self.network.weights + half * WIDTH, context, active, layer.active - 1)
            for unit in range(layer.active - 1):
                slopes[(active[unit].row - CONTEXT_ROWS) >> 1] += products[unit]
        memset(self.context_slopes, 0, sizeof(self.context_slopes))
        for half in range(2):
            self._spread(half, slopes + half * WIDTH, inputs + layer.first, layer.count)

    cdef void _spread(self, int half, const float* slopes, const Input* inputs, int count) noexcept:
        scatter(self.slopes + half * WIDTH, self.touched + half, slopes, inputs, count)

    cdef void add(self, int row, int column, float slope) noexcept:
        self.slopes[row * WIDTH + column] += slope
        self.touched[row] = True

    cdef void step(self, float rate, float decay, float damping) noexcept:
        cdef Input first = Input(0, 1)
        cdef float* slopes
        cdef float square, size
        cdef int row
        for row in range(self.network.row_count):
            if self.touched[row]:
                self.touched[row], slopes = False, self.slopes + row * WIDTH
                dots(&square, slopes, slopes, &first, 1)
                # The small constant keeps the squares clear of subnormal numbers, which are slow.
                square = square / WIDTH + <float>1e-12
                self.squares[row] += (1 - MEMORY) * (square - self.squares[row])
                # No step is far above the usual one, not even a row's first.
                size = sqrtf(max(self.squares[row], square / 4)) + damping
                update(self.network.weights + row * WIDTH, slopes, 1 - rate * decay, rate / size)
