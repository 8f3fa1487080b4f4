# Passing cards before play, among five seats at most. They lie face down in `trick`, and stay in
# their hands, until every seat has chosen.

from libc.stdint cimport uint64_t

from facedown.engine.bits cimport count, only
from facedown.engine.tricks.play cimport FIRST_CALL_PHASE, Play, next_seat, seat_after


cdef enum:
    PASSING = FIRST_CALL_PHASE       # in a game whose `pass_to` is not zero

cdef enum:
    PASSED = 3                      # by each seat


cdef inline void open_passing(Play* play) noexcept nogil:
    cdef int seat
    play.phase = PASSING
    for seat in range(play.seats):
        play.calls[seat] = 0


cdef inline uint64_t passable(const Play* play) noexcept nogil:
    return play.hands[play.seat] & ~play.trick


cdef inline bint pass_card(Play* play, int card, int pass_to) noexcept nogil:
    # Says whether it was the last, so that the cards have changed hands.
    cdef int seat
    play.trick |= only(card)
    play.calls[play.seat] += 1
    if count(play.trick) < PASSED * play.seats:
        while play.calls[play.seat] == PASSED:
            play.seat = next_seat(play, play.seat)
        return False
    for seat in range(play.seats):
        play.given[seat] = play.hands[seat] & play.trick
        play.hands[seat] ^= play.given[seat]
    for seat in range(play.seats):
        play.hands[seat_after(play, seat, pass_to)] |= play.given[seat]
    play.passed_to = pass_to
    return True
