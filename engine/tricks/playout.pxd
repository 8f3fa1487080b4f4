# Uniformly random tricks, for playouts.

from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.bits cimport either, highest, lowest
from facedown.engine.rng cimport Dice, Rng, draw, roll_member
from facedown.engine.tricks.play cimport Play, followers, playable


cdef inline int play_random_trick(
    Play* play, int seats, int leader, Rng* rng, uint64_t* cards
) noexcept nogil:
    return play_random_trick_from(play, seats, leader, play.hands[leader], rng, cards)


cdef inline int play_random_trick_from(
    Play* play, int seats, int leader, uint64_t leads, Rng* rng, uint64_t* cards
) noexcept nogil:
    # The playout's whole trick: it keeps only the hands up to date, and returns the taker.
    # Nobody's choice waits for any card but the lead, so the processor overlaps them.
    cdef uint8_t owner[64]
    cdef Dice dice = draw(rng)
    cdef uint64_t bit = roll_member(&dice, leads), trick = bit
    cdef uint64_t led = followers(play, lowest(bit))
    cdef int seat = leader, _follower
    play.hands[leader] ^= bit
    owner[lowest(bit)] = leader
    for _follower in range(1, seats):
        seat = (seat + 1) & -(seat + 1 != seats)
        bit = roll_member(&dice, playable(play, play.hands[seat], led))
        play.hands[seat] ^= bit
        owner[lowest(bit)] = seat
        trick |= bit
    cards[0] = trick
    return owner[highest(either(trick & play.trumps, trick & led))]
