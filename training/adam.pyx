"""Adam, over the sum of several shards' gradients."""

cimport cython
from libc.math cimport powf, sqrtf
from libc.stdint cimport uint32_t
from libc.string cimport memset

cdef enum:
    MAX_WIDTH = 1024
    MAX_SHARDS = 64

cdef float MEAN_KEPT = 0.9, SQUARE_KEPT = 0.995


cdef inline bint is_empty(const float* row, int width) noexcept nogil:
    cdef uint32_t bits = 0
    cdef int unit
    for unit in range(width):
        bits |= (<const uint32_t*>row)[unit]
    return not bits


@cython.final
cdef class Adam:
    """Rows that a batch did not use stay as they are, so a rare feature is not worn away.

    It works in the caller's arrays. The shards are always added in one order, so the result does
    not depend on which thread did what.
    """

    cdef float[:, ::1] weights, mean, square
    cdef float[::1] uses
    cdef list gradients                 # keeps `slopes` alive
    cdef float* slopes[MAX_SHARDS]
    cdef int shards

    def __cinit__(self, weights, mean, square, uses, list gradients not None):
        shapes = {array.shape for array in (weights, mean, square, *gradients)}
        if len(shapes) > 1 or len(uses) != len(weights) or weights.shape[1] > MAX_WIDTH:
            raise ValueError("these arrays do not fit each other")
        if len(gradients) > MAX_SHARDS:
            raise ValueError("too many shards")
        self.weights, self.mean, self.square, self.uses = weights, mean, square, uses
        self.gradients = gradients
        cdef float[:, ::1] gradient
        for gradient in gradients:
            self.slopes[self.shards] = &gradient[0, 0]
            self.shards += 1

    def climb(self, int first, int end, float rate, float decay, float damping):
        """Steps the rows from `first` up to `end`, and clears their gradients."""
        cdef float slope[MAX_WIDTH]
        cdef int row
        with nogil:
            for row in range(max(first, 0), min(end, self.weights.shape[0])):
                if self._gather(row, slope):
                    self._step(row, slope, rate, decay, damping)

    cdef bint _gather(self, int row, float* slope) noexcept nogil:
        cdef int width = self.weights.shape[1], shard, unit
        cdef bint used = False
        cdef float* part
        memset(slope, 0, width * sizeof(float))
        for shard in range(self.shards):
            part = self.slopes[shard] + row * width
            if not is_empty(part, width):
                used = True
                for unit in range(width):
                    slope[unit] += part[unit]
                memset(part, 0, width * sizeof(float))
        return used

    cdef void _step(
        self, int row, const float* slope, float rate, float decay, float damping
    ) noexcept nogil:
        cdef float* weights = &self.weights[row, 0]
        cdef float* mean = &self.mean[row, 0]
        cdef float* square = &self.square[row, 0]
        cdef int unit
        self.uses[row] += 1
        cdef float stride = rate / (1 - powf(MEAN_KEPT, self.uses[row])), kept = 1 - rate * decay
        cdef float unbias = 1 / (1 - powf(SQUARE_KEPT, self.uses[row]))
        for unit in range(self.weights.shape[1]):
            mean[unit] = MEAN_KEPT * mean[unit] + (1 - MEAN_KEPT) * slope[unit]
            # The small constant keeps the squares clear of subnormal numbers, which are slow.
            square[unit] = (
                SQUARE_KEPT * square[unit] + (1 - SQUARE_KEPT) * slope[unit] * slope[unit]
                + <float>1e-12
            )
            weights[unit] = kept * weights[unit] + stride * mean[unit] / (
                sqrtf(unbias * square[unit]) + damping
            )
