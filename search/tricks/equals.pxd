# Two cards of a hand are equals if all that rank between them have gone in earlier tricks. They
# differ only in what they tell the table, so one playout can value both.

from libc.stdint cimport uint64_t

from facedown.engine.bits cimport above, has, highest, only
from facedown.engine.tricks.play cimport PLAYING, SUIT_WIDTH, Play


cdef inline uint64_t lowest_of_equals(uint64_t cards, uint64_t plain, uint64_t gone) noexcept nogil:
    # A carry runs up from each plain card through those that are gone, and stops at the next suit.
    cdef uint64_t deuces = only(SUIT_WIDTH) | only(3 * SUIT_WIDTH)
    deuces |= deuces << SUIT_WIDTH
    gone &= ~deuces
    return cards & ~((((cards & plain) << 1) + gone) & plain & ~deuces)


cdef inline int lowest_equal(const Play* play, uint64_t cards, int card) noexcept nogil:
    # Among `cards`. It may be the card itself.
    if play.phase != PLAYING or not has(cards, card):
        return card
    return highest(lowest_of_equals(cards, cards, play.gone & ~play.trick) & ~above(card))
