"""Owns a network's weights, and reads and writes their file.

The file is the magic `FDNN`, then the format version, the width and the rows as little-endian
32-bit numbers. From version 2 a label follows: the version of the features as one more such
number, and the network's name, such as `hasp/four`, in 60 bytes. The rest is a zlib stream: the
weights in steps of 1/128 as 16-bit numbers with the sign in the lowest bit, all the low bytes
before all the high ones.
"""

cimport cython
from libc.math cimport rintf
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

import struct
import zlib
from contextlib import suppress
from functools import cache
from importlib import resources

cdef enum:
    STEPS = 128
    ALIGNMENT = 64
    MAX_WEIGHTS = 1 << 24

_HEADER, _LABEL = struct.Struct("<4sIII"), struct.Struct("<I60s")
_MAGIC, _VERSION = b"FDNN", 2


@cython.final
cdef class Network:
    def __cinit__(self, int rows):
        if not 0 < rows <= MAX_WEIGHTS // HIDDEN:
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

    def to_bytes(self, name, features=1):
        cdef int size = self.rows * HIDDEN, i, steps
        planes = bytearray(2 * size)
        for i in range(size):
            steps = <int>max(min(rintf(self.weights[i] * STEPS), 32767), -32767)
            steps = 2 * steps if steps >= 0 else -2 * steps - 1
            planes[i], planes[size + i] = steps & 255, steps >> 8
        header = _HEADER.pack(_MAGIC, _VERSION, HIDDEN, self.rows)
        return header + _LABEL.pack(features, name.encode()) + zlib.compress(planes, 9)

    @staticmethod
    def from_bytes(bytes data not None, name, features=1):
        """Refuses the file of another network, or of another version of its features."""
        rows, planes = _unpack(data, name, features)
        cdef Network network = Network(rows)
        cdef int size = network.rows * HIDDEN, i, steps
        cdef const unsigned char* low = planes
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


def _unpack(data, name, features):
    magic, version, width, rows = _HEADER.unpack_from(data.ljust(_HEADER.size))
    if magic != _MAGIC or not 1 <= version <= _VERSION:
        raise ValueError(f"the weights for {name} are in no format that this release reads")
    if width != HIDDEN or not 0 < rows * width <= MAX_WEIGHTS:
        raise ValueError(f"the weights for {name} cannot have {rows} rows of {width}")
    # Version 1 has no label, and is older than any change of features.
    start, found = _HEADER.size, (name, 1)
    if version > 1:
        theirs, text = _LABEL.unpack_from(data.ljust(start + _LABEL.size), start)
        start, found = start + _LABEL.size, (text.rstrip(b"\0").decode(errors="replace"), theirs)
    if found != (name, features):
        raise ValueError(
            f"these weights are for {found[0]!r} with features of version {found[1]}, "
            f"not for {name!r} with version {features}"
        )
    stream = zlib.decompressobj()
    with suppress(zlib.error):
        planes = stream.decompress(data[start:], 2 * rows * width + 1)
        if len(planes) == 2 * rows * width and stream.eof and not stream.unused_data:
            return rows, planes
    raise ValueError(f"the weights for {name} are damaged")


@cache
def load_network(package, name, features=1):
    data = (resources.files(package) / f"{name}.weights").read_bytes()
    return Network.from_bytes(data, f"{package.rpartition('.')[2]}/{name}", features)
