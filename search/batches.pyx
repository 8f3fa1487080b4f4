"""The variance of means over deals that are not independent, by the method of batch means.

Successive deals of the inference chain are alike, so the usual formula is too sure. Long runs of
deals are nearly independent of each other. Their length doubles as the search goes on.
"""

cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

cdef enum:
    MOST_BATCHES = 16


cdef Batches batches_of(const Sums* sums, int size):
    cdef Batches batches = Batches.__new__(Batches)
    batches.sums, batches.size, batches.length = sums, size, 1
    batches.marks = <Mark*>malloc((MOST_BATCHES + 1) * size * sizeof(Mark))
    if not batches.marks:
        raise MemoryError
    memset(batches.marks, 0, size * sizeof(Mark))
    return batches


@cython.final
cdef class Batches:
    def __dealloc__(self):
        free(self.marks)

    cdef void count_deal(self) noexcept nogil:
        cdef int index, batch
        self.filled += 1
        if self.filled < self.length:
            return
        self.filled = 0
        self.closed += 1
        for index in range(self.size):
            self.marks[self.closed * self.size + index] = Mark(
                self.sums[index].visits, self.sums[index].reward
            )
        if self.closed == MOST_BATCHES:
            self.closed //= 2
            self.length *= 2
            for batch in range(1, self.closed + 1):
                memcpy(
                    self.marks + batch * self.size, self.marks + 2 * batch * self.size,
                    self.size * sizeof(Mark),
                )

    cdef double _pull(self, int index, int batch) noexcept nogil:
        # How far one batch moves the mean. The last one takes in the deals after it.
        cdef const Sums* sums = &self.sums[index]
        cdef Mark start = self.marks[batch * self.size + index]
        cdef Mark end = Mark(sums.visits, sums.reward)
        if not sums.visits:
            return 0
        if batch + 1 < self.closed:
            end = self.marks[(batch + 1) * self.size + index]
        cdef double expected = (end.visits - start.visits) * sums.reward / sums.visits
        return (end.reward - start.reward - expected) / sums.visits

    cdef double variance(self, int first, int second) noexcept nogil:
        cdef double squares = 0, pull, freedom = self.closed - 1
        cdef int batch
        if not freedom > 0:
            return 0
        for batch in range(self.closed):
            pull = self._pull(first, batch) + self._pull(second, batch)
            squares += pull * pull
        # Close to Student's quantile over the normal one, so that 1.96 errors make 95%.
        cdef double widening = 1 + 1.25 / freedom + 1.7 / (freedom * freedom)
        return squares * self.closed / freedom * widening * widening
