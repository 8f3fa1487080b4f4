"""The chance of winning a match from any score, between equal players."""

cimport cython
from libc.math cimport exp
from libc.stdlib cimport calloc, free

from functools import cache

cdef enum:
    USUAL = 16
    LARGEST = 100
    MOMENTS = 121           # moment m is when a side expects to have scored (m / 10)**2 times

# How often a round that somebody scores has each pot, rounded from four-player games between bots.
cdef double POT_SHARE[6]
POT_SHARE = [0.0, 0.25, 0.68, 0.06, 0.005, 0.005]
# With three players a broken call pays two of them. Good players seldom risk one.
cdef double BROKEN_SHARE = 0.01


@cython.final
cdef class Odds:
    def __cinit__(self, int sides, int size):
        cdef int us, second, third, pot
        cdef double chance, alone, shared
        if not (2 <= sides <= 3 and 1 <= size <= LARGEST):
            raise ValueError("no such match")
        self.sides = sides
        self.size = size
        if sides == 3 and size > USUAL:
            self._follow_each_side()
            return
        self.firsts = <double*>calloc(size * size * (size if sides == 3 else 1), sizeof(double))
        if not self.firsts:
            raise MemoryError
        for third in range(1, size + 1 if sides == 3 else 2):
            for second in range(1, size + 1):
                for us in range(1, size + 1):
                    chance = 0.0
                    for pot in range(1, 6):
                        alone = self._first(us - pot, second, third)
                        alone += self._first(us, second - pot, third)
                        if sides == 2:
                            chance += POT_SHARE[pot] * alone / 2
                            continue
                        alone += self._first(us, second, third - pot)
                        shared = (
                            self._first(us - pot, second - pot, third)
                            + self._first(us - pot, second, third - pot)
                            + self._first(us, second - pot, third - pot)
                        )
                        chance += POT_SHARE[pot] * (alone + BROKEN_SHARE * (shared - alone)) / 3
                    self.firsts[((third - 1) * size + second - 1) * size + us - 1] = chance

    def __dealloc__(self):
        free(self.firsts)
        free(self.lacking)

    cdef int _follow_each_side(self) except -1:
        # A table of every score of three sides takes too long to fill. But if rounds come at
        # random times, and broken calls are left out, each side scores independently. So this
        # keeps the chance that one side still lacks points, by its need and the moment.
        cdef double under[LARGEST + 1]      # by need: that so many pots fall short of it
        cdef double exactly[MOMENTS]        # by moment: that it has scored so many times
        cdef int times, need, moment, pot
        self.lacking = <double*>calloc((LARGEST + 1) * MOMENTS, sizeof(double))
        if not self.lacking:
            raise MemoryError
        under = [need > 0 for need in range(LARGEST + 1)]
        exactly = [exp(-0.01 * moment * moment) for moment in range(MOMENTS)]
        for times in range(1, LARGEST + 1):
            for need in range(LARGEST, times - 1, -1):
                for moment in range(MOMENTS):
                    self.lacking[need * MOMENTS + moment] += under[need] * exactly[moment]
                under[need] = 0
                for pot in range(1, min(need, 6)):
                    under[need] += POT_SHARE[pot] * under[need - pot]
            under[times - 1] = 0
            for moment in range(MOMENTS):
                exactly[moment] *= 0.01 * moment * moment / times
        return 0

    cdef double _first_alone(self, int us, int second, int third) noexcept nogil:
        cdef const double* ours = self.lacking + us * MOMENTS
        cdef const double* one = self.lacking + second * MOMENTS
        cdef const double* two = self.lacking + third * MOMENTS
        cdef double chance = 0
        cdef int m
        # That we finish between two moments while both others lack, each falling in a line.
        for m in range(MOMENTS - 1):
            chance += (ours[m] - ours[m + 1]) * (
                one[m] * (2 * two[m] + two[m + 1]) + one[m + 1] * (two[m] + 2 * two[m + 1])
            )
        return min(max(chance / 6, 0.0), 1.0)

    cdef double _first(self, int us, int second, int third) noexcept nogil:
        cdef int least = min(us, second, third)
        if least <= 0:
            # Sides that reach the target level play on, and are taken to have even chances.
            return <double>(us == least) / ((us == least) + (second == least) + (third == least))
        us, second, third = min(us, self.size), min(second, self.size), min(third, self.size)
        if self.lacking:
            return self._first_alone(us, second, third)
        return self.firsts[((third - 1) * self.size + second - 1) * self.size + us - 1]

    cdef double chance(self, const int* needs, int side) noexcept nogil:
        if self.sides == 2:
            return self._first(needs[side], needs[1 - side], 1)
        return self._first(needs[side], needs[(side + 1) % 3], needs[(side + 2) % 3])


_cached = cache(Odds)


def odds_for(sides, need):
    """Odds that reach `need`. The usual match gets few, which are quick to build."""
    return _cached(sides, USUAL if need <= USUAL else LARGEST)
