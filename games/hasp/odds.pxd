cimport cython


@cython.final
cdef class Odds:
    cdef int sides
    cdef int size           # the most points that a side can lack
    cdef double* firsts     # the first side's chance, by what each side lacks
    cdef double* lacking    # in place of those: see `_follow_each_side`

    # The chance that `side` wins. A need of 0 or less has reached the target.
    cdef double chance(self, const int* needs, int side) noexcept nogil
    cdef int _follow_each_side(self) except -1
    cdef double _first_alone(self, int us, int second, int third) noexcept nogil
    cdef double _first(self, int us, int second, int third) noexcept nogil
