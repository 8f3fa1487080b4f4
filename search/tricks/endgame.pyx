"""Solves an endgame with open hands, in every deal that fits, to find the moves to rule out.

With two sides, a move's worth in a deal is that of best play by both. With more, nobody knows whom
the others will help, so it has two: if all play against the seat, and if all play for it. One move
outclasses another if it is never worth less, and sometimes more. Nothing else is concluded, since
a solver that sees the hands makes no wrong guesses and expects none.
"""

cimport cython

from facedown.engine.bits cimport below, count, has, highest, lowest, nth, only
from facedown.engine.game cimport News, Outcome
from facedown.engine.rng cimport Rng
from facedown.engine.tricks.play cimport PLAYING, Play
from facedown.search.tricks.equals cimport lowest_of_equals

from facedown.search.tricks import tuning

cdef int SMALL_ENDGAME = tuning.SMALL_ENDGAME, SMALL_ENDGAME_NODES = tuning.SMALL_ENDGAME_NODES
cdef int FIRST_REACH = tuning.FIRST_REACH, BACKGROUND_NODES = tuning.BACKGROUND_NODES
cdef int WITNESSES = tuning.WITNESSES, ONE_SIDED_DEALS = tuning.ONE_SIDED_DEALS
cdef double ONE_SIDED = tuning.ONE_SIDED
# Rewards are rounded, so this much is no difference.
cdef float ROUNDING = 1e-6


def is_endgame(TrickInfoSet info_set not None):
    """Whether the solver takes on the position."""
    cdef const Play* play = <const Play*>&info_set.known
    cdef int most = tuning.MOST_CARDS if info_set.game.sides == 2 else tuning.MOST_CARDS_ALONE
    cdef int cards = play.tricks_left * play.seats - play.in_trick
    return play.phase == PLAYING and (cards <= most or play.tricks_left <= 2)


