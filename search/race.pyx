"""The expert's search: the legal moves race over the same deals and the same luck.

Comparing moves on one deal cancels most of its luck. A move that is clearly behind the leader
rests, and its iterations go to the moves that are still close. So does a move that the knowledge
proves to be outclassed, and the search ends soon after a proof leaves nothing to choose.
"""

cimport cython
from libc.math cimport log, sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from facedown.engine.bits cimport below, count, has, lowest, only
from facedown.engine.game cimport MAX_MOVES, News, Outcome, State
from facedown.engine.rng cimport Rng, draw
from facedown.search.batches cimport Batches, batches_of
from facedown.search.knowledge cimport Knowledge, Proof
from facedown.search.worker cimport Sums, Worker, add_result

from facedown.engine.game import members
from facedown.search.estimate import Estimate, Mean, Standing

cdef enum:
    DEALS_PER_REVIEW = 8
    # Resting moves join in this often, so that their values go on improving too.
    DEALS_PER_WAKING = 32
    # Even a proved move waits for these, which value the others and find the widest margin.
    DEALS_AFTER_PROOF = 128
    DEALS_TO_VALUE = 512
    # An interval allows for so many more deals with a typical gap.
    UNSEEN_DEALS = 3

# What the prior still counts for after any number of deals. The others read our moves through
# the same policy, so a move that it expects is worth a little more than the playouts show.
cdef double LASTING_TRUST = 0.05
# With a mean reward this close to 0 or 1, the round is all but won or lost.
cdef double SATURATED = 0.01
# From this close, the prior fades.
cdef double LOPSIDED = 0.04
# A margin counts only if it is wider by twice this share of its usual scatter.
cdef double NOTICEABLE = 0.05
# How often, at least, the others find a winning line that their playouts never do.
cdef double SURPRISE = 0.05


cdef inline double scatter(const Sums* sums) noexcept nogil:
    return max(sums.reward_squares - sums.reward * sums.reward / sums.visits, 0.0)


cdef inline bint is_constant(const Sums* sums) noexcept nogil:
    return scatter(sums) < 1e-12 * sums.visits


cdef inline bint is_clearly_behind(const Sums* gap) noexcept nogil:
    return gap.reward < 0 and gap.reward * gap.reward > 4 * gap.reward_squares


cdef void add_gaps(
    Sums* gaps, int size, uint64_t options, const float* rewards, const float* margins
) noexcept nogil:
    cdef uint64_t firsts = options, seconds
    cdef int a, b
    while firsts:
        a = lowest(firsts)
        firsts &= firsts - 1
        seconds = options
        while seconds:
            b = lowest(seconds)
            seconds &= seconds - 1
            add_result(&gaps[a * size + b], rewards[a] - rewards[b], margins[a] - margins[b])


