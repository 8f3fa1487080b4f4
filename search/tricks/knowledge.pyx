"""The expert's knowledge of a trick game, and the limits that make a weaker level of it."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from facedown.engine.bits cimport count, has, only
from facedown.engine.game cimport MAX_MOVES, MAX_SEATS, News, Outcome, State, Turn
from facedown.engine.rng cimport Rng, draw, draw_fraction, draw_members
from facedown.engine.tricks.passing cimport PASSED, PASSING, passable
from facedown.engine.tricks.position cimport MAX_OPTIONS, TrickInfoSet
from facedown.engine.tricks.play cimport Play
from facedown.search.duel cimport add_deal, is_clear_gain, shows_promise
from facedown.search.knowledge cimport Knowledge
from facedown.search.tricks.endgame cimport Endgame
from facedown.search.tricks.equals cimport lowest_equal
from facedown.search.tricks.inference cimport Inference
from facedown.search.tricks.playouts cimport Playouts
from facedown.search.tricks.policy cimport Policy
from facedown.search.tricks.seat_tree cimport SeatTree, policy_prior
from facedown.search.tricks.stacking cimport stack_hand
from facedown.search.worker cimport Sums, add_result

from facedown.engine.game import members
from facedown.search.tricks import tuning
from facedown.search.tricks.endgame import is_endgame

cdef int SECOND_LOOK = tuning.SECOND_LOOK, FIRST_GLANCE = tuning.FIRST_GLANCE
cdef int HOPELESS_DEALS = tuning.HOPELESS_DEALS


cdef inline void deal_again(Play* play, uint64_t cards, Rng* rng) noexcept nogil:
    cdef uint64_t pool = 0, held
    cdef int seat
    for seat in range(play.seats):
        pool |= play.hands[seat] & cards
    for seat in range(play.seats):
        held = play.hands[seat] & cards
        play.hands[seat] ^= held ^ draw_members(rng, &pool, count(held))


@cython.final
cdef class TrickKnowledge(Knowledge):
    """The defaults are the expert's. `tuning` explains those that it names.

    depth               the tricks that the policy plays, after which play is random
    blurs               whether it then loses track of who holds what, even in its own hand
    minds_trumps        whether the trumps are spared from that
    memory              the finished tricks recalled; the cards of older ones seem still to be out
    opponent_types      for `Inference`, with `partner_sharpening`; with none, deals are uniform
    solves              whether it proves endgames and other sure things, at `solver_nodes`
    plans               whether it keeps a `SeatTree`
    stacked             a seat, and the share of the deals in which it gets the highest unseen cards
    kept                for `Inference`
    stake               the reward between a good round and a bad one
    margin_weight       the reward that a unit of margin counts for
    """

    cdef readonly Policy policy
    cdef Playouts playouts
    cdef Inference inference
    cdef Endgame endgame
    cdef readonly SeatTree tree
    cdef bint decided               # only the margin is left to play for
    cdef bint blurs, minds_trumps
    cdef int horizon                # tricks left when the thinking stops
    cdef uint64_t forgotten
    cdef State recalled
    cdef int needs[MAX_SEATS]
    cdef int stacked_seat
    cdef float stacked_share
    cdef uint64_t plain             # the legal cards that may have equals
    cdef uint64_t valued            # on this deal, by the lowest equal
    cdef Outcome outcomes[MAX_MOVES]

    def __cinit__(
        self, TrickInfoSet info_set not None, Policy policy not None, *,
        opponent_types=tuning.OPPONENT_TYPES, float partner_sharpening=1, bint solves=True,
        bint plans=True, int depth=99, bint blurs=False, int memory=99, float trust=tuning.TRUST,
        int solver_nodes=tuning.SOLVER_NODES, double least_gain=tuning.LEAST_GAIN,
        bint minds_trumps=True, stacked=(0, 0), kept=(0, ()), float stake=1, float margin_weight=0,
    ):
        self.stacked_seat, self.stacked_share = stacked
        if not 0 <= self.stacked_seat < info_set.game.seats:
            raise ValueError("no such seat")
        if policy.game is not info_set.game or depth < 1 or memory < 0:
            raise ValueError("these settings do not fit the position")
        self.policy, self.playouts = policy, Playouts(policy)
        self.batch = tuning.BATCH
        self.trust, self.margin_weight = trust, margin_weight
        self.spread *= stake
        self.blurs, self.minds_trumps, self.least_gain = blurs, minds_trumps, least_gain
        self.recalled = info_set.known
        self.horizon = max((<Play*>&info_set.known).tricks_left - depth, 0)
        self._forget(info_set, memory)
        self.plain = info_set.game.turn(&self.recalled).legal & policy.plain
        if opponent_types and not self.forgotten:
            self.inference = Inference(info_set, policy, opponent_types, partner_sharpening, kept)
        if plans and not self.horizon:
            self.tree = SeatTree(
                self.playouts, info_set.seat, min(trust, tuning.TREE_TRUST), margin_weight
            )
        self.tries_long_shots = solves
        self.decided = solves and self._was_decided_before_this_trick()
        if self.decided:
            self._take_result()
        elif solves and is_endgame(info_set):
            self.endgame = Endgame(info_set, policy, solver_nodes)
            self.batch = tuning.ENDGAME_BATCH
            # The last two tricks take next to no time, so even one iteration gets them right.
            for _ in range(2 if (<Play*>&info_set.known).tricks_left <= 2 else 0):
                self.endgame.prove(1, 0, &self.proof)

    def drop_caution(self):
        self.stacked_share = 0

    def logits(self, bint forgets=True):
        """The policy's, for the legal moves, lowest first."""
        cdef float logits[MAX_OPTIONS]
        cdef uint64_t legal = self.info_set.game.turn(&self.recalled).legal
        self.policy.rate(&self.recalled if forgets else &self.info_set.known, legal, logits)
        return [logits[option] for option in range(count(legal))]

    def doubt(self, uint64_t moves, uint64_t hopeless=0):
        """Marks moves that look wrong, and dismisses the `hopeless` ones.

        Playouts that stop at a horizon are no evidence for one: a nil that random play would lose
        anyway seems free to throw away. Nor are cards that it has forgotten to be gone. So a level
        first takes a second look, to the round's end and with all the tricks in mind.
        """
        cdef uint64_t legal = self.info_set.game.turn(&self.recalled).legal
        if (moves | hopeless) & ~legal or moves | hopeless == legal:
            raise ValueError("only some of the legal moves can be doubted")
        self.dismissed = hopeless
        if not self.horizon:
            self.doubted = moves
        elif moves:
            rated = zip(self.logits(), members(legal))
            _, usual = max([pair for pair in rated if not has(moves | hopeless, pair[1])])
            better = self._clearly_better(moves, usual)
            self.dismissed |= moves & ~better | (only(usual) if better else 0)

    def can_keep(self, int bid):
        """Whether the bid is kept in any of some deals, when the policies play them out."""
        cdef State state
        cdef Outcome outcome
        cdef Rng rng = 0
        if not (0 <= bid < MAX_MOVES and has(self.info_set.game.turn(&self.recalled).legal, bid)):
            raise ValueError("no such move")
        for _ in range(HOPELESS_DEALS):
            self.info_set.deal(&state, &rng)
            self._play_out(&state, bid, draw(&rng), 0, &outcome)
            if self.policy.has_kept_bid(<Play*>&state, self.info_set.seat):
                return True
        return False

    cdef uint64_t _clearly_better(self, uint64_t moves, int usual) noexcept:
        cdef Sums duels[MAX_MOVES]
        cdef Sums base
        cdef State deal, state
        cdef Outcome ours, theirs
        cdef Rng rng = 0, luck
        cdef int seat = self.info_set.seat, move
        memset(duels, 0, sizeof(duels))
        memset(&base, 0, sizeof(base))
        while moves and base.visits < SECOND_LOOK:
            if self.forgotten:
                self.info_set.deal(&deal, &rng)
            else:
                self.deal(&deal, &rng)
            state, luck = deal, draw(&rng)
            self._play_out(&state, usual, luck, 0, &theirs)
            add_result(&base, theirs.reward[seat], 0)
            for move in range(MAX_MOVES):
                if not has(moves, move):
                    continue
                state = deal
                self._play_out(&state, move, luck, 0, &ours)
                add_deal(&duels[move], ours.reward[seat] - theirs.reward[seat])
                if base.visits >= FIRST_GLANCE:
                    if not shows_promise(&duels[move], &base, self.least_gain):
                        moves ^= only(move)
        for move in range(MAX_MOVES):
            if has(moves, move) and not is_clear_gain(&duels[move], &base, self.least_gain):
                moves ^= only(move)
        return moves

    cdef bint _was_decided_before_this_trick(self) noexcept:
        cdef Play play = (<Play*>&self.info_set.known)[0]
        play.gone &= ~play.trick
        return self.policy.is_decided(&play)

    cdef _take_result(self):
        cdef State state
        cdef Outcome outcome
        cdef Rng any_luck = 0
        self.info_set.deal(&state, &any_luck)
        self.proof.exact, self.proof.whole = self.info_set.game.turn(&state).legal, True
        self.info_set.game.playout(&state, &any_luck, &outcome)
        for move in range(MAX_MOVES):
            self.proof.worth[move] = outcome.reward[self.info_set.seat]

    cdef _forget(self, TrickInfoSet info_set, int memory):
        cdef Play* play = <Play*>&self.recalled
        cdef int tricks = info_set.position.game.tricks - play.tricks_left - memory, seat
        if tricks <= 0:
            return
        for card in info_set.position.cards_played()[:tricks * play.seats]:
            self.forgotten |= only(card)
        play.gone ^= self.forgotten
        memset(play.voids, 0, sizeof(play.voids))
        memset(play.tells, 0, sizeof(play.tells))
        memset(play.given, 0, sizeof(play.given))
        for seat in range(play.seats):
            self.needs[seat] = info_set.position.held(seat) - count(play.hands[seat])

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        cdef uint64_t pool = (<TrickInfoSet>self.info_set).unseen | self.forgotten
        cdef int seat
        self.valued = 0
        if self.inference is not None:
            self.inference.deal(state, rng)
        elif not self.forgotten:
            self.info_set.deal(state, rng)
        else:
            state[0] = self.recalled
            for seat in range(self.info_set.game.seats):
                (<Play*>state).hands[seat] |= draw_members(rng, &pool, self.needs[seat])
        if self.stacked_share and draw_fraction(rng) < self.stacked_share:
            pool = (<TrickInfoSet>self.info_set).unseen
            stack_hand(<Play*>state, self.stacked_seat, pool, draw_fraction(rng) < 0.5)
        if self.policy.game.pass_to and (<Play*>state).phase == PASSING:
            self._pass_for_the_others(state, draw(rng))

    cdef void _pass_for_the_others(self, State* state, Rng luck) noexcept nogil:
        # They cannot see what this seat passes, so once is enough for all its moves.
        cdef Play* play = <Play*>state
        cdef int seat, card
        for seat in range(play.seats):
            while seat != self.info_set.seat and play.calls[seat] < PASSED:
                play.seat = seat
                card = self.policy.choose(state, passable(play), luck)
                play.trick |= only(card)
                play.calls[seat] += 1
        play.seat = self.info_set.seat

    cdef void fill_prior(self, uint64_t legal, float* prior) noexcept nogil:
        policy_prior(self.policy, &self.recalled, legal, prior)

    cdef void evaluate(self, State* state, int move, Rng luck, Outcome* outcome) noexcept nogil:
        cdef int equal = lowest_equal(<const Play*>&self.recalled, self.plain, move)
        if not has(self.valued, equal):
            self.valued |= only(equal)
            if self.tree is not None and not self.decided:
                self.tree.follow(state, move, 0, luck, True, &self.outcomes[equal])
            else:
                self._play_out(state, move, luck, self.horizon, &self.outcomes[equal])
        outcome[0] = self.outcomes[equal]

    cdef void _play_out(
        self, State* state, int move, Rng luck, int horizon, Outcome* outcome
    ) noexcept nogil:
        cdef News news
        cdef Turn turn = self.info_set.game.apply(state, move, &luck, &news)
        # Playouts otherwise stop thinking where the round is decided.
        while self.decided and turn.legal:
            move = self.policy.choose(state, turn.legal, luck)
            turn = self.info_set.game.apply(state, move, &luck, &news)
        self.playouts.play_on(state, turn, luck, horizon)
        if horizon and self.blurs:
            deal_again(<Play*>state, ~((<Play*>state).trumps * self.minds_trumps), &luck)
        self.info_set.game.playout(state, &luck, outcome)

    cdef void prove(self, int iterations, long long so_far) noexcept nogil:
        if self.endgame is not None:
            self.endgame.prove(iterations, so_far, &self.proof)
