"""Owns a network's weights, and reads and writes their file.

The file is the magic `FDNN`, then the format version, the hidden units and the rows as
little-endian 32-bit numbers, then a zlib stream: the weights in steps of 1/128 as 16-bit numbers
with the sign in the lowest bit, all the low bytes before all the high ones.
"""

cimport cython
from libc.math cimport rintf
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

import struct
import zlib
from functools import cache
from importlib import resources

cdef enum:
    STEPS = 128
    ALIGNMENT = 64

_HEADER = struct.Struct("<4sIII")
_MAGIC, _VERSION = b"FDNN", 1


@cython.final
cdef class Network:
    def __cinit__(self, int rows):
        if not 0 < rows < 1 << 20:
            raise ValueError("no such size")
        self.rows = rows
        self.block = calloc((rows + 1) * HIDDEN * sizeof(float) + ALIGNMENT, 1)
        if not self.block:
            raise MemoryError
        self.weights = <float*>((<size_t>self.block + ALIGNMENT) & ~<size_t>(ALIGNMENT - 1))
        self.zeros = self.row(rows)

    def __dealloc__(self):
        free(self.block)

    def array(self):
        """The weights by row, for training. It is valid while this network lives."""
        return <float[:self.rows, :HIDDEN]>self.weights

    def to_bytes(self):
        cdef int size = self.rows * HIDDEN, i, steps
        planes = bytearray(2 * size)
        for i in range(size):
            steps = <int>max(min(rintf(self.weights[i] * STEPS), 32767), -32767)
            steps = 2 * steps if steps >= 0 else -2 * steps - 1
            planes[i], planes[size + i] = steps & 255, steps >> 8
        return _HEADER.pack(_MAGIC, _VERSION, HIDDEN, self.rows) + zlib.compress(planes, 9)

    @staticmethod
    def from_bytes(bytes data not None):
        cdef int i, steps
        header = _HEADER.unpack_from(data.ljust(_HEADER.size))
        if header[:3] != (_MAGIC, _VERSION, HIDDEN):
            raise ValueError("these are not weights of a version that this release reads")
        cdef Network network = Network(header[3])
        cdef int size = network.rows * HIDDEN
        cdef bytes planes = zlib.decompress(data[_HEADER.size:])
        cdef const unsigned char* low = planes
        if len(planes) != 2 * size:
            raise ValueError("the weights do not fill their rows")
        for i in range(size):
            steps = low[i] | low[size + i] << 8
            network.weights[i] = <float>((steps >> 1) ^ -(steps & 1)) / <float>STEPS
        return network

    cdef void push_back(
        self, Network gradient, int output, const float* hidden, float push, float* back
    ) noexcept nogil:
        cdef const float* weights = self.row(output)
        cdef float* slopes = gradient.row(output)
        cdef int unit
        for unit in range(HIDDEN):
            slopes[unit] += push * max(hidden[unit], <float>0)
        for unit in range(HIDDEN):
            back[unit] = push * weights[unit] * <float>(hidden[unit] > 0)

    cdef void add_to_rows(self, const int* rows, int count, const float* amounts) noexcept nogil:
        # A copy that no row can overlap lets the compiler use vectors.
        cdef float own[HIDDEN]
        cdef float* row
        cdef int i, unit
        memcpy(own, amounts, sizeof(own))
        for i in range(count):
            row = self.row(rows[i])
            for unit in range(HIDDEN):
                row[unit] += own[unit]


@cache
def load_network(package, name):
    return Network.from_bytes((resources.files(package) / f"{name}.weights").read_bytes())
