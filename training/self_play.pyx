"""Estimates a trick game's policy gradient by self-play.

At each decision of a round, the legal moves are played out on the same cards with the same luck.
The policy moves towards a softmax of what they earned. The round itself is played with that luck
too, so the end of the move that the policy makes is mostly known from the decision before.
"""

from libc.math cimport expf
from libc.stdint cimport uint64_t
from libc.string cimport memset

from facedown.engine.bits cimport below, count, has, lowest, nth, only
from facedown.engine.game cimport News, State, Turn
from facedown.engine.rng cimport Rng, draw, draw_below, draw_fraction, draw_member, draw_members
from facedown.engine.tricks.play cimport PLAYING, Play
from facedown.engine.tricks.position cimport MAX_OPTIONS
from facedown.search.network cimport MAX_WIDTH, Network, Unit
from facedown.search.tricks.decision cimport Features
from facedown.search.tricks.equals cimport lowest_equal
from facedown.search.tricks.playouts cimport Playouts
from facedown.search.tricks.policy cimport Policy

# A move that the policy has given up on is still tried now and then, so that it can come back.
# At so many logits behind the best it is tried half as often, and ever less from there.
cdef float MIN_WEIGHT = 0.04, FAR_BEHIND = 20
cdef double RETRY_CHANCE = 0.25
# How often a move is made at random, to meet the positions that odd players bring about.
cdef double PLAY_EPSILON = 0.03
cdef double CALL_EPSILON = 0.06
# An exploring call is drawn at this temperature, so that near misses are trained too.
cdef float CALL_TEMPERATURE = 0.12
# The share of the rounds that go on once only their margin is left to play for.
cdef double DECIDED_ROUNDS = 0.25


cdef inline float softmax(const float* logits, int options, float* chances) noexcept nogil:
    # Gives the highest logit.
    cdef float top = logits[0], total = 0
    cdef int i
    for i in range(options):
        top = max(top, logits[i])
    for i in range(options):
        chances[i] = expf(logits[i] - top)
        total += chances[i]
    for i in range(options):
        chances[i] /= total
    return top


cdef inline int lowest_option(
    const Play* play, uint64_t plain, uint64_t legal, int option
) noexcept nogil:
    return count(legal & below(lowest_equal(play, plain, lowest(nth(legal, option)))))


