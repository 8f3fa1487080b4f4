"""The expert's search: the legal moves race over the same deals and the same luck.

Comparing moves on one deal cancels most of its luck. A move that is clearly behind the leader
rests, and its iterations go to the moves that are still close.
"""

cimport cython
from libc.math cimport log, sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from facedown.engine.bits cimport below, count, lowest, nth, only
from facedown.engine.game cimport MAX_MOVES, Outcome, State
from facedown.engine.rng cimport Rng, draw
from facedown.search.knowledge cimport Knowledge
from facedown.search.worker cimport Sums, Worker, add_result

from facedown.search.estimate import Estimate, Mean

cdef enum:
    DEALS_PER_REVIEW = 8
    # Resting moves join in this often, so that their values go on improving too.
    DEALS_PER_WAKING = 32

# What the leanings still count for after any number of deals. The others read our moves through
# the same policy, so a move that it expects is worth a little more than the playouts show.
cdef double LASTING_TRUST = 0.05


@cython.final
cdef class Race(Worker):
    cdef Knowledge knowledge
    cdef int size, leader
    cdef int moves[MAX_MOVES]
    cdef float leanings[MAX_MOVES]
    # gaps[a * size + b] is a's result less b's, over the deals on which both were played.
    cdef Sums* gaps
    cdef long long deals
    cdef uint64_t awake, playing, waiting
    cdef State deal
    cdef Rng luck
    cdef float rewards[MAX_MOVES]
    cdef float margins[MAX_MOVES]

    def __cinit__(self, info_set, seed, Knowledge knowledge not None):
        cdef uint64_t legal = self.info_set.game.turn(&self.info_set.known).legal
        if knowledge.info_set is not info_set:
            raise ValueError("the knowledge is of another position")
        self.knowledge = knowledge
        self.batch = knowledge.batch
        self.resolution = 1e-5
        self.size = count(legal)
        self.gaps = <Sums*>calloc(self.size * self.size, sizeof(Sums))
        if not self.gaps:
            raise MemoryError
        knowledge.lean(legal, self.leanings)
        # The most promising first, in case the budget does not reach them all.
        options = sorted([(-self.leanings[i], lowest(nth(legal, i))) for i in range(self.size)])
        for i, (doubt, move) in enumerate(options):
            self.leanings[i], self.moves[i] = -doubt, move
        self.awake = below(self.size)

    def __dealloc__(self):
        free(self.gaps)

    cdef void iterate(self, int iterations) noexcept nogil:
        cdef State state
        cdef Outcome outcome
        cdef int seat = self.info_set.seat, option, _iteration
        for _iteration in range(iterations):
            if not self.waiting:
                self.knowledge.deal(&self.deal, &self.rng)
                self.luck = draw(&self.rng)
                self.playing = self.awake if self.deals % DEALS_PER_WAKING else below(self.size)
                self.waiting = self.playing
            option = lowest(self.waiting)
            self.waiting ^= only(option)
            state = self.deal
            self.knowledge.evaluate(&state, self.moves[option], self.luck, &outcome)
            self.rewards[option], self.margins[option] = outcome.reward[seat], outcome.margin[seat]
            add_result(&self.sums[option], self.rewards[option], self.margins[option])
            if not self.waiting:
                self._finish_deal()

    cdef void _finish_deal(self) noexcept nogil:
        cdef uint64_t firsts = self.playing, seconds
        cdef int a, b
        while firsts:
            a = lowest(firsts)
            firsts &= firsts - 1
            seconds = self.playing
            while seconds:
                b = lowest(seconds)
                seconds &= seconds - 1
                add_result(
                    &self.gaps[a * self.size + b],
                    self.rewards[a] - self.rewards[b], self.margins[a] - self.margins[b],
                )
        self.deals += 1
        if self.deals % DEALS_PER_REVIEW == 0:
            self._review()

    cdef double _lead(self, int option, int other) noexcept nogil:
        cdef const Sums* gap = &self.gaps[option * self.size + other]
        cdef double trust = LASTING_TRUST + self.knowledge.trust / self.deals
        return gap.reward / gap.visits + trust * (self.leanings[option] - self.leanings[other])

    cdef int _best(self) noexcept nogil:
        cdef int best = self.leader, option
        for option in range(self.size):
            if self._lead(option, self.leader) > self._lead(best, self.leader):
                best = option
        return best

    cdef void _review(self) noexcept nogil:
        cdef const Sums* gap
        cdef double caution = sqrt(1 + 0.7 * log(self.deals)), scatter, hope, most_hope = -1e30
        cdef int option, rival
        rival = self.leader = self._best()
        self.awake = only(self.leader)
        for option in range(self.size):
            if option == self.leader:
                continue
            gap = &self.gaps[option * self.size + self.leader]
            # One supposed deal of a typical gap keeps a run of equal results from looking sure.
            scatter = gap.reward_squares - gap.reward * gap.reward / gap.visits
            scatter = max(scatter, 0.0) + self.knowledge.spread * self.knowledge.spread
            hope = self._lead(option, self.leader) + caution * sqrt(scatter) / gap.visits
            self.awake |= <uint64_t>(hope > 0) << option
            if hope > most_hope:
                most_hope, rival = hope, option
        self.awake |= only(rival)

    def estimates(self):
        """Each move's means are the best move's, plus its gap to that move."""
        if not self.deals:
            return [
                Estimate(
                    self.moves[i], 1, 1.0, self.leanings[i] - self.leanings[0],
                    Mean(self.rewards[i], 0.0), Mean(self.margins[i], 0.0),
                )
                for i in range(self.iterations)
            ]
        cdef int best = self._best(), option
        cdef const Sums* base = &self.sums[best]
        cdef const Sums* gap
        reward = Mean.of(base.visits, base.reward, base.reward_squares)
        estimates = []
        for option in range(self.size):
            gap = &self.gaps[option * self.size + best]
            apart = Mean.of(gap.visits, gap.reward, gap.reward_squares)
            estimates.append(Estimate(
                self.moves[option], int(self.sums[option].visits), self.deals,
                self.deals * self._lead(option, best),
                Mean(reward.value + apart.value, reward.variance + apart.variance),
                Mean.of(gap.visits, gap.margin, gap.margin_squares),
            ))
        return estimates
