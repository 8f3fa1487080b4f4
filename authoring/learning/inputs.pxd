# The inputs of a network. A *feature* is a key, which is a hash of what it says, and a value.

cimport cython
from libc.math cimport fabs, frexp
from libc.stdint cimport uint32_t, uint64_t

ctypedef uint64_t Key

cdef extern from "kernels.h" nogil:
    ctypedef struct Input "fd_input":
        uint32_t row        # at first the feature's key, until a `Vocabulary` has looked it up
        float value

cdef enum:
    MOST_INPUTS = 4096      # of one layer. Any more are dropped
    EXACT_UP_TO = 16


@cython.final
cdef class Inputs:
    cdef Input* items
    cdef int count, limit, room

    # Makes room for one layer's inputs, and says where they will begin.
    cdef int open(self) except -1

    cdef inline void weigh(self, Key key, float value) noexcept:
        self.items[self.count] = Input(<uint32_t>(key >> 32), value)
        self.count += self.count < self.limit

    cdef inline void put(self, Key subject, Key says) noexcept:
        self.weigh(join(subject, says), 1)

    # A small number is known exactly and as a quantity. A large one lies between two marks.
    cdef inline void amount(self, Key subject, double number) noexcept:
        cdef double size = fabs(number), mark
        if size <= EXACT_UP_TO:
            self.put(subject, <Key><long long>number)
        else:
            mark = 4 * octaves(size)
            self.weigh(join(subject, code(101, <int>mark, number < 0)), 1 - (mark - <int>mark))
            self.weigh(join(subject, code(101, <int>mark + 1, number < 0)), mark - <int>mark)
        if size:
            self.weigh(join(subject, 100), max(min(number / 8, 4.0), -4.0))


cdef inline Key join(Key first, Key second) noexcept nogil:
    return ((first << 27 | first >> 37) + second + 1) * 0x9e3779b97f4a7c15ULL


# A kind of fact, with a few small numbers.
cdef inline Key code(int kind, int a, int b) noexcept nogil:
    return <Key>kind | <Key>(a & 0xffff) << 8 | <Key>(b & 0xffff) << 24


# Exact up to 12, and ever coarser from there.
cdef inline int bucket(long long number) noexcept nogil:
    if -12 <= number <= 12:
        return number
    return (1 if number > 0 else -1) * (6 + <int>(2 * octaves(fabs(number))))


# Close to log2, and the same to the last bit on every processor.
cdef inline double octaves(double size) noexcept nogil:
    cdef int exponent
    cdef double fraction = frexp(size, &exponent)
    return exponent + 2 * fraction - 2
