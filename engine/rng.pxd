# The search's random numbers.

from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.bits cimport below, count, nth, only

ctypedef uint64_t Rng
# A fraction of 58 bits that pays for several small draws. See `roll`.
ctypedef uint64_t Dice


cdef extern from "intrinsics.h" nogil:
    uint64_t draw "fd_draw"(Rng* rng) noexcept


cdef inline int roll(Dice* dice, int sides) noexcept nogil:
    # Takes 1-63 sides. The bias is the product of all sides rolled from one draw, over 2**58.
    dice[0] = (dice[0] & below(58)) * <uint64_t>sides
    return <int>(dice[0] >> 58)


cdef inline int draw_below(Rng* rng, int limit) noexcept nogil:
    cdef Dice dice = draw(rng)
    return roll(&dice, limit)


cdef inline double draw_fraction(Rng* rng) noexcept nogil:
    return <double><long long>(draw(rng) >> 12) * (1.0 / 4503599627370496.0)


cdef inline uint64_t roll_member(Dice* dice, uint64_t members) noexcept nogil:
    return nth(members, roll(dice, count(members)))


cdef inline uint64_t draw_member(Rng* rng, uint64_t members) noexcept nogil:
    cdef Dice dice = draw(rng)
    return roll_member(&dice, members)


cdef inline uint64_t draw_members(Rng* rng, uint64_t* pool, int wanted) noexcept nogil:
    # Removes a uniform subset from the pool and returns it.
    cdef uint64_t before = pool[0], left = before
    cdef int size = count(left), i
    cdef Dice dice = 0
    for i in range(wanted):
        if i & 3 == 0:
            dice = draw(rng)
        left ^= nth(left, roll(&dice, size - i))
    pool[0] = left
    return before ^ left


cdef inline uint64_t draw_listed(Rng* rng, uint8_t* items, int size, int wanted) noexcept nogil:
    # The same from a list, whose first places keep the rest. It needs no `nth`, which is slow in a
    # large set on some processors.
    cdef uint64_t drawn = 0
    cdef Py_ssize_t left = size, end = size - wanted, pause, place
    cdef Dice dice
    while left > end:
        dice, pause = draw(rng), max(left - 7, end)
        while left > pause:
            place = roll(&dice, left)
            left -= 1
            drawn |= only(items[place])
            items[place] = items[left]
    return drawn


cdef inline void shuffle(Rng* rng, uint8_t* items, int size) noexcept nogil:
    cdef int i, j
    cdef Dice dice = 0
    for i in range(size - 1):
        if i & 3 == 0:
            dice = draw(rng)
        j = i + roll(&dice, size - i)
        items[i], items[j] = items[j], items[i]
