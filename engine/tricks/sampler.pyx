"""Deals hidden cards uniformly over all the deals that fit the known voids, without retries.

Cards that the same hands may take form a group. Dynamic programming counts the deals behind each
way for a limited hand to split its cards among the groups. A deal draws the splits by those
counts, and then the cards within each group. Hands without a limit take theirs last.
"""

cimport cython
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy

from facedown.engine.bits cimport count, list_members
from facedown.engine.rng cimport draw_fraction, draw_listed, draw_members

import math

cdef double CHOOSE[MAX_CARDS + 1][MAX_CARDS + 1]
CHOOSE = [[math.comb(n, k) for k in range(MAX_CARDS + 1)] for n in range(MAX_CARDS + 1)]


@cython.final
cdef class DealSampler:
    """`needs` and `allowed` are by seat. Cards that nobody needs stay out of play."""

    def __cinit__(self, uint64_t pool, list needs, list allowed):
        if not len(needs) == len(allowed) <= MAX_SEATS or count(pool) > MAX_CARDS:
            raise ValueError("too many seats or cards")
        if min(needs) < 0 or sum(needs) > count(pool):
            raise ValueError("the hands need more cards than there are")
        self.pool = pool
        limited = [seat for seat, need in enumerate(needs) if need and pool & ~allowed[seat]]
        others = [seat for seat, need in enumerate(needs) if need and seat not in limited]
        self.limited = len(limited)
        for seat in limited + others:
            self.seat[self.hands] = seat
            self.need[self.hands] = needs[seat]
            self.allowed[self.hands] = allowed[seat]
            self.hands += 1
        if not limited:
            list_members(self.cards, pool)
            return
        groups = [pool]
        for seat in limited:
            parts = [(cards & allowed[seat], cards & ~allowed[seat]) for cards in groups]
            groups = [part for pair in parts for part in pair if part]
        if len(groups) > MAX_GROUPS:
            raise ValueError("the limits divide the cards into too many groups")
        for cards in groups:
            self.group[self.groups] = cards
            self.groups += 1
        self._count()

    def __dealloc__(self):
        free(self.stages)
        free(self.splits)

    @property
    def deals(self):
        """How many deals fit. It is zero for an impossible history, and `deal` must not run."""
        cdef double ways = self.stages[0].ways if self.limited else 1.0
        cdef int left = count(self.pool), hand
        for hand in range(self.hands):
            if hand >= self.limited:
                ways *= CHOOSE[left][self.need[hand]]
            left -= self.need[hand]
        return ways

    cdef int _count(self) except -1:
        cdef int size = 1, group, index, i
        cdef Split split
        cdef Stage* stage
        for group in range(self.groups):
            size *= count(self.group[group]) + 1
        cdef int* stage_at = <int*>calloc(size, sizeof(int))
        try:
            self.stages = <Stage*>realloc(NULL, size * sizeof(Stage))
            if not stage_at or not self.stages:
                raise MemoryError
            self.stage_count = 1
            self.stages[0].hand = 0
            for group in range(self.groups):
                self.stages[0].left[group] = count(self.group[group])
            index = 0
            while index < self.stage_count:
                stage = &self.stages[index]
                stage.first_split = self.split_count
                if stage.hand < self.limited:
                    self._add_splits(index, stage_at, &split, 0, self.need[stage.hand])
                stage.splits = self.split_count - stage.first_split
                index += 1
        finally:
            free(stage_at)
        # A split always leads to a later stage, so going backwards meets only finished counts.
        for index in reversed(range(self.stage_count)):
            stage = &self.stages[index]
            stage.ways = stage.hand == self.limited
            for i in range(stage.first_split, stage.first_split + stage.splits):
                stage.ways += self.splits[i].ways * self.stages[self.splits[i].next_stage].ways
                self.splits[i].ways = stage.ways
        return 0

    cdef int _add_splits(
        self, int stage, int* stage_at, Split* split, int group, int wanted
    ) except -1:
        cdef const Stage* here = &self.stages[stage]
        cdef Stage after
        cdef Split* grown
        cdef int take, most, key = 0
        if group < self.groups:
            most = here.left[group] if self.allowed[here.hand] & self.group[group] else 0
            for take in range(wanted if group == self.groups - 1 else 0, min(most, wanted) + 1):
                split.take[group] = take
                self._add_splits(stage, stage_at, split, group + 1, wanted - take)
            return 0
        split.ways = 1.0
        after = here[0]
        after.hand += 1
        for group in range(self.groups):
            split.ways *= CHOOSE[here.left[group]][split.take[group]]
            after.left[group] -= split.take[group]
            key = key * (count(self.group[group]) + 1) + after.left[group]
        if not stage_at[key]:
            stage_at[key] = self.stage_count
            self.stages[self.stage_count] = after
            self.stage_count += 1
        split.next_stage = stage_at[key]
        if self.split_count == self.split_capacity:
            grown = <Split*>realloc(self.splits, (2 * self.split_count + 64) * sizeof(Split))
            if not grown:
                raise MemoryError
            self.splits = grown
            self.split_capacity = 2 * self.split_count + 64
        self.splits[self.split_count] = split[0]
        self.split_count += 1
        return 0

    cdef void deal(self, uint64_t* hands, Rng* rng) noexcept nogil:
        cdef uint64_t pool = self.pool, cards, part
        cdef const Stage* stage = self.stages
        cdef const Split* split
        cdef int hand, group, size, half
        cdef uint8_t listed[64]
        cdef double target
        cdef Rng local = rng[0]
        for hand in range(self.limited):
            split = self.splits + stage.first_split
            size = stage.splits
            target = draw_fraction(&local) * stage.ways
            while size > 1:
                half = size >> 1
                split += half * (split[half - 1].ways <= target)
                size -= half
            cards = 0
            for group in range(self.groups):
                part = pool & self.group[group]
                cards |= draw_members(&local, &part, split.take[group])
            pool ^= cards
            hands[self.seat[hand]] |= cards
            stage = self.stages + split.next_stage
        size = count(pool)
        if not self.limited:
            memcpy(listed, self.cards, sizeof(listed))
        for hand in range(self.limited, self.hands):
            if self.need[hand] == size:
                cards = pool
            elif self.limited:
                cards = draw_members(&local, &pool, self.need[hand])
            else:
                cards = draw_listed(&local, listed, size, self.need[hand])
                pool ^= cards
            hands[self.seat[hand]] |= cards
            size -= self.need[hand]
        rng[0] = local
