"""Self-play for a trick game's policy: the gradient that training climbs.

At each decision of a round, the legal moves are played out on the same cards with the same luck,
to the end or until a critic can judge them. The policy moves towards a softmax of what the moves
earned.
"""

from libc.math cimport expf
from libc.stdint cimport uint64_t
from libc.string cimport memset

from facedown.engine.bits cimport count, lowest, nth
from facedown.engine.game cimport News, State, Turn
from facedown.engine.rng cimport Rng, draw, draw_below, draw_fraction, draw_member, draw_members
from facedown.engine.tricks.position cimport MAX_HISTORY
from facedown.engine.tricks.play cimport PLAYING, Play
from facedown.search.network cimport MAX_WIDTH, Network, Unit
from facedown.search.tricks.critic cimport Critic
from facedown.search.tricks.policy cimport MAX_OPTIONS, Features, Policy

# A move that the policy has given up on is still tried now and then, so that it can come back.
cdef float LEAST_ATTENTION = 0.04
cdef double SECOND_LOOK = 0.25
# How often a move is made at random, to meet the positions that odd players bring about.
cdef double STRAY_PLAYS = 0.03
cdef double STRAY_CALLS = 0.06
# A bold call is drawn at this temperature, so that near misses are practised too.
cdef float BOLD_TEMPERATURE = 0.12


cdef inline void softmax(const float* logits, int options, float* chances) noexcept nogil:
    cdef float top = logits[0], total = 0
    cdef int i
    for i in range(options):
        top = max(top, logits[i])
    for i in range(options):
        chances[i] = expf(logits[i] - top)
        total += chances[i]
    for i in range(options):
        chances[i] /= total


cdef class Practice:
    """With `first_cards`, the first move is made from so many cards of the hand.

    `boldness` is the share of the calls that are made boldly.
    """

    cdef Policy policy
    cdef Critic critic
    cdef Network gradient
    cdef int first_cards
    cdef float temperature, boldness
    cdef Rng rng

    def __cinit__(
        self, Policy policy not None, Critic critic not None, Network gradient not None,
        int first_cards=0, float boldness=0,
    ):
        fits = (gradient.rows, gradient.width) == (policy.network.rows, policy.network.width)
        if not fits or not 0 <= first_cards <= policy.game.tricks:
            raise ValueError("these do not fit the policy")
        self.policy = policy
        self.critic = critic
        self.gradient = gradient
        self.first_cards = first_cards
        self.boldness = boldness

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
        cdef Play* glimpse = <Play*>&seen
        cdef News news
        cdef uint64_t hand
        cdef Play judged[MAX_HISTORY]
        cdef int option, length = 0
        self.policy.game.deal_round(&state, &self.rng)
        cdef Turn turn = self.policy.game.turn(&state)
        if self.first_cards:
            seen, hand = state, play.hands[turn.seat]
            glimpse.hands[turn.seat] = draw_members(&self.rng, &hand, self.first_cards)
            option = self._decide(&state, &seen, turn)
            self._imitate(&state, turn.legal, option)
            turn = self.policy.game.apply(&state, lowest(nth(turn.legal, option)), &self.rng, &news)
        while turn.legal:
            if self.critic.judges(play):
                judged[length] = play[0]
                length += 1
            option = self._decide(&state, &state, turn) if count(turn.legal) > 1 else 0
            turn = self.policy.game.apply(&state, lowest(nth(turn.legal, option)), &self.rng, &news)
        self.critic.learn(judged, length, play)

    cdef int _decide(self, const State* state, const State* seen, Turn turn) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        cdef float chances[MAX_OPTIONS]
        cdef float pushes[MAX_OPTIONS]
        cdef float attention[MAX_OPTIONS]
        cdef int options = count(turn.legal), attended = 0, i
        cdef uint64_t luck = draw(&self.rng)
        cdef float stake = self.policy.stake(<const Play*>state), mean = 0, total = 0
        self.policy.rate(seen, turn.legal, logits)
        softmax(logits, options, chances)
        for i in range(options):
            attention[i] = max(chances[i], LEAST_ATTENTION)
            if chances[i] < LEAST_ATTENTION and draw_fraction(&self.rng) > SECOND_LOOK:
                attention[i] = 0
            attended += attention[i] > 0
        if attended > 1:
            for i in range(options):
                pushes[i] = -self.temperature * logits[i]
                if attention[i]:
                    pushes[i] += self._earned(state[0], nth(turn.legal, i), turn.seat, luck) / stake
                mean += attention[i] * pushes[i]
                total += attention[i]
            for i in range(options):
                pushes[i] = attention[i] * (pushes[i] - mean / total)
            self._push(seen, turn.legal, pushes)
        return self._choose(logits, chances, options, (<const Play*>state).phase != PLAYING)

    cdef int _choose(self, float* logits, float* chances, int options, bint calling) noexcept nogil:
        cdef double whim = draw_fraction(&self.rng)
        cdef int i
        if whim < (STRAY_CALLS if calling else STRAY_PLAYS):
            return draw_below(&self.rng, options)
        if calling and whim > 1 - self.boldness:
            for i in range(options):
                logits[i] *= self.temperature / BOLD_TEMPERATURE
            softmax(logits, options, chances)
        cdef double left = draw_fraction(&self.rng)
        for i in range(options - 1):
            left -= chances[i]
            if left < 0:
                return i
        return options - 1

    cdef float _earned(self, State state, uint64_t chosen, int seat, Rng luck) noexcept nogil:
        cdef News news
        cdef const Play* play = <const Play*>&state
        cdef int move = lowest(chosen), after_this_trick = play.tricks_left - 1
        cdef Turn turn = self.policy.game.apply(&state, move, &luck, &news)
        self.policy.play_on(&state, turn, luck, after_this_trick)
        if self.critic.judges(play):
            return self.critic.merit(play, seat)
        self.policy.play_on(&state, self.policy.game.turn(&state), luck, 0)
        turn = self.policy.game.turn(&state)
        while turn.legal:
            move = lowest(draw_member(&luck, turn.legal))
            turn = self.policy.game.apply(&state, move, &luck, &news)
        return self.policy.merit(play, seat)

    cdef void _imitate(self, const State* state, uint64_t legal, int chosen) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        cdef float pushes[MAX_OPTIONS]
        cdef int i
        self.policy.rate(state, legal, logits)
        softmax(logits, count(legal), pushes)
        for i in range(count(legal)):
            pushes[i] = (i == chosen) - pushes[i]
        self._push(state, legal, pushes)

    cdef void _push(self, const State* state, uint64_t legal, const float* pushes) noexcept nogil:
        cdef Features features
        cdef Unit shared[MAX_WIDTH]
        cdef Unit hidden[MAX_WIDTH]
        cdef float back[MAX_WIDTH]
        cdef float shared_back[MAX_WIDTH]
        cdef const int* rows
        cdef int option, unit
        self.policy.describe(<const Play*>state, legal, &features)
        self.policy.network.add_rows(
            shared, self.gradient.zeros, features.shared, features.shared_count
        )
        memset(shared_back, 0, sizeof(shared_back))
        for option in range(count(legal)):
            if not pushes[option]:
                continue
            rows = features.rows + option * features.rows_each
            self.policy.network.add_rows(hidden, shared, rows, features.rows_each)
            self.policy.network.push_back(
                self.gradient, features.head, hidden, pushes[option], back
            )
            self.gradient.add_to_rows(rows, features.rows_each, back)
            for unit in range(self.gradient.width):
                shared_back[unit] += back[unit]
        self.gradient.add_to_rows(features.shared, features.shared_count, shared_back)
