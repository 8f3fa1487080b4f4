"""Owns a network's weights, and reads and writes their file.

The file is the magic `FDNN`, then the format version, the width and the rows as little-endian
32-bit numbers. From version 2 a label follows: the version of the features as one more such
number, and the network's name, such as `hasp/four`, in 60 bytes. The rest is a zlib stream: the
weights in steps of 1/128 as 16-bit numbers with the sign in the lowest bit, all the low bytes
before all the high ones.
"""

cimport cython
from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from facedown.engine.prefetch cimport prefetch

import struct
import zlib
from contextlib import suppress
from functools import cache
from importlib import resources

cdef enum:
    ALIGNMENT = 64
    MAX_WEIGHTS = 1 << 24
    MAX_LISTED = 256

_HEADER, _LABEL = struct.Struct("<4sIII"), struct.Struct("<I60s")
_MAGIC, _VERSION = b"FDNN", 2


cdef inline Unit rounded(float weight) noexcept nogil:
    # Adding 1.5 * 2**23 pushes the fraction out of a float, and is quicker than `rint`.
    cdef float steps = max(min(weight * STEPS, <float>32767), <float>-32767)
    return <Unit>(<int>(steps + <float>12582912) - 12582912)


@cython.final
cdef class Network:
    """A new one is all zeros, and can be trained or can gather a gradient."""

    def __cinit__(self, int rows, int width=64):
        if not (0 < width <= MAX_WIDTH and 0 < rows <= MAX_WEIGHTS // max(width, PLANE_WIDTH)):
            raise ValueError(f"a network cannot have {rows} rows of {width}")
        self.rows, self.width = rows, width
        self.layer.planes = (width + PLANE_WIDTH - 1) // PLANE_WIDTH
        self.layer.plane_size = rows * PLANE_WIDTH
        # Play writes only the first and a gradient only the second. Unwritten pages cost nothing.
        self.block = calloc(self.layer.planes * self.layer.plane_size * sizeof(Unit) + ALIGNMENT, 1)
        self.exact = <float*>calloc(rows * width, sizeof(float))
        self.marks = <unsigned char*>calloc(rows, 1)
        if not (self.block and self.exact and self.marks):
            raise MemoryError
        self.layer.units = <Unit*>((<size_t>self.block + ALIGNMENT) & ~<size_t>(ALIGNMENT - 1))

    def __dealloc__(self):
        free(self.block)
        free(self.exact)
        free(self.marks)

    cdef bint has_row(self, int row) noexcept:
        cdef int unit
        for unit in range(self.width if row < self.rows else 0):
            if self.unit(row, unit)[0]:
                return True
        return False

    def array(self):
        """The weights by row, valid while this network lives. Changes play after `round`."""
        cdef int row, unit
        for row in range(self.rows if self.exact_is_stale else 0):
            for unit in range(self.width):
                self.exact[row * self.width + unit] = self.unit(row, unit)[0] / <float>STEPS
        self.exact_is_stale = False
        return <float[:self.rows, :self.width]>self.exact

    def round(self, int first_row=0, int end_row=MAX_WEIGHTS):
        """Makes the weights that play from those of `array`, in all the rows or in some."""
        cdef int row, plane, first, unit
        cdef const float* exact
        cdef Unit* units
        if self.exact_is_stale:
            return
        with nogil:
            for row in range(max(first_row, 0), min(end_row, self.rows)):
                for plane in range(self.layer.planes):
                    first = plane * PLANE_WIDTH
                    exact, units = self.exact + row * self.width + first, self.unit(row, first)
                    for unit in range(min(self.width - first, PLANE_WIDTH)):
                        units[unit] = rounded(exact[unit])

    def rate(self, list shared, int output, list options, int repeats=1):
        """Each option's score, from lists of rows. The repeats are for timing the kernels."""
        cdef int rows[MAX_LISTED]
        cdef float scores[MAX_LISTED]
        cdef Unit hidden[MAX_WIDTH]
        cdef int first = len(shared), each = len(options[0]), size = len(options), _repeat
        listed = [*shared, *[row for option in options for row in option], output]
        if {len(option) for option in options} != {each} or max(len(listed), size) > MAX_LISTED:
            raise ValueError("the options are uneven, or too many")
        for place, row in enumerate(listed):
            if not 0 <= row < self.rows:
                raise ValueError("no such row")
            rows[place] = row
        for _repeat in range(repeats):
            self.add_rows(hidden, self.zeros, rows, first)
            self.score(scores, hidden, output, rows + first, each, size)
        return [scores[option] for option in range(size)]

    def to_bytes(self, name, features=1):
        cdef int size = self.rows * self.width, i, steps
        cdef bytearray halves = bytearray(2 * size)
        self.round()
        for i in range(size):
            steps = self.unit(i // self.width, i % self.width)[0]
            steps = 2 * steps if steps >= 0 else -2 * steps - 1
            halves[i], halves[size + i] = steps & 255, steps >> 8
        header = _HEADER.pack(_MAGIC, _VERSION, self.width, self.rows)
        return header + _LABEL.pack(features, name.encode()) + zlib.compress(halves, 9)

    @staticmethod
    def from_bytes(bytes data not None, name, features=1):
        """Refuses the file of another network, or of another version of its features."""
        rows, width, halves = _unpack(data, name, features)
        cdef Network network = Network(rows, width)
        cdef const unsigned char* low = halves
        cdef int size = network.rows * network.width, row, unit, steps
        for row in range(network.rows):
            for unit in range(network.width):
                steps = low[unit] | low[size + unit] << 8
                network.unit(row, unit)[0] = (steps >> 1) ^ -(steps & 1)
            low += network.width
        network.exact_is_stale = True
        return network

    cdef void push_back(
        self, Network gradient, int output, const Unit* hidden, float push, float* back
    ) noexcept nogil:
        cdef float* slopes = gradient.exact + output * self.width
        cdef const Unit* weights
        cdef int plane, first, unit
        push /= STEPS
        gradient.marks[output] = True
        for unit in range(self.width):
            slopes[unit] += push * max(hidden[unit], <Unit>0)
        for plane in range(self.layer.planes):
            first = plane * PLANE_WIDTH
            weights = self.unit(output, first)
            for unit in range(PLANE_WIDTH):
                back[first + unit] = push * <Unit>(weights[unit] & -(hidden[first + unit] > 0))

    cdef void add_to_rows(self, const int* rows, int count, const float* amounts) noexcept nogil:
        # A copy that no row can overlap lets the compiler use vectors.
        cdef float own[MAX_WIDTH]
        cdef float* row
        cdef int i, unit
        memcpy(own, amounts, self.width * sizeof(float))
        # A gradient is far larger than the caches.
        for i in range(count):
            for unit in range(0, self.width, 16):
                prefetch(<uintptr_t>(self.exact + rows[i] * self.width + unit))
        for i in range(count):
            row, self.marks[rows[i]] = self.exact + rows[i] * self.width, True
            for unit in range(self.width):
                row[unit] += own[unit]


def _unpack(data, name, features):
    magic, version, width, rows = _HEADER.unpack_from(data.ljust(_HEADER.size))
    if magic != _MAGIC or not 1 <= version <= _VERSION:
        raise ValueError(f"the weights for {name} are in no format that this release reads")
    if width > MAX_WIDTH or not 0 < rows * width <= MAX_WEIGHTS:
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
        halves = stream.decompress(data[start:], 2 * rows * width + 1)
        if len(halves) == 2 * rows * width and stream.eof and not stream.unused_data:
            return rows, width, halves
    raise ValueError(f"the weights for {name} are damaged")


@cache
def load_network(package, name, features=1):
    data = (resources.files(package) / f"{name}.weights").read_bytes()
    return Network.from_bytes(data, f"{package.rpartition('.')[2]}/{name}", features)
