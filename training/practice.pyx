"""Self-play for a trick game's policy: the gradient that training climbs.

At each decision of a round, the legal moves are played out on the same cards with the same luck.
The policy moves towards a softmax of what they earned. The round itself is played with that luck
too, so the end of the move that the policy makes is known from the decision before.
"""

from libc.math cimport expf
from libc.stdint cimport uint64_t
from libc.string cimport memset

from facedown.engine.bits cimport below, count, lowest, nth
from facedown.engine.game cimport News, State, Turn
from facedown.engine.rng cimport Rng, draw, draw_below, draw_fraction, draw_member, draw_members
from facedown.engine.tricks.play cimport PLAYING, Play
from facedown.search.network cimport MAX_WIDTH, Network, Unit
from facedown.search.tricks.policy cimport MAX_OPTIONS, Features, Policy

# A move that the policy has given up on is still tried now and then, so that it can come back.
cdef float LEAST_ATTENTION = 0.04
cdef double SECOND_LOOK = 0.25
# How often a move is made at random, to meet the positions that odd players bring about.
cdef double STRAY_PLAYS = 0.03
cdef double STRAY_CALLS = 0.06
# A bold call is drawn at this temperature, so that near misses are practised too.
cdef float BOLD_TEMPERATURE = 0.12
# The share of the rounds that go on once only their margin is left to play for.
cdef double DECIDED_ROUNDS = 0.25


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
    cdef Network gradient
    cdef int first_cards
    cdef float temperature, boldness
    cdef Rng rng, luck
    cdef State end                  # of this round, if all follow the policy from here
    cdef bint knows_end

    def __cinit__(
        self, Policy policy not None, Network gradient not None, int first_cards=0,
        float boldness=0,
    ):
        fits = (gradient.rows, gradient.width) == (policy.network.rows, policy.network.width)
        if not fits or not 0 <= first_cards <= policy.game.tricks:
            raise ValueError("these do not fit the policy")
        self.policy = policy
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
        cdef int option
        self.policy.game.deal_round(&state, &self.rng)
        self.luck, self.knows_end = draw(&self.rng), False
        cdef bint plays_for_margin = draw_fraction(&self.rng) < DECIDED_ROUNDS
        cdef Turn turn = self.policy.game.turn(&state)
        if self.first_cards:
            seen, hand = state, play.hands[turn.seat]
            glimpse.hands[turn.seat] = draw_members(&self.rng, &hand, self.first_cards)
            option = self._decide(&state, &seen, turn)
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
        cdef float pushes[MAX_OPTIONS]
        cdef float attention[MAX_OPTIONS]
        cdef State ends[MAX_OPTIONS]
        cdef int options = count(turn.legal), i
        cdef float stake = self.policy.stake(<const Play*>state), mean = 0, total = 0
        self.policy.rate(seen, turn.legal, logits)
        cdef int usual = count(
            turn.legal & below(self.policy.pick(seen, turn.legal, logits, self.luck))
        )
        cdef int chosen = self._choose(logits, options, usual, (<Play*>state).phase != PLAYING)
        if self._attend(logits, options, attention) < 2:
            self.knows_end &= chosen == usual
            return chosen
        for i in range(options):
            pushes[i] = -self.temperature * logits[i]
            if not attention[i]:
                continue
            if i == usual and self.knows_end:
                ends[i] = self.end
            else:
                ends[i] = state[0]
                self._play_out(&ends[i], lowest(nth(turn.legal, i)))
            pushes[i] += self.policy.merit(<Play*>&ends[i], turn.seat) / stake
            mean += attention[i] * pushes[i]
            total += attention[i]
        for i in range(options):
            pushes[i] = attention[i] * (pushes[i] - mean / total)
        self._push(seen, turn.legal, pushes)
        self.knows_end = attention[chosen] > 0
        if self.knows_end:
            self.end = ends[chosen]
        return chosen

    cdef int _attend(self, const float* logits, int options, float* attention) noexcept nogil:
        # Gives each option's weight in this decision's lesson, and how many have any.
        cdef int attended = 0, i
        softmax(logits, options, attention)
        for i in range(options):
            if attention[i] < LEAST_ATTENTION:
                attention[i] = LEAST_ATTENTION * (draw_fraction(&self.rng) < SECOND_LOOK)
            attended += attention[i] > 0
        return attended

    cdef int _choose(
        self, const float* logits, int options, int usual, bint calling
    ) noexcept nogil:
        cdef float chances[MAX_OPTIONS]
        cdef double whim = draw_fraction(&self.rng)
        cdef int i
        if whim < (STRAY_CALLS if calling else STRAY_PLAYS):
            return draw_below(&self.rng, options)
        if not calling or whim <= 1 - self.boldness:
            return usual
        for i in range(options):
            chances[i] = logits[i] * self.temperature / BOLD_TEMPERATURE
        softmax(chances, options, chances)
        cdef double left = draw_fraction(&self.rng)
        for i in range(options - 1):
            left -= chances[i]
            if left < 0:
                return i
        return options - 1

    cdef void _play_out(self, State* state, int move) noexcept nogil:
        cdef News news
        cdef Rng dice = self.luck
        cdef Turn turn = self.policy.game.apply(state, move, &dice, &news)
        self.policy.play_on(state, turn, self.luck, 0)
        turn = self.policy.game.turn(state)
        while turn.legal:
            move = lowest(draw_member(&dice, turn.legal))
            turn = self.policy.game.apply(state, move, &dice, &news)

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
