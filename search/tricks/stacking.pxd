# Makes a deal better for one seat, which trades its unseen cards for higher ones.

from libc.stdint cimport uint64_t

from facedown.engine.bits cimport has, lowest, only
from facedown.engine.tricks.play cimport SUIT_WIDTH, Play, followers, ruled_out


cdef inline uint64_t rank_cards(int rank) noexcept nogil:
    return (1 | only(SUIT_WIDTH) | only(2 * SUIT_WIDTH) | only(3 * SUIT_WIDTH)) << rank


cdef inline void trade_up(Play* play, int seat, int card, uint64_t offered) noexcept nogil:
    # The card's holder takes the lowest of those offered that it may hold, if that is lower.
    cdef uint64_t lower
    cdef int other, rank
    for other in range(play.seats):
        for rank in range(card % SUIT_WIDTH * has(play.hands[other], card)):
            lower = offered & rank_cards(rank) & ~ruled_out(play, other)
            if lower:
                play.hands[other] ^= only(card) | only(lowest(lower))
                play.hands[seat] ^= only(card) | only(lowest(lower))
                return


cdef inline void stack_hand(Play* play, int seat, uint64_t unseen, bint any_suit) noexcept nogil:
    # A deal that fits what is known still does. Without `any_suit`, all keep their suit lengths.
    cdef uint64_t wanted, offered
    cdef int rank, card
    for rank in reversed(range(SUIT_WIDTH)):
        wanted = rank_cards(rank) & unseen & ~play.hands[seat] & ~ruled_out(play, seat)
        while wanted:
            card = lowest(wanted)
            wanted ^= only(card)
            offered = play.hands[seat] & unseen
            trade_up(play, seat, card, offered if any_suit else offered & followers(play, card))
