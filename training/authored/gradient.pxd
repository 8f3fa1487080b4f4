cimport cython
from libc.stdint cimport uint8_t

from facedown.authoring.learning.inputs cimport Input
from facedown.authoring.learning.network cimport Network, Pass


@cython.final
cdef class Gradient:
    cdef Network network
    cdef float* slopes
    cdef uint8_t* touched       # by row
    cdef float[::1] squares     # by row: the running mean square of its slopes
    cdef list blocks
    cdef float unit_slopes[64]  # of the tower's last layer, so far
    cdef float context_slopes[128]

    # To go back through one decision: for each tower's pass, `output` for each of its outputs and
    # then `tower`; and last, `position`.
    cdef void output(self, const Pass* layer, int row, float slope) noexcept
    cdef void tower(self, int kind, const Pass* layer, const Input* inputs) noexcept
    cdef void position(self, const Pass* layer, const Input* inputs) noexcept
    cdef void add(self, int row, int column, float slope) noexcept
    cdef void step(self, float rate, float decay, float damping) noexcept
    cdef void _spread(self, int half, const float* slopes, const Input* inputs, int count) noexcept
