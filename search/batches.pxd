cimport cython

from facedown.search.worker cimport Sums


# A running sum of rewards, as it stood at the end of a batch.
cdef struct Mark:
    double visits, reward


@cython.final
cdef class Batches:
    cdef const Sums* sums       # the caller's, which must outlive this
    cdef int size               # of `sums`
    cdef Mark* marks            # by batch, and then as `sums`
    cdef int closed
    cdef long long length, filled

    # Call it after each deal.
    cdef void count_deal(self) noexcept nogil
    # Of the mean reward of sums[first] plus that of sums[second]. Either may be empty.
    cdef double variance(self, int first, int second) noexcept nogil
    cdef double _pull(self, int index, int batch) noexcept nogil


cdef Batches batches_of(const Sums* sums, int size)
