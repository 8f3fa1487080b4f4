# Uniformly random tricks, for playouts.

from libc.stdint cimport uint64_t

from facedown.engine.rng cimport Rng
from facedown.engine.tricks.play cimport Play


cdef extern from "tricks/playout.h" nogil:
    # A whole trick, from hands of one size. It keeps only the hands up to date, gives the trick in
    # `cards` and returns the taker. `hand` is the leader's, and becomes the taker's.
    int play_random_trick "fd_play_random_trick"(
        Play* play, int seats, uint64_t* hand, Rng* rng, uint64_t* cards
    ) noexcept
    # The same, when `hand` holds only those of the leader's cards that may be led.
    int play_random_trick_from "fd_play_random_trick_from"(
        Play* play, int seats, uint64_t* hand, Rng* rng, uint64_t* cards
    ) noexcept
    # The same for a trick that has been led. `cards` gets only those that were still to come.
    int finish_random_trick "fd_finish_random_trick"(
        Play* play, int seats, Rng* rng, uint64_t* cards
    ) noexcept
