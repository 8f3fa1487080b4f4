"""Playouts by a policy, with a table of transpositions.

The moves that race on one deal often lead to the same position a few tricks later, or to one whose
cards only rank alike. A playout that meets an earlier one there takes its end. That saves the rest,
and keeps the two from drifting apart by chance.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from facedown.engine.bits cimport below, count
from facedown.engine.game cimport News
from facedown.engine.rng cimport Rng
from facedown.engine.tricks.play cimport PLAYING, SUIT_WIDTH


cdef inline uint64_t ranks_among(uint64_t cards, uint64_t live) noexcept nogil:
    cdef uint64_t ranks = 0
    while cards:
        ranks |= <uint64_t>1 << count(live & (cards - 1) & ~cards)
        cards &= cards - 1
    return ranks


cdef inline uint64_t with_bytes(uint64_t key, const void* facts, size_t size) noexcept nogil:
    cdef uint64_t word
    cdef size_t place
    for place in range(0, size, 8):
        word = 0
        memcpy(&word, <const char*>facts + place, min(size - place, <size_t>8))
        key = mixed(key, word)
    return key


@cython.final
cdef class Playouts:
    def __cinit__(self, Policy policy not None):
        self.policy, self.made = policy, ENDS

    cdef void play_on(self, State* state, Turn turn, uint64_t luck, int tricks_left) noexcept nogil:
        cdef const Play* play = <const Play*>state
        cdef Visit* visit
        cdef uint64_t key
        cdef News news
        cdef Rng unused = 0
        self.made, self.met_at = self.made + 1, 0
        while turn.legal and play.tricks_left > tricks_left:
            if play.in_trick == 0 and self.policy.is_decided(play):
                break
            if play.in_trick == 0 and play.phase == PLAYING and play.tricks_left > tricks_left + 1:
                key = self._key(play, luck + tricks_left)
                visit = &self.visits[key >> (64 - POSITION_BITS)]
                if visit.key == key and self.made - visit.playout < ENDS:
                    self.met_at = play.tricks_left
                    state[0] = self.ends[visit.playout % ENDS]
                    break
                visit[0] = Visit(key, self.made)
            turn = self.policy.game.apply(
                state, self.policy.choose(state, turn.legal, luck), &unused, &news
            )
        self.ends[self.made % ENDS] = state[0]

    cdef uint64_t _key(self, const Play* play, uint64_t luck) noexcept nogil:
        cdef uint64_t plain = self.policy.plain, live = 0, key = mixed(luck, play.led), lengths = 0
        cdef int seat, suit
        for seat in range(play.seats):
            live |= play.hands[seat]
        for seat in range(play.seats):
            key = mixed(key, ranks_among(play.hands[seat], live) if plain else play.hands[seat])
        if plain:
            for suit in range(1, 5):
                lengths = lengths << 8 | count(live & below(SUIT_WIDTH * suit))
            key = mixed(mixed(mixed(key, lengths), live & ~plain), ranks_among(live & ~plain, live))
        key = mixed(key, play.trumps)
        key = mixed(key, play.seat | play.blind << 8 | <uint8_t>play.caller << 16)
        key = with_bytes(key, play.calls, sizeof(play.calls))
        key = with_bytes(key, play.voids, sizeof(play.voids))
        if self.policy.signals:
            key = with_bytes(key, play.tells, sizeof(play.tells))
        if self.policy.counts_tricks:
            return with_bytes(key, play.taken, sizeof(play.taken))
        return with_bytes(key, play.points, sizeof(play.points))
