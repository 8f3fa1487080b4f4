"""Adam, over the sum of several shards' gradients."""

cimport cython
from libc.math cimport powf, sqrtf
from libc.stdint cimport uint32_t
from libc.string cimport memset

from facedown.search.network cimport Network

cdef enum:
    MAX_WIDTH = 1024
    MAX_SHARDS = 64

cdef float BETA1 = 0.9, BETA2 = 0.995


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
    cdef list gradients     # keeps `shard_gradients` alive
    cdef float* shard_gradients[MAX_SHARDS]
    cdef unsigned char* shard_marks[MAX_SHARDS]
    cdef int shards

    def __cinit__(self, weights, mean, square, uses, list gradients not None):
        shapes = {array.shape for array in (weights, mean, square)}
        shapes |= {(network.rows, network.width) for network in gradients}
        if len(shapes) > 1 or len(uses) != len(weights) or weights.shape[1] > MAX_WIDTH:
            raise ValueError("these arrays do not fit each other")
        if len(gradients) > MAX_SHARDS:
            raise ValueError("too many shards")
        self.weights, self.mean, self.square, self.uses = weights, mean, square, uses
        self.gradients = gradients
        cdef Network gradient
        for gradient in gradients:
            self.shard_gradients[self.shards] = gradient.exact
            self.shard_marks[self.shards] = gradient.marks
            self.shards += 1

    def step(self, int first, int end, float rate, float decay, float epsilon):
        """Ascends in the rows from `first` up to `end`, and clears their gradients."""
        cdef float gradient[MAX_WIDTH]
        cdef int row
        with nogil:
            for row in range(max(first, 0), min(end, self.weights.shape[0])):
                if self._sum_shards(row, gradient):
                    self._step_row(row, gradient, rate, decay, epsilon)

    cdef bint _sum_shards(self, int row, float* gradient) noexcept nogil:
        cdef int width = self.weights.shape[1], shard, unit
        cdef bint used = False
        cdef float* part
        memset(gradient, 0, width * sizeof(float))
        for shard in range(self.shards):
            part = self.shard_gradients[shard] + row * width
            if self.shard_marks[shard][row] and not is_empty(part, width):
                used, self.shard_marks[shard][row] = True, False
                for unit in range(width):
                    gradient[unit] += part[unit]
                memset(part, 0, width * sizeof(float))
        return used

    cdef void _step_row(
        self, int row, const float* gradient, float rate, float decay, float epsilon
    ) noexcept nogil:
        cdef float* weights = &self.weights[row, 0]
        cdef float* mean = &self.mean[row, 0]
        cdef float* square = &self.square[row, 0]
        cdef int unit
        self.uses[row] += 1
        cdef float step_size = rate / (1 - powf(BETA1, self.uses[row]))
        cdef float decayed = 1 - rate * decay
        cdef float correction = 1 / (1 - powf(BETA2, self.uses[row]))
        for unit in range(self.weights.shape[1]):
            mean[unit] = BETA1 * mean[unit] + (1 - BETA1) * gradient[unit]
            # The small constant keeps the squares clear of subnormal numbers, which are slow.
            square[unit] = (
                BETA2 * square[unit] + (1 - BETA2) * gradient[unit] * gradient[unit]
                + <float>1e-12
            )
            weights[unit] = decayed * weights[unit] + step_size * mean[unit] / (
                sqrtf(correction * square[unit]) + epsilon
            )