@cython.final
cdef class Race(Worker):
    cdef Knowledge knowledge
    cdef int size, leader
    cdef int moves[MAX_MOVES]
    cdef float prior[MAX_MOVES]
    # gaps[a * size + b] is a's result less b's, over the deals on which both were played.
    # A last row has each option's own results over the finished deals.
    cdef Sums* gaps
    cdef Sums* long_shots           # the same gaps, when all play at random on any deal
    cdef Batches batches
    cdef long long deals, paid      # `paid` counts the iterations that the proof has had
    cdef uint64_t allowed, awake, playing, waiting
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
        self.gaps = <Sums*>calloc((2 * self.size + 1) * self.size, sizeof(Sums))
        if not self.gaps:
            raise MemoryError
        self.long_shots = self.gaps + (self.size + 1) * self.size
        self.batches = batches_of(self.gaps, (self.size + 1) * self.size)
        knowledge.fill_prior(legal, self.prior)
        # The most promising first, in case the budget does not reach them all.
        options = sorted([
            (has(knowledge.proof.outclassed, move), -self.prior[i], move)
            for i, move in enumerate(members(legal))
        ])
        for i, (_, doubt, move) in enumerate(options):
            self.prior[i], self.moves[i] = -doubt, move
        self._heed_proof()
        self.awake = self.allowed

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
            self.sums[option].visits += 1
            if not self.waiting:
                self._finish_deal()

    cdef inline Sums* _own(self, int option) noexcept nogil:
        return &self.gaps[self.size * self.size + option]

    cdef void _finish_deal(self) noexcept nogil:
        cdef int option
        add_gaps(self.gaps, self.size, self.playing, self.rewards, self.margins)
        for option in range(self.size):
            if has(self.playing, option):
                add_result(self._own(option), self.rewards[option], self.margins[option])
        self.batches.count_deal()
        self.deals += 1
        self.knowledge.prove(count(self.playing), self.paid)
        self.paid += count(self.playing)
        self._heed_proof()
        if self.deals % DEALS_PER_REVIEW == 0:
            self._review()
        if self._is_saturated(self.leader):
            self._try_long_shots()

    cdef void _heed_proof(self) noexcept nogil:
        cdef const Proof* proof = &self.knowledge.proof
        cdef uint64_t exact = 0
        cdef int option
        self.allowed = 0
        for option in range(self.size):
            self.allowed |= <uint64_t>(not has(proof.outclassed, self.moves[option])) << option
            exact |= <uint64_t>has(proof.exact, self.moves[option]) << option
        self.allowed = self.allowed or below(self.size)
        if not has(self.allowed, self.leader):
            self.leader = lowest(self.allowed)
        if proof.whole and not self.allowed & ~exact:
            self.proved = self.deals >= DEALS_AFTER_PROOF
        elif proof.whole and count(self.allowed) == 1:
            self.proved = self.deals >= DEALS_TO_VALUE

    cdef inline bint _is_saturated(self, int option) noexcept nogil:
        cdef const Sums* own = self._own(option)
        return self.knowledge.tries_long_shots and own.visits >= 2 * DEALS_PER_REVIEW and (
            min(own.reward, own.visits - own.reward) < SATURATED * own.visits or is_constant(own)
        )

    cdef void _try_long_shots(self) noexcept nogil:
        cdef State deal, state
        cdef Outcome outcome
        cdef News news
        cdef float rewards[MAX_MOVES]
        cdef Rng shared = draw(&self.rng), luck
        cdef int option
        self.info_set.deal(&deal, &self.rng)
        for option in range(self.size):
            state, luck = deal, shared
            self.info_set.game.apply(&state, self.moves[option], &luck, &news)
            self.info_set.game.playout(&state, &luck, &outcome)
            rewards[option] = outcome.reward[self.info_set.seat]
        add_gaps(self.long_shots, self.size, below(self.size), rewards, rewards)

    cdef inline double _openness(self, int option) noexcept nogil:
        # The prior ignores the score, and must not outweigh a sure win or favour a sure loss.
        cdef const Sums* own = self._own(option)
        if not self.knowledge.tries_long_shots or own.visits < 2 * DEALS_PER_REVIEW:
            return 1
        return min(min(own.reward, own.visits - own.reward) / (LOPSIDED * own.visits), 1.0)

    cdef double _lead(self, int option, int other) noexcept nogil:
        cdef const Sums* gap = &self.gaps[option * self.size + other]
        cdef double trust = self.knowledge.trust / self.deals
        trust += 0 if self._is_saturated(other) else LASTING_TRUST
        trust *= min(self._openness(option), self._openness(other))
        return gap.reward / gap.visits + trust * (self.prior[option] - self.prior[other])

    cdef int _best(self) noexcept nogil:
        cdef int best = self.leader, option
        for option in range(self.size):
            if has(self.allowed, option):
                if self._lead(option, self.leader) > self._lead(best, self.leader):
                    best = option
        return best

    cdef void _review(self) noexcept nogil:
        cdef const Sums* gap
        cdef double caution = sqrt(1 + 0.7 * log(self.deals)), doubt, hope, most_hope = -1e30
        cdef int option, rival
        rival = self.leader = self._best()
        self.awake = only(self.leader)
        cdef bint saturated = self._is_saturated(self.leader)
        for option in range(self.size):
            if option == self.leader or not has(self.allowed, option):
                continue
            gap = &self.gaps[option * self.size + self.leader]
            # One supposed deal of a typical gap keeps a run of equal results from looking sure.
            doubt = sqrt(scatter(gap) + self.knowledge.spread * self.knowledge.spread)
            hope = self._lead(option, self.leader) + caution * doubt / gap.visits
            self.awake |= <uint64_t>(hope > 0) << option
            self.awake |= <uint64_t>(saturated and not is_clearly_behind(gap)) << option
            if hope > most_hope:
                most_hope, rival = hope, option
        self.awake |= only(rival)

    cdef uint64_t _level_with(self, int best) noexcept:
        # Of a round that is all but won or lost: the options that nothing shows to be worse.
        cdef uint64_t level = 0, kept
        cdef const Sums* gap
        cdef int a, b, test
        for a in range(self.size):
            gap = &self.gaps[a * self.size + best]
            if has(self.allowed, a) and not is_clearly_behind(gap):
                if gap.reward > 0 or gap.reward_squares < SATURATED * gap.visits:
                    level |= only(a)
        for test in range(2):
            kept = level
            for a in range(self.size):
                for b in range(self.size):
                    if has(level, b) and self._gives_way(a, b, test):
                        kept &= ~only(a)
            level = kept or level
        return level

    cdef bint _gives_way(self, int option, int other, bint by_long_shots) noexcept:
        if by_long_shots:
            return is_clearly_behind(&self.long_shots[option * self.size + other])
        cdef const Sums* gap = &self.gaps[option * self.size + other]
        # One deal is enough against a move that has never lost, or for one that alone has won.
        return gap.reward < -0.5 * SATURATED * gap.visits or gap.reward < 0 and (
            is_constant(self._own(option)) or is_constant(self._own(other))
        )

    def estimates(self):
        """Each move's means are the best move's, plus its gap to that move."""
        if not self.deals:
            return [self._first_sight(i) for i in range(self.iterations)]
        cdef int best = self._best(), option
        cdef bint saturated = self._is_saturated(best)
        cdef uint64_t playable = self._level_with(best) if saturated else self.allowed
        cdef const Sums* gap
        standing = Standing.LEVEL if saturated else Standing.OPEN
        estimates = []
        for option in range(self.size):
            gap = &self.gaps[option * self.size + best]
            margin = Mean.of(gap.visits, gap.margin, gap.margin_squares)
            estimates.append(Estimate(
                self.moves[option], int(self.sums[option].visits), self.deals,
                self.deals * self._lead(option, best), self._reward(option, best),
                Mean(margin.value, margin.variance * (1 + NOTICEABLE**2 * gap.visits)),
                standing if has(playable, option) else Standing.OUTCLASSED,
            ))
        return estimates

    cdef _first_sight(self, int option):
        cdef const Proof* proof = &self.knowledge.proof
        cdef int move = self.moves[option]
        return Estimate(
            move, 1, 1.0, self.prior[option] - self.prior[0],
            Mean(proof.worth[move] if has(proof.exact, move) else self.rewards[option], 0.0),
            Mean(self.margins[option], 0.0),
            Standing.OPEN if has(self.allowed, option) else Standing.OUTCLASSED,
        )

    cdef _reward(self, int option, int best):
        cdef const Proof* proof = &self.knowledge.proof
        cdef const Sums* base = self._own(best)
        cdef const Sums* gap = &self.gaps[option * self.size + best]
        cdef int move = self.moves[option]
        if has(proof.exact, move):
            return Mean(proof.worth[move], 0.0)
        cdef double level = base.reward / base.visits, apart = gap.reward / gap.visits
        if proof.whole and has(proof.outclassed, move):
            level = min(level, 1)
            apart = min(apart, SURPRISE * (proof.worth[move] - proof.worth[self.moves[best]]))
        cdef double variance = max(
            self.batches.variance(base - self.gaps, gap - self.gaps),
            scatter(base) / base.visits**2 + scatter(gap) / gap.visits**2,
        )
        # A rare result may not have shown yet, and a move is apt to rest just after bad luck.
        cdef int unseen = 1 if option == best else UNSEEN_DEALS
        variance += unseen * (self.knowledge.spread / gap.visits)**2
        return Mean(level + apart, variance)
