"""The account of a race, which both engines feed: pairing, a prior, resting, and error bars.

The moves are played on the same deals with the same luck, which cancels most of it. A move that is
clearly behind the leader rests, and its iterations go to those that are still close.
"""

cimport cython
from libc.math cimport log, sqrt
from libc.stdlib cimport calloc, free

from facedown.engine.game cimport MAX_MOVES
from facedown.search.batches cimport batches_of
from facedown.search.worker cimport add_result

from facedown.search import tuning
from facedown.search.estimate import Estimate, Mean

cdef int DEALS_PER_WAKING = tuning.DEALS_PER_WAKING
cdef double CAUTION_GROWTH = tuning.CAUTION_GROWTH, LASTING_TRUST = tuning.LASTING_TRUST
cdef double DOUBTED_DEALS = tuning.DOUBTED_DEALS
cdef double SATURATED = tuning.SATURATED, LOPSIDED = tuning.LOPSIDED


@cython.final
cdef class Account:
    def __cinit__(self, int size):
        if not 0 < size <= 10_000:
            raise ValueError("no such number of moves")
        self.size, self.deals_per_review = size, tuning.DEALS_PER_REVIEW
        self.entries = <Entry*>calloc(size, sizeof(Entry))
        self.playing = <int*>calloc(size, sizeof(int))
        self.gaps = <Sums*>calloc((size + 1) * size, sizeof(Sums))
        if not (self.entries and self.playing and self.gaps):
            raise MemoryError
        # With more moves the batches would take far more memory than all the rest.
        if size <= MAX_MOVES:
            self.batches = batches_of(self.gaps, (size + 1) * size)
        for option in range(size):
            self.entries[option].allowed = self.entries[option].awake = True

    def __dealloc__(self):
        free(self.entries)
        free(self.playing)
        free(self.gaps)

    cdef void open_deal(self) noexcept nogil:
        cdef bint all_wake = self.deals % DEALS_PER_WAKING == 0
        cdef int option
        self.playing_count = self.played = 0
        for option in range(self.size):
            self.playing[self.playing_count] = option
            self.playing_count += all_wake | self.entries[option].awake

    cdef void close_deal(self) noexcept nogil:
        cdef const Entry* ours
        cdef const Entry* theirs
        cdef int a, b
        for a in range(self.playing_count):
            ours = &self.entries[self.playing[a]]
            add_result(self.results(self.playing[a]), ours.reward, ours.margin)
            for b in range(self.playing_count):
                theirs = &self.entries[self.playing[b]]
                add_result(
                    self.gap(self.playing[a], self.playing[b]),
                    ours.reward - theirs.reward,
                    ours.margin - theirs.margin,
                )
        if self.batches is not None:
            self.batches.count_deal()
        self.deals += 1

    cdef void review(self) noexcept nogil:
        if self.deals % self.deals_per_review:
            return
        cdef const Sums* gap
        cdef double caution = sqrt(1 + CAUTION_GROWTH * log(self.deals)), hope, most_hope = -1e30
        cdef int option, rival
        rival = self.leader = self.best()
        cdef bint saturated = self.is_saturated(self.leader)
        for option in range(self.size):
            self.entries[option].awake = option == self.leader
            if option == self.leader or not self.entries[option].allowed:
                continue
            gap = self.gap(option, self.leader)
            hope = self._lead(option, self.leader) + caution * self._doubt(gap) / gap.visits
            # More deals would shrink its handicap, so that is no reason to rest.
            hope += self._handicap(option) if self.evidence else 0
            self.entries[option].awake = hope > 0 or saturated and not is_clearly_behind(gap)
            if hope > most_hope:
                most_hope, rival = hope, option
        self.entries[rival].awake = True
        # Every other option's handicap is measured against it.
        self.entries[0].awake |= self.evidence > 0

    cdef int best(self) noexcept nogil:
        cdef int best = self.leader, option
        for option in range(self.size):
            if self.entries[option].allowed:
                if self._lead(option, self.leader) > self._lead(best, self.leader):
                    best = option
        return best

    cdef bint is_saturated(self, int option) noexcept nogil:
        cdef const Sums* sums = self.results(option)
        return self.watches_endings and sums.visits >= 2 * self.deals_per_review and (
            min(sums.reward, sums.visits - sums.reward) < SATURATED * sums.visits
            or is_constant(sums)
        )

    cdef double _lead(self, int option, int other) noexcept nogil:
        cdef const Sums* gap = self.gap(option, other)
        cdef double trust = self.trust / self.deals
        trust += 0 if self.is_saturated(other) else LASTING_TRUST
        trust *= min(self._openness(option), self._openness(other))
        cdef double margin = self.margin_weight * gap.margin
        # Points may console for a loss, but must not cost a sure win.
        cdef int poorer = other if margin > 0 else option
        if 2 * self.results(poorer).reward > self.results(poorer).visits:
            margin *= self._openness(poorer)
        cdef double lead = (gap.reward + margin) / gap.visits
        lead += trust * (self.entries[option].prior - self.entries[other].prior)
        return lead + self._handicap(other) - self._handicap(option) if self.evidence else lead

    cdef double _doubt(self, const Sums* gap) noexcept nogil:
        # The standard error of a summed gap. One supposed deal of a typical gap keeps a run of
        # equal results from looking sure.
        cdef double margins = max(gap.margin_squares - gap.margin * gap.margin / gap.visits, 0.0)
        return sqrt(scatter(gap) + self.spread * self.spread) + self.margin_weight * sqrt(margins)

    cdef double _handicap(self, int option) noexcept nogil:
        cdef const Sums* gap = self.gap(option, 0)
        cdef double errors = self.evidence * (1 + DOUBTED_DEALS / gap.visits)
        return errors * self._doubt(gap) / gap.visits if option else 0

    cdef double _openness(self, int option) noexcept nogil:
        # The prior must not outweigh a sure win, or favour a sure loss.
        cdef const Sums* sums = self.results(option)
        if not self.watches_endings or sums.visits < 2 * self.deals_per_review:
            return 1
        return min(min(sums.reward, sums.visits - sums.reward) / (LOPSIDED * sums.visits), 1.0)

    cdef estimate(self, int option, int best, int move, standing):
        cdef const Sums* base = self.results(best)
        cdef const Sums* gap = self.gap(option, best)
        cdef double variance = scatter(base) / base.visits**2 + scatter(gap) / gap.visits**2
        if self.batches is not None:
            variance = max(self.batches.variance(base - self.gaps, gap - self.gaps), variance)
        # A rare result may not have shown yet, and a move is apt to rest just after bad luck.
        variance += (1 if option == best else tuning.UNSEEN_DEALS) * (self.spread / gap.visits)**2
        margin = Mean.of(gap.visits, gap.margin, gap.margin_squares)
        return Estimate(
            move, self.entries[option].visits, self.deals, self.deals * self._lead(option, best),
            Mean(base.reward / base.visits + gap.reward / gap.visits, variance),
            Mean(margin.value, margin.variance * (1 + tuning.NOTICEABLE**2 * gap.visits)),
            standing,
        )