@cython.final
cdef class Endgame:
    """`solver_nodes` is the nodes that an iteration pays for, while the end is in reach."""

    def __cinit__(self, TrickInfoSet info_set not None, Policy policy not None, int solver_nodes):
        cdef int sides = info_set.game.sides, seat, option
        self.info_set, self.policy, self.deals = info_set, policy, Deals(info_set)
        self.legal = info_set.game.turn(&info_set.known).legal
        self.size = count(self.legal)
        self.two_sided, self.solver_nodes = sides == 2, solver_nodes
        for seat in range(info_set.seat % sides, info_set.game.seats, sides):
            self.partners |= only(seat)
        for option in range(self.size):
            self.least[option] = 1

    cdef float _value(
        self, State* state, Turn turn, uint64_t friends, float alpha, float beta
    ) noexcept nogil:
        # Alpha-beta on the seat's reward, which `friends` raise. It spoils the state.
        cdef const Play* play = <const Play*>state
        cdef State child
        cdef Outcome outcome
        cdef News news
        cdef Rng unused = 0
        cdef float value
        cdef int move
        while True:
            self.nodes += 1
            if not turn.legal or play.tricks_left <= 1 or (
                play.in_trick == 0 and self.policy.is_decided(play)
            ):
                self.info_set.game.playout(state, &unused, &outcome)
                return min(max(outcome.reward[self.info_set.seat], alpha), beta)
            turn.legal = lowest_of_equals(
                turn.legal, self.policy.plain, (play.gone | self.undealt) & ~play.trick
            )
            # Every move but the last is made on a copy.
            while turn.legal & (turn.legal - 1):
                move = highest(turn.legal)
                turn.legal ^= only(move)
                child = state[0]
                value = self._value(
                    &child, self.info_set.game.apply(&child, move, &unused, &news),
                    friends, alpha, beta,
                )
                if has(friends, turn.seat):
                    alpha = value
                else:
                    beta = value
                if alpha >= beta:
                    return value
            turn = self.info_set.game.apply(state, lowest(turn.legal), &unused, &news)

    cdef float _after(self, const State* deal, int option, uint64_t friends) noexcept nogil:
        cdef State state = deal[0]
        cdef News news
        cdef Rng unused = 0
        cdef int move = lowest(nth(self.legal, option))
        cdef Turn turn = self.info_set.game.apply(&state, move, &unused, &news)
        return self._value(&state, turn, friends, 0, 1)

    cdef void _solve(self, const State* deal) noexcept nogil:
        cdef float lows[MAX_OPTIONS]
        cdef float highs[MAX_OPTIONS]
        cdef uint64_t alone = only(self.info_set.seat)
        cdef int a, b
        self.undealt = self.policy.plain
        for a in range(self.info_set.game.seats):
            self.undealt &= ~(<const Play*>deal).hands[a]
        for a in range(self.size):
            lows[a] = highs[a] = self._after(deal, a, self.partners)
            if not self.two_sided and lows[a] < 1:
                highs[a] = self._after(deal, a, below(MAX_SEATS))
            self.totals[a] += lows[a] + highs[a]
            self.least[a], self.most[a] = min(self.least[a], lows[a]), max(self.most[a], highs[a])
            if self.least[a] >= 1 - ROUNDING and self.partners != alone:
                if not has(self.needs_partner, a) and self._after(deal, a, alone) < 1 - ROUNDING:
                    self.needs_partner |= only(a)
        for a in range(self.size):
            for b in range(self.size):
                self.better[a][b] += max(lows[a] - lows[b], highs[a] - highs[b]) > ROUNDING
        self.solved += 1

    cdef bint _is_hopeless(self) noexcept nogil:
        # Every move is ahead of every other somewhere, and so none is certain or outclassed.
        cdef int a, b
        for a in range(self.size):
            for b in range(self.size):
                if a != b and not self.better[a][b]:
                    return False
        return self.size > 1 or self.least[0] < min(self.most[0], 1 - ROUNDING)

    cdef bint _is_one_sided(self) noexcept nogil:
        # Playouts then end alike, and only the solver finds the rare deal that differs.
        cdef double best = 0
        cdef int option
        for option in range(self.size):
            best = max(best, self.totals[option] / 2)
        return min(best, self.solved - best) <= ONE_SIDED * self.solved

    cdef int _pace(self, long long so_far) noexcept nogil:
        cdef double ahead = (self.deals.total - self.solved) * self.nodes / max(self.solved, 1)
        if self.solved and self.nodes + ahead <= SMALL_ENDGAME:
            return SMALL_ENDGAME_NODES
        if ahead <= self.solver_nodes * (FIRST_REACH + so_far) or self._is_one_sided():
            return self.solver_nodes
        return BACKGROUND_NODES

    cdef void prove(self, int iterations, long long so_far, Proof* proof) noexcept nogil:
        cdef State deal
        cdef long long before = self.solved
        if self.finished:
            return
        self.credit += iterations * self._pace(so_far)
        while self.nodes < self.credit and not self.finished:
            self.nodes += 2
            if self.deals.draw_next(&deal):
                self._solve(&deal)
            self.finished = self.solved == self.deals.total or self._is_hopeless()
        if self.solved > before:
            self._conclude(proof)

    cdef void _conclude(self, Proof* proof) noexcept nogil:
        cdef bint whole = self.solved == self.deals.total
        cdef uint64_t wins = 0, fixed = 0, outclassed = 0
        cdef int a, b, move, witnesses = WITNESSES
        if whole or (self.solved >= ONE_SIDED_DEALS and self._is_one_sided()):
            witnesses = 1
        for a in range(self.size):
            wins |= <uint64_t>(whole and self.least[a] >= 1 - ROUNDING) << a
            if whole and not self.two_sided and self.most[a] - self.least[a] <= ROUNDING:
                fixed |= only(a)
            for b in range(self.size):
                if self.better[b][a] >= witnesses and not self.better[a][b]:
                    outclassed |= only(a)
        # A win that the partner cannot spoil is surer than one that it can.
        if wins & ~self.needs_partner:
            outclassed |= wins & self.needs_partner
        proof.outclassed = proof.exact = 0
        for a in range(self.size):
            move = lowest(nth(self.legal, a))
            proof.outclassed |= <uint64_t>has(outclassed, a) << move
            proof.exact |= <uint64_t>has(fixed | wins & ~outclassed, a) << move
            proof.worth[move] = 1 if has(wins, a) else self.totals[a] / (2 * self.solved)
        proof.whole = whole
