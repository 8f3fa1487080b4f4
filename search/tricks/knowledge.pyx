"""The expert's knowledge of a trick game, and the limits that make a weaker level of it."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from facedown.engine.bits cimport count, only
from facedown.engine.game cimport MAX_SEATS, News, Outcome, State, Turn
from facedown.engine.rng cimport Rng, draw_members
from facedown.engine.tricks.position cimport TrickInfoSet
from facedown.engine.tricks.play cimport Play
from facedown.search.knowledge cimport Knowledge
from facedown.search.tricks.inference cimport Inference
from facedown.search.tricks.policy cimport MAX_OPTIONS, Policy

# Training ends at this temperature, so a logit times it is an advantage.
cdef float REWARD_PER_LOGIT = 0.012
# The policy is least reliable about moves that it rarely makes, so playouts can always overrule it.
cdef float MOST_DOUBT = 0.08


@cython.final
cdef class TrickKnowledge(Knowledge):
    """`foresight` is the tricks that are thought through, after which play is left to chance.

    `memory` is the finished tricks that are recalled. The cards of older ones seem still to be out.
    `oddness` is the share of the others' moves that inference puts down to chance.
    """

    cdef readonly Policy policy
    cdef Inference inference
    cdef int horizon                # tricks left when the thinking stops
    cdef uint64_t forgotten
    cdef State recalled
    cdef int needs[MAX_SEATS]

    def __cinit__(
        self, TrickInfoSet info_set not None, Policy policy not None, *,
        bint infers=True, int foresight=99, int memory=99, float trust=60, float oddness=0.05,
    ):
        if policy.game is not info_set.game or foresight < 1 or memory < 0 or not 0 < oddness <= 1:
            raise ValueError("these settings do not fit the position")
        self.policy = policy
        self.batch = 32
        self.trust = trust
        self.recalled = info_set.known
        self.horizon = max((<Play*>&info_set.known).tricks_left - foresight, 0)
        self._forget(info_set, memory)
        if infers and not self.forgotten:
            self.inference = Inference(info_set, policy, oddness)

    def logits(self):
        """The policy's, for the legal moves, lowest first."""
        cdef float logits[MAX_OPTIONS]
        cdef uint64_t legal = self.info_set.game.turn(&self.recalled).legal
        self.policy.rate(&self.recalled, legal, logits)
        return [logits[option] for option in range(count(legal))]

    cdef _forget(self, TrickInfoSet info_set, int memory):
        cdef Play* play = <Play*>&self.recalled
        cdef int tricks = info_set.position.game.tricks - play.tricks_left - memory, seat
        if tricks <= 0:
            return
        for card in info_set.position.cards_played()[:tricks * play.seats]:
            self.forgotten |= only(card)
        play.gone ^= self.forgotten
        memset(play.voids, 0, sizeof(play.voids))
        for seat in range(play.seats):
            self.needs[seat] = info_set.position.held(seat) - count(play.hands[seat])

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        cdef uint64_t pool = (<TrickInfoSet>self.info_set).unseen | self.forgotten
        cdef int seat
        if self.inference is not None:
            self.inference.deal(state, rng)
        elif not self.forgotten:
            self.info_set.deal(state, rng)
        else:
            state[0] = self.recalled
            for seat in range(self.info_set.game.seats):
                (<Play*>state).hands[seat] |= draw_members(rng, &pool, self.needs[seat])

    cdef void lean(self, uint64_t legal, float* leanings) noexcept nogil:
        cdef int option
        self.policy.rate(&self.recalled, legal, leanings)
        cdef float top = leanings[0]
        for option in range(count(legal)):
            top = max(top, leanings[option])
        for option in range(count(legal)):
            leanings[option] = max(REWARD_PER_LOGIT * (leanings[option] - top), -MOST_DOUBT)

    cdef void evaluate(self, State* state, int move, Rng luck, Outcome* outcome) noexcept nogil:
        cdef News news
        cdef Turn turn = self.info_set.game.apply(state, move, &luck, &news)
        self.policy.play_on(state, turn, luck, self.horizon)
        self.info_set.game.playout(state, &luck, outcome)
