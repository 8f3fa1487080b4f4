# What the order of play tells: each seat's last card of each class, and how it was played. A game
# of up to five seats may keep them for its policy. One is 4 * (card + 1) + how, or 0 for none.

from facedown.engine.bits cimport has, if_any
from facedown.engine.tricks.play cimport Play, class_of


cdef enum:
    LED, OVER_ALL, UNDER_PARTNER, UNDER_RIVAL


cdef inline void leave_tell(Play* play, int card) noexcept nogil:
    # It comes before `play_card`.
    cdef int under = UNDER_PARTNER + ((play.winner ^ play.seat) & 1)
    cdef int how = <int>if_any(has(play.beats, card), play.in_trick != 0, under)
    play.tells[play.seat][class_of(play, card)] = 4 * (card + 1) + how
