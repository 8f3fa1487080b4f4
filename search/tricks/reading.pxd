# Features of a long suit: how a holding lies among the cards still out, and what a seat's last card
# in the suit tells of the rest.

from libc.stdint cimport uint64_t

from facedown.engine.bits cimport has, highest, if_any, only, plain_count as count
from facedown.engine.tricks.play cimport Play
from facedown.search.lister cimport capped


# How many values each has.
cdef enum:
    TOPS = 180
    LOWS = 240
    READINGS = 38


cdef inline int tops(uint64_t held, uint64_t out) noexcept nogil:
    # The length, what is out above the two highest cards, and what is out below the lowest.
    cdef int first = highest(held | 1), second = highest(held & ~only(first) | 1)
    cdef int above = 4 * capped(count(out >> first), 3) + capped(count(out >> second), 4)
    return (12 * capped(count(held), 5) + above) * 3 + capped(count(out & (held - 1)), 3)


cdef inline int lows(uint64_t held, uint64_t out) noexcept nogil:
    # The length, and what is out below each of the three lowest cards. `out` has none of them.
    cdef uint64_t second = held & (held - 1), third = second & (second - 1)
    cdef int below = 4 * capped(count(out & (held - 1)), 3) + capped(count(out & (second - 1)), 4)
    return (12 * capped(count(held), 5) + below) * 4 + capped(count(out & (third - 1)) >> 1, 4)


cdef inline int reading(const Play* play, int seat, int card_class, uint64_t out) noexcept nogil:
    # It lacks the class; has played none; or how it played its last, and what is out on each side.
    cdef int tell = play.tells[seat][card_class]
    cdef int higher = count(out >> (tell >> 2)), lower = count(out) - higher
    cdef int seen = 2 + (3 * capped(higher, 3) + capped(lower, 3)) * 4 + (tell & 3)
    return <int>if_any(has(play.voids[seat], card_class), 0, if_any(tell, seen, 1))


cdef inline bint played_above(const Play* play, int seat, int card_class, int card) noexcept nogil:
    return play.tells[seat][card_class] >> 2 > card


cdef inline int magnitude(int value, int most) noexcept nogil:
    # Up to 2 * most: the sign of a gap in points, and its number of binary digits.
    cdef int digits = min(highest(2 * <uint64_t>max(value, -value) + 1), most)
    return most + (digits if value > 0 else -digits)