cdef class SelfPlay:
    """With `first_cards`, the first move is made from so many cards of the hand.

    `call_exploration` is the share of the calls that are drawn from a warmer softmax. `learners` is
    the set of seats that explore and learn.
    """

    cdef Policy policy
    cdef Playouts playouts
    cdef Network gradient
    cdef int first_cards
    cdef uint64_t learners
    cdef float temperature, call_exploration
    cdef Rng rng, playout_seed
    cdef State end                  # of this round, if all follow the policy from here
    cdef bint knows_end
    cdef int known_until            # the tricks left when that end became another playout's

    def __cinit__(
        self, Policy policy not None, Network gradient not None, int first_cards=0,
        float call_exploration=0, uint64_t learners=0xff,
    ):
        fits = (gradient.rows, gradient.width) == (policy.network.rows, policy.network.width)
        if not fits or not 0 <= first_cards <= policy.game.tricks:
            raise ValueError("these do not fit the policy")
        self.policy, self.playouts = policy, Playouts(policy)
        self.gradient = gradient
        self.first_cards, self.learners = first_cards, learners
        self.call_exploration = call_exploration

    def run(self, Rng seed, int rounds, float temperature):
        cdef int _round
        self.rng = seed
        self.temperature = temperature
        with nogil:
            for _round in range(rounds):
                self._play_round()

    cdef void _play_round(self) noexcept nogil:
        cdef State state, seen
        cdef Play* play = <Play*>&state
        cdef Play* partial = <Play*>&seen
        cdef News news
        cdef uint64_t hand
        cdef int option
        self.policy.game.deal_round(&state, &self.rng)
        self.playout_seed, self.knows_end = draw(&self.rng), False
        cdef bint plays_for_margin = draw_fraction(&self.rng) < DECIDED_ROUNDS
        cdef Turn turn = self.policy.game.turn(&state)
        if self.first_cards:
            seen, hand = state, play.hands[turn.seat]
            partial.hands[turn.seat] = draw_members(&self.rng, &hand, self.first_cards)
            option = self._decide(&state, &seen, turn)
            if has(self.learners, turn.seat):
                self._imitate(&state, turn.legal, option)
            turn = self.policy.game.apply(&state, lowest(nth(turn.legal, option)), &self.rng, &news)
        while turn.legal:
            if self.policy.is_decided(play):
                self.knows_end = False
                if not plays_for_margin:
                    return
            option = self._decide(&state, &state, turn) if count(turn.legal) > 1 else 0
            turn = self.policy.game.apply(&state, lowest(nth(turn.legal, option)), &self.rng, &news)

    cdef int _decide(self, const State* state, const State* seen, Turn turn) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        cdef float deltas[MAX_OPTIONS]
        cdef float weights[MAX_OPTIONS]
        cdef State ends[MAX_OPTIONS]
        cdef int met_at[MAX_OPTIONS]
        cdef int equals[MAX_OPTIONS]    # the option whose playout values it
        cdef const Play* play = <const Play*>state
        cdef uint64_t weighed = 0, plain = turn.legal & self.policy.plain
        cdef int options = count(turn.legal), i
        cdef float stake = self.policy.stake(play), mean = 0, total = 0
        self.policy.rate(seen, turn.legal, logits)
        cdef int on_policy = count(
            turn.legal & below(self.policy.pick(seen, turn.legal, logits, self.playout_seed))
        )
        self.knows_end &= lowest_option(play, plain, turn.legal, on_policy) == on_policy
        self.knows_end &= play.tricks_left > self.known_until
        if not has(self.learners, turn.seat):
            return on_policy
        cdef int chosen = self._choose(logits, options, on_policy, play.phase != PLAYING)
        self._weigh(logits, options, weights)
        for i in range(options):
            equals[i] = lowest_option(play, plain, turn.legal, i)
            weighed |= only(equals[i]) * (weights[i] > 0)
        if count(weighed) < 2:
            self.knows_end &= chosen == on_policy
            return chosen
        for i in range(options):
            if i == on_policy and self.knows_end:
                ends[i], met_at[i] = self.end, self.known_until
            elif has(weighed, i):
                ends[i] = state[0]
                self._play_out(&ends[i], lowest(nth(turn.legal, i)))
                met_at[i] = self.playouts.met_at
        for i in range(options):
            deltas[i] = -self.temperature * logits[i]
            if weights[i]:
                deltas[i] += self.policy.merit(<Play*>&ends[equals[i]], turn.seat) / stake
                mean += weights[i] * deltas[i]
                total += weights[i]
        for i in range(options):
            deltas[i] = weights[i] * (deltas[i] - mean / total)
        self._backpropagate(seen, turn.legal, deltas)
        self.knows_end = has(weighed, chosen)
        if self.knows_end:
            self.end, self.known_until = ends[chosen], met_at[chosen]
        return chosen

    cdef void _weigh(self, const float* logits, int options, float* weights) noexcept nogil:
        # Gives each option's weight in this decision's gradient.
        cdef float top = softmax(logits, options, weights), gap
        cdef int i
        for i in range(options):
            if weights[i] < MIN_WEIGHT:
                gap = (top - logits[i]) / FAR_BEHIND
                weights[i] = MIN_WEIGHT * (
                    draw_fraction(&self.rng) * (1 + gap * gap) < RETRY_CHANCE
                )

    cdef int _choose(
        self, const float* logits, int options, int on_policy, bint calling
    ) noexcept nogil:
        cdef float chances[MAX_OPTIONS]
        cdef double uniform = draw_fraction(&self.rng)
        cdef int i
        if uniform < (CALL_EPSILON if calling else PLAY_EPSILON):
            return draw_below(&self.rng, options)
        if not calling or uniform <= 1 - self.call_exploration:
            return on_policy
        for i in range(options):
            chances[i] = logits[i] * self.temperature / CALL_TEMPERATURE
        softmax(chances, options, chances)
        cdef double left = draw_fraction(&self.rng)
        for i in range(options - 1):
            left -= chances[i]
            if left < 0:
                return i
        return options - 1

    cdef void _play_out(self, State* state, int move) noexcept nogil:
        cdef News news
        cdef Rng rng = self.playout_seed
        cdef Turn turn = self.policy.game.apply(state, move, &rng, &news)
        self.playouts.play_on(state, turn, self.playout_seed, 0)
        turn = self.policy.game.turn(state)
        while turn.legal:
            move = lowest(draw_member(&rng, turn.legal))
            turn = self.policy.game.apply(state, move, &rng, &news)

    cdef void _imitate(self, const State* state, uint64_t legal, int chosen) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        cdef float deltas[MAX_OPTIONS]
        cdef int i
        self.policy.rate(state, legal, logits)
        softmax(logits, count(legal), deltas)
        for i in range(count(legal)):
            deltas[i] = (i == chosen) - deltas[i]
        self._backpropagate(state, legal, deltas)

    cdef void _backpropagate(
        self, const State* state, uint64_t legal, const float* deltas
    ) noexcept nogil:
        cdef Features features
        cdef Unit shared[MAX_WIDTH]
        cdef Unit hidden[MAX_WIDTH]
        cdef float gradients[MAX_WIDTH]
        cdef float shared_gradients[MAX_WIDTH]
        cdef const int* rows
        cdef int option, unit
        self.policy.describe(<const Play*>state, legal, &features)
        self.policy.network.add_rows(
            shared, self.gradient.zeros, features.shared, features.shared_count
        )
        memset(shared_gradients, 0, sizeof(shared_gradients))
        for option in range(count(legal)):
            if not deltas[option]:
                continue
            rows = features.rows + option * features.rows_each
            self.policy.network.add_rows(hidden, shared, rows, features.rows_each)
            self.policy.network.push_back(
                self.gradient, features.head, hidden, deltas[option], gradients
            )
            self.gradient.add_to_rows(rows, features.rows_each, gradients)
            for unit in range(self.gradient.width):
                shared_gradients[unit] += gradients[unit]
        self.gradient.add_to_rows(features.shared, features.shared_count, shared_gradients)
