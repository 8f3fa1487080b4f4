# The features that games with trumps share: how each card stands among those still out.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from facedown.engine.bits cimport has, highest, if_any, lowest, plain_count as count
from facedown.engine.tricks.play cimport (
    TRUMP_CLASS, Play, class_of, followers, next_seat, suit_cards,
)
from facedown.search.lister cimport Inlined, Lister, capped, note, put, skip


# What the mover has counted of the cards.
cdef struct Counts:
    uint64_t hand
    uint64_t out                # neither gone nor in this hand
    int scale                   # turns a count of those into one that suits the heads, in 256ths
    int after                   # seats still to play in this trick
    uint64_t ahead              # a byte for each class: see `voids_ahead`
    int beaten_by               # how many cards out, up to 3, follow and beat the trick's best
    uint8_t digits[16]          # each count of one suit's cards, scaled, and at most 9


cdef inline uint64_t lacks(int voids) noexcept nogil:
    # A byte for each class: 1 if the seat lacks it, and 2 if it lacks trumps as well.
    return ((voids * <uint64_t>0x10204081) & 0x0101010101ULL) << has(voids, TRUMP_CLASS)


cdef inline Inlined count_cards(Counts* counts, const Play* play, int scale) noexcept nogil:
    # It fills the caller's, because a copy of what was just written stalls the processor.
    cdef int seat = play.seat, step, _step, voids
    cdef uint16_t cards
    counts.hand = play.hands[seat]
    counts.out = ~(play.gone | counts.hand)
    counts.scale = scale
    counts.after = play.seats - 1 - play.in_trick
    for cards in range(16):
        counts.digits[cards] = min(<int16_t>(<uint16_t>(cards * scale + 255) >> 8), <int16_t>9)
    counts.beaten_by = count_out(counts, play.beats & play.led, 4)
    # The next two seats, and the rest together. Three steps always are quicker than `after` steps.
    counts.ahead = 0
    for step in range(3):
        seat = next_seat(play, seat)
        voids = play.voids[seat] & -(step < counts.after)
        if step < 2:
            counts.ahead = 3 * (counts.ahead + lacks(voids))
    for _step in range(3, counts.after):
        seat = next_seat(play, seat)
        voids |= play.voids[seat]
    counts.ahead += lacks(voids)


cdef inline int count_out(const Counts* counts, uint64_t cards, int size) noexcept nogil:
    return capped((count(counts.out & cards) * counts.scale + 255) >> 8, size)


cdef inline int standing(const Play* play, const Counts* counts, int card) noexcept nogil:
    # Below 200: whether it is a trump, and how many of its suit are out above and below it.
    cdef uint64_t out = counts.out & followers(play, card)
    cdef size_t higher = count(out >> card)
    return (
        100 * has(play.trumps, card)
        + 10 * counts.digits[higher] + counts.digits[count(out) - higher]
    )


cdef inline int voids_ahead(const Counts* counts, int card_class) noexcept nogil:
    # Below 27: for each seat still to play, whether it lacks the class, and trumps as well.
    return <uint8_t>(counts.ahead >> 8 * card_class)


cdef inline Inlined note_hand(
    Lister* lister, const Play* play, const Counts* counts
) noexcept nogil:
    cdef uint64_t cards = counts.hand, suit
    cdef int index, length
    while cards:
        put(lister, standing(play, counts, lowest(cards)))
        cards &= cards - 1
    skip(lister, 200)
    for index in range(4):
        suit = suit_cards(index) & ~play.trumps
        length = capped(count(counts.hand & suit), 6)
        put(lister, 10 * length + counts.digits[count(counts.out & suit)])
    skip(lister, 60)
    index = capped(count(counts.hand & play.trumps), 8)
    note(lister, 11 * index + count_out(counts, play.trumps, 11), 88)
    note(lister, 4 * capped(play.tricks_left, 18) + capped(counts.after, 4), 72)


cdef inline Inlined note_card(
    Lister* lister, const Play* play, const Counts* counts, int card
) noexcept nogil:
    cdef uint64_t suit = followers(play, card), held = counts.hand & suit, out = counts.out & suit
    cdef int trump = has(play.trumps, card), wins = has(play.beats, card)
    cdef size_t higher = count(out >> card)
    cdef int over = counts.digits[higher], under = counts.digits[count(out) - higher]
    cdef int follows = has(play.led, card), led_class = play.led_class
    if play.in_trick == 0:
        follows, led_class = 1, class_of(play, card)
    # What could still take the trick by following: from this card, or from the one that leads it.
    cdef int danger = <int>if_any(wins, 4 + capped(over, 4), counts.beaten_by)
    cdef int top = capped(counts.digits[count(out >> highest(held))], 4)
    cdef int place = capped(count(held >> card) - 1, 3), length = capped(count(held) - 1, 4)
    put(lister, 100 * trump + 10 * over + under)
    put(lister, 200 + ((4 * trump + length) * 3 + place) * 4 + top)
    put(lister, 296 + (4 * danger + capped(counts.after, 4)) * 4 + 2 * trump + follows)
    put(lister, 424 + 27 * (2 * trump + wins) + voids_ahead(counts, led_class))
    skip(lister, 532)
