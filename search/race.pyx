"""The expert's search in a compiled game: a race of the legal moves, with proofs of its endings.

A move that the knowledge proves to be outclassed rests, and the search ends soon after a proof
leaves nothing to choose. A move that it doubts races like any other, but wins only by a clear gain.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from facedown.engine.bits cimport count, has, only
from facedown.engine.game cimport MAX_MOVES, News, Outcome, State
from facedown.engine.rng cimport Rng, draw
from facedown.search.account cimport Account, Entry, is_clearly_behind, is_constant
from facedown.search.duel cimport add_deal, is_clear_gain
from facedown.search.knowledge cimport Knowledge, Proof
from facedown.search.worker cimport Sums, Worker, add_result

from facedown.engine.game import members
from facedown.search import tuning
from facedown.search.estimate import Estimate, Mean, Standing

cdef int DEALS_AFTER_PROOF = tuning.DEALS_AFTER_PROOF, DEALS_TO_VALUE = tuning.DEALS_TO_VALUE
cdef double SATURATED = tuning.SATURATED


@cython.final
cdef class Race(Worker):
    cdef Knowledge knowledge
    cdef Account account
    cdef int size
    cdef int moves[MAX_MOVES]       # by option
    cdef Sums* long_shots           # the account's gaps, when all play at random on any deal
    cdef Sums* duels                # of each doubted option with each other one
    cdef long long paid             # the iterations that the proof has had
    cdef State deal
    cdef Rng luck

    def __cinit__(self, info_set, seed, Knowledge knowledge not None):
        cdef uint64_t legal = self.info_set.game.turn(&self.info_set.known).legal
        cdef float prior[MAX_MOVES]
        if knowledge.info_set is not info_set:
            raise ValueError("the knowledge is of another position")
        self.knowledge, self.batch, self.resolution = knowledge, knowledge.batch, 1e-5
        self.size = count(legal)
        self.long_shots = <Sums*>calloc(self.size * self.size, sizeof(Sums))
        self.duels = <Sums*>calloc(self.size * self.size, sizeof(Sums))
        if not (self.long_shots and self.duels):
            raise MemoryError
        knowledge.fill_prior(legal, prior)
        self.account = Account(self.size)
        self.account.spread, self.account.trust = knowledge.spread, knowledge.trust
        self.account.margin_weight = knowledge.margin_weight
        self.account.watches_endings = knowledge.tries_long_shots
        # The most promising first, in case the budget does not reach them all.
        cdef uint64_t suspect = knowledge.doubted | knowledge.dismissed
        options = sorted([
            (has(knowledge.proof.outclassed, move), has(suspect, move), -prior[i], move)
            for i, move in enumerate(members(legal))
        ])
        for i, (_, _, deficit, move) in enumerate(options):
            self.account.entries[i].prior, self.moves[i] = -deficit, move
        self._heed_proof()
        for i in range(self.size):
            self.account.entries[i].awake = self.account.entries[i].allowed

    def __dealloc__(self):
        free(self.long_shots)
        free(self.duels)

    cdef void iterate(self, int iterations) noexcept nogil:
        cdef State state
        cdef Outcome outcome
        cdef int seat = self.info_set.seat, move, _iteration
        for _iteration in range(iterations):
            if self.account.played == self.account.playing_count:
                self.knowledge.deal(&self.deal, &self.rng)
                self.luck = draw(&self.rng)
                self.account.open_deal()
            state, move = self.deal, self.moves[self.account.playing[self.account.played]]
            self.knowledge.evaluate(&state, move, self.luck, &outcome)
            if self.account.record(outcome.reward[seat], outcome.margin[seat]):
                self._finish_deal()

    cdef void _finish_deal(self) noexcept nogil:
        self.account.close_deal()
        self._count_duels()
        self.knowledge.prove(self.account.played, self.paid)
        self.paid += self.account.played
        self._heed_proof()
        self.account.review()
        if self.account.is_saturated(self.account.leader):
            self._try_long_shots()

    cdef void _count_duels(self) noexcept nogil:
        cdef const Entry* entries = self.account.entries
        cdef int first, second, a, b
        for first in range(self.account.playing_count):
            a = self.account.playing[first]
            if has(self.knowledge.doubted, self.moves[a]):
                for second in range(self.account.playing_count):
                    b = self.account.playing[second]
                    add_deal(&self.duels[a * self.size + b], entries[a].reward - entries[b].reward)

    cdef void _heed_proof(self) noexcept nogil:
        cdef const Proof* proof = &self.knowledge.proof
        cdef Entry* entries = self.account.entries
        cdef uint64_t legal = 0, sound, allowed
        cdef int option
        for option in range(self.size):
            legal |= only(self.moves[option])
        sound = legal & ~proof.outclassed or legal
        allowed = sound & ~self.knowledge.dismissed or sound
        for option in range(self.size):
            entries[option].allowed = has(allowed, self.moves[option])
        if not entries[self.account.leader].allowed:
            self.account.leader = 0
            while not entries[self.account.leader].allowed:
                self.account.leader += 1
        if proof.whole and not sound & ~proof.exact:
            self.proved = self.account.deals >= DEALS_AFTER_PROOF
        elif proof.whole and count(sound) == 1:
            self.proved = self.account.deals >= DEALS_TO_VALUE

    cdef void _try_long_shots(self) noexcept nogil:
        cdef State deal, state
        cdef Outcome outcome
        cdef News news
        cdef float rewards[MAX_MOVES]
        cdef Rng shared = draw(&self.rng), luck
        cdef int a, b
        self.info_set.deal(&deal, &self.rng)
        for a in range(self.size):
            state, luck = deal, shared
            self.info_set.game.apply(&state, self.moves[a], &luck, &news)
            self.info_set.game.playout(&state, &luck, &outcome)
            rewards[a] = outcome.reward[self.info_set.seat]
        for a in range(self.size):
            for b in range(self.size):
                add_result(&self.long_shots[a * self.size + b], rewards[a] - rewards[b], 0)

    cdef int _best_of(self, uint64_t options) noexcept:
        cdef int leader = self.account.leader, best = self.account.best(), option
        for option in range(self.size):
            if has(options, option) and (
                not has(options, best)
                or self.account._lead(option, leader) > self.account._lead(best, leader)
            ):
                best = option
        return best

    cdef uint64_t _playable(self) noexcept:
        # The options that are allowed, less the doubted ones that have not proved their worth.
        cdef uint64_t allowed = 0, playable = 0
        cdef int option
        for option in range(self.size):
            if self.account.entries[option].allowed:
                allowed |= only(option)
                if not has(self.knowledge.doubted, self.moves[option]):
                    playable |= only(option)
        if not playable:
            return allowed
        cdef int natural = self._best_of(playable)
        for option in range(self.size):
            if has(allowed, option) and self._is_cleared(option, natural):
                playable |= only(option)
        return playable

    cdef bint _is_cleared(self, int option, int natural) noexcept:
        cdef const Sums* duel = &self.duels[option * self.size + natural]
        cdef const Sums* base = self.account.results(natural)
        # A match that it alone has won, or alone has never lost, is gain enough.
        return is_clear_gain(duel, base, self.knowledge.least_gain) or duel.reward >= 0.5 and (
            is_constant(self.account.results(option)) or is_constant(base)
        )

    cdef uint64_t _level_with(self, int best, uint64_t playable) noexcept:
        # Of a round that is all but won or lost: the options that nothing shows to be worse.
        cdef uint64_t level = 0, kept
        cdef const Sums* gap
        cdef int a, b, test
        for a in range(self.size):
            gap = self.account.gap(a, best)
            if has(playable, a) and not is_clearly_behind(gap):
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
        cdef const Sums* gap = self.account.gap(option, other)
        # One deal is enough against a move that has never lost, or for one that alone has won.
        return gap.reward < -0.5 * SATURATED * gap.visits or gap.reward < 0 and (
            is_constant(self.account.results(option)) or is_constant(self.account.results(other))
        )

    def estimates(self):
        if not self.account.deals:
            return [self._first_sight(i) for i in range(self.iterations)]
        cdef uint64_t playable = self._playable()
        cdef int best = self._best_of(playable), option
        cdef bint saturated = self.account.is_saturated(best), stands
        cdef uint64_t level = self._level_with(best, playable) if saturated else 0
        standing = Standing.LEVEL if saturated else Standing.OPEN
        estimates = []
        for option in range(self.size):
            stands = has(level, option) if saturated else self.account.entries[option].allowed
            estimate = self.account.estimate(
                option, best, self.moves[option], standing if stands else Standing.OUTCLASSED
            )
            if stands and not has(playable, option):
                merit = min(estimate.merit, -self.resolution)
                estimate = estimate._replace(merit=merit, standing=Standing.DOUBTED)
            estimates.append(estimate._replace(reward=self._proved(option, best, estimate.reward)))
        return estimates

    cdef _first_sight(self, int option):
        cdef const Proof* proof = &self.knowledge.proof
        cdef const Entry* entry = &self.account.entries[option]
        cdef int move = self.moves[option]
        cdef bint doubted = option > 0 and has(self.knowledge.doubted, move)
        return Estimate(
            move, 1, 1.0, entry.prior - self.account.entries[0].prior,
            Mean(proof.worth[move] if has(proof.exact, move) else entry.reward, 0.0),
            Mean(entry.margin, 0.0),
            Standing.OPEN if entry.allowed and not doubted else Standing.OUTCLASSED,
        )

    cdef _proved(self, int option, int best, sampled):
        cdef const Proof* proof = &self.knowledge.proof
        cdef const Sums* base = self.account.results(best)
        cdef const Sums* gap = self.account.gap(option, best)
        cdef int move = self.moves[option]
        if has(proof.exact, move):
            return Mean(proof.worth[move], 0.0)
        if not (proof.whole and has(proof.outclassed, move)):
            return sampled
        most = tuning.SURPRISE * (proof.worth[move] - proof.worth[self.moves[best]])
        value = min(base.reward / base.visits, 1) + min(gap.reward / gap.visits, most)
        return Mean(value, sampled.variance)
