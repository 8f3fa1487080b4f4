"""A tree of the seat's later turns, which branches on what that seat sees and on nothing else.

The other seats move by the policy, each from its hand alone, so they cannot adapt to our real hand
as they do in one shared tree. A turn that keeps coming up gets a node. There the moves race as they
do at the root: the policy gives a prior, and trials of all the moves on one deal and one luck add
to it. A playout follows the move that led before the trial on its deal, so the seat is never
clairvoyant. Beyond the nodes, the policy's playout is the value.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from facedown.engine.bits cimport count, has, lowest, nth, only
from facedown.engine.game cimport CONCEALED, MAX_MOVES, News
from facedown.engine.rng cimport Rng
from facedown.engine.tricks.play cimport Play
from facedown.search.tricks.equals cimport lowest_equal
from facedown.search.tricks.playouts cimport mixed

from facedown.search.tricks import tuning

cdef enum:
    SLOT_BITS = 14

cdef int MAX_NODES = tuning.MAX_NODES, EXPANSION_VISITS = tuning.EXPANSION_VISITS
cdef int VISITS_PER_TRIAL = tuning.VISITS_PER_TRIAL
cdef float REWARD_PER_LOGIT = tuning.REWARD_PER_LOGIT, MAX_PRIOR_GAP = tuning.MAX_PRIOR_GAP
cdef float RESTING_MARGIN = tuning.RESTING_MARGIN


cdef void policy_prior(
    Policy policy, const State* state, uint64_t legal, float* prior
) noexcept nogil:
    cdef int option
    policy.rate(state, legal, prior)
    cdef float top = prior[0]
    for option in range(count(legal)):
        top = max(top, prior[option])
    for option in range(count(legal)):
        prior[option] = max(REWARD_PER_LOGIT * (prior[option] - top), -MAX_PRIOR_GAP)


@cython.final
cdef class SeatTree:
    """`trust` is how many trials the prior is worth."""

    def __cinit__(self, Playouts playouts not None, int seat, float trust, float margin_weight):
        self.playouts, self.policy, self.seat = playouts, playouts.policy, seat
        self.trust, self.margin_weight = trust, margin_weight
        self.slots = <Slot*>calloc(1 << SLOT_BITS, sizeof(Slot))
        self.nodes = <Node*>malloc((1 + MAX_NODES) * sizeof(Node))
        if not self.slots or not self.nodes:
            raise MemoryError

    def __dealloc__(self):
        free(self.slots)
        free(self.nodes)

    cdef void follow(
        self, State* state, int move, uint64_t path, uint64_t luck, bint learns, Outcome* outcome
    ) noexcept nogil:
        cdef const Play* play = <const Play*>state
        cdef Rng dice = luck
        cdef Node* node
        cdef News news
        cdef Turn turn = Turn(0, self.seat)
        cdef bint ours
        while True:
            ours = turn.seat == self.seat
            turn = self.policy.game.apply(state, move, &dice, &news)
            path = mixed(path, 1 + (move + 1) * (ours or news.size != CONCEALED))
            if not turn.legal or (play.in_trick == 0 and self.policy.is_decided(play)):
                break
            if turn.seat == self.seat and turn.legal & (turn.legal - 1):
                node = self._find(state, turn, mixed(path, play.hands[self.seat]))
                if node:
                    self._decide(node, state, turn.legal, path, luck, learns, outcome)
                    return
                self.playouts.play_on(state, turn, luck, 0)
                break
            move = self.policy.choose(state, turn.legal, luck)
        self.policy.game.playout(state, &dice, outcome)

    cdef Node* _find(self, const State* state, Turn turn, uint64_t path) noexcept nogil:
        cdef Slot* slot = &self.slots[path >> (64 - SLOT_BITS)]
        cdef Node* node = &self.nodes[slot.node]
        cdef int option
        if slot.check != <uint32_t>path:
            # Two turns that share a slot wear each other down, so the commoner one keeps it.
            if slot.visits <= 1:
                slot[0] = Slot(<uint32_t>path, 1, 0)
            elif not slot.node:
                slot.visits -= 1
            return NULL
        if slot.node:
            return node
        slot.visits += slot.visits < EXPANSION_VISITS
        if slot.visits < EXPANSION_VISITS or self.size == MAX_NODES:
            return NULL
        self.size += 1
        slot.node = self.size
        node = &self.nodes[self.size]
        memset(node, 0, sizeof(Node))
        policy_prior(self.policy, state, turn.legal, node.merits)
        for option in range(count(turn.legal)):
            node.merits[option] *= self.trust
        return node

    cdef void _decide(
        self, Node* node, State* state, uint64_t legal, uint64_t path, uint64_t luck, bint learns,
        Outcome* outcome,
    ) noexcept nogil:
        cdef State before, copy
        cdef Outcome other
        cdef int best = 0, option
        for option in range(count(legal)):
            best = option if node.merits[option] > node.merits[best] else best
        node.visits += learns
        # A playout holds a trial at one node at most, which bounds its cost.
        if not learns or node.trials >= node.visits // VISITS_PER_TRIAL:
            self.follow(state, lowest(nth(legal, best)), path, luck, learns, outcome)
            return
        node.trials += 1
        before = state[0]
        self.follow(state, lowest(nth(legal, best)), path, luck, False, outcome)
        cdef float bar = node.merits[best] - self.trust * MAX_PRIOR_GAP
        bar -= RESTING_MARGIN * sqrtf(node.trials)
        # By the lowest of equal cards: what they gain on the best.
        cdef float gains[MAX_MOVES]
        cdef uint64_t plain = legal & self.policy.plain
        cdef int equal = lowest_equal(<const Play*>&before, plain, lowest(nth(legal, best)))
        cdef uint64_t tried = only(equal)
        gains[equal] = 0
        for option in range(count(legal)):
            if node.merits[option] <= bar:
                continue
            equal = lowest_equal(<const Play*>&before, plain, lowest(nth(legal, option)))
            if not has(tried, equal):
                copy, tried = before, tried | only(equal)
                self.follow(&copy, lowest(nth(legal, option)), path, luck, False, &other)
                gains[equal] = other.reward[self.seat] - outcome.reward[self.seat]
                gains[equal] += self.margin_weight * (
                    other.margin[self.seat] - outcome.margin[self.seat]
                )
            node.merits[option] += gains[equal]
