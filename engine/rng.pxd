# The search's random numbers: SplitMix64, whose draws do not wait for each other.

from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.bits cimport below, count, nth

ctypedef uint64_t Rng
# A fraction of 58 bits that pays for several small draws. See `roll`.
ctypedef uint64_t Dice


cdef inline uint64_t draw(Rng* rng) noexcept nogil:
    rng[0] += 0x9e3779b97f4a7c15ULL
    cdef uint64_t word = rng[0]
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL
    return word ^ (word >> 31)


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


cdef inline void shuffle(Rng* rng, uint8_t* items, int size) noexcept nogil:
    cdef int i, j
    cdef Dice dice = 0
    for i in range(size - 1):
        if i & 3 == 0:
            dice = draw(rng)
        j = i + roll(&dice, size - i)
        items[i], items[j] = items[j], items[i]
