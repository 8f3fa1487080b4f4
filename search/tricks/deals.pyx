"""Visits each deal that fits once, in so scattered an order that the first are a fair sample."""

cimport cython

from facedown.engine.bits cimport count, nth
from facedown.engine.tricks.play cimport Play, ruled_out

import math

cdef enum:
    MAX_CARDS = 52

cdef uint64_t CHOOSE[MAX_CARDS + 1][MAX_CARDS + 1]
CHOOSE = [[math.comb(n, k) for k in range(MAX_CARDS + 1)] for n in range(MAX_CARDS + 1)]


cdef inline uint64_t subset(uint64_t cards, int size, uint64_t rank) noexcept nogil:
    # By the combinatorial number system.
    cdef uint64_t chosen = 0
    cdef int place = count(cards)
    while size:
        place -= 1
        if rank >= CHOOSE[place][size]:
            rank -= CHOOSE[place][size]
            chosen |= nth(cards, place)
            size -= 1
    return chosen


@cython.final
cdef class Deals:
    def __cinit__(self, TrickInfoSet info_set not None):
        cdef const Play* known = <const Play*>&info_set.known
        cdef int left = count(info_set.unseen), seat, need
        cdef uint64_t allowed
        self.info_set, self.total = info_set, info_set.sampler.deals
        numbers = 1
        # The most limited hands go first, which wastes the fewest numbers.
        limits = [count(info_set.unseen & ~ruled_out(known, seat)) for seat in range(known.seats)]
        for seat in sorted(range(known.seats), key=limits.__getitem__):
            allowed = info_set.unseen & ~ruled_out(known, seat)
            need = info_set.position.held(seat) - count(known.hands[seat])
            if need:
                self.hands[self.size] = Hand(
                    seat, need, allowed, CHOOSE[min(count(allowed), left)][need]
                )
                numbers *= self.hands[self.size].radix
                self.size += 1
                left -= need
        if numbers >> 63:
            raise ValueError("there are too many deals to number")
        stride = numbers * 0x9e3779b9 >> 32
        while math.gcd(stride, numbers) > 1:
            stride += 1
        self.numbers, self.stride = numbers, stride

    cdef bint draw_next(self, State* state) noexcept nogil:
        cdef uint64_t pool = self.info_set.unseen, rest, digit, cards
        cdef const Hand* hand
        cdef int index
        rest = self.number = (self.number + self.stride) % self.numbers
        state[0] = self.info_set.known
        for index in range(self.size):
            hand = &self.hands[index]
            digit, rest = rest % hand.radix, rest // hand.radix
            if digit >= CHOOSE[count(pool & hand.allowed)][hand.need]:
                return False
            cards = subset(pool & hand.allowed, hand.need, digit)
            (<Play*>state).hands[hand.seat] |= cards
            pool ^= cards
        return True

    def __iter__(self):
        """Each deal, as every seat's set of cards."""
        cdef State state
        for _ in range(self.numbers):
            if self.draw_next(&state):
                yield tuple((<Play*>&state).hands)[:self.info_set.game.seats]
