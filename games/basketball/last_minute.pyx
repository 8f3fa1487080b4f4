"""Solves the last minute exactly. Both seats know its cards, and neither knows their order."""

cimport cython
from libc.stdlib cimport calloc, free

from facedown.games.basketball.position cimport CourtInfoSet
from facedown.games.basketball.court cimport (
    BLOCKING, BLOCKS, OVER, PILE_ATTACKS, Court, Laws, Shot, block_choices, block_cost,
)
from facedown.games.basketball.rules cimport Basketball
from facedown.engine.bits cimport below, has, only
from facedown.engine.game cimport Outcome, State
from facedown.engine.rng cimport Rng
from facedown.search.knowledge cimport Knowledge

from facedown.engine.game import members

cdef double ROUNDING = 1e-6

cdef enum:
    CARDS = 6               # the four face down, then the attack cards
    SWINGS = 17             # each seat can add 0-8 points
    STATES = 16 * CARDS * CARDS * 9 * SWINGS

# From the attacker's side. Cards are places in `LastMinute.kinds`.
cdef struct Attack:
    int left                # the set of face-down cards
    int seat
    int card, their_card
    int tokens, their_tokens
    int swing               # in the lead, since the solver began


@cython.final
cdef class LastMinute(Knowledge):
    cdef const Laws* laws
    cdef int kinds[CARDS]
    cdef int leads[2]
    cdef double* memo               # a chance plus 1, so that 0 is unsolved
    cdef double chances[BLOCKS]     # the attacker's, after each block
    cdef float points[BLOCKS]
    cdef int best_block

    def __cinit__(self, CourtInfoSet info_set not None):
        cdef const Court* court = <const Court*>&info_set.known
        cdef int seat = court.attacker, place, block
        cdef Shot shot
        if court.done < PILE_ATTACKS or court.phase == OVER or info_set.hidden_in_hand:
            raise ValueError("this is not the last minute")
        self.laws = &(<Basketball>info_set.game).laws
        for place in range(info_set.hidden):
            self.kinds[place] = info_set.unseen[place]
        for place in range(2):
            self.kinds[4 + place] = court.cards[place][0]
            self.leads[place] = court.scores[place] - court.scores[place ^ 1]
        cdef Attack attack = Attack(
            below(info_set.hidden), seat, 4 + seat, 5 - seat,
            court.tokens[seat], court.tokens[seat ^ 1], 0,
        )
        self.memo = <double*>calloc(STATES, sizeof(double))
        if not self.memo:
            raise MemoryError
        for block in range(block_choices(attack.their_tokens)):
            self.chances[block] = self._after_block(&attack, block)
            if self.chances[block] < self.chances[self.best_block]:
                self.best_block = block
            for place in range(info_set.hidden):
                shot = self.laws.shots[court.cards[seat][0]][self.kinds[place]][block]
                self.points[block] += shot.points + shot.throws * self.laws.free_throw[seat]
        self._record_proof(court.phase == BLOCKING)

    cdef _record_proof(self, bint blocking):
        cdef double best = self.chances[self.best_block]
        cdef int move
        self.proof.exact = self.info_set.game.turn(&self.info_set.known).legal
        self.proof.whole = True
        for move in members(self.proof.exact):
            self.proof.worth[move] = 1 - self.chances[move] if blocking else best
            if blocking and self.chances[move] - best > ROUNDING * min(best, 1 - best):
                self.proof.outclassed |= only(move)

    def __dealloc__(self):
        free(self.memo)

    cdef double _chance(self, const Attack* attack) noexcept nogil:
        cdef int lead = self.leads[attack.seat] + attack.swing, block
        cdef float level = 1 - self.laws.shoot_out if attack.seat else self.laws.shoot_out
        cdef double least = 1
        if not attack.left:
            return (lead > 0) + (lead == 0) * level
        cdef double* memo = self.memo + (
            (((attack.left * CARDS + attack.card) * CARDS + attack.their_card) * 3 + attack.tokens)
            * 3 + attack.their_tokens
        ) * SWINGS + attack.swing + SWINGS // 2
        if not memo[0]:
            for block in range(block_choices(attack.their_tokens)):
                least = min(least, self._after_block(attack, block))
            memo[0] = least + 1
        return memo[0] - 1

    cdef double _after_block(self, const Attack* attack, int block) noexcept nogil:
        cdef double total = 0, weights = 0, weight
        cdef int chosen, made
        cdef Shot shot
        cdef Attack reply
        for chosen in range(4):
            if not has(attack.left, chosen):
                continue
            shot = self.laws.shots[self.kinds[attack.card]][self.kinds[chosen]][block]
            for made in range(shot.throws + 1):
                reply = Attack(
                    attack.left ^ 1 << chosen, attack.seat ^ 1, attack.their_card, chosen,
                    attack.their_tokens - block_cost(block), attack.tokens,
                    -(attack.swing + shot.points + made),
                )
                weight = self.laws.exactly[attack.seat][shot.throws][made]
                total += weight * self._chance(&reply)
                weights += weight
        # The weights are rounded, and a certain result must still come out as exactly 0 or 1.
        return 1 - total / weights

    cdef void evaluate(self, State* state, int move, Rng luck, Outcome* outcome) noexcept nogil:
        cdef int seat = self.info_set.seat
        outcome.reward[seat] = self.proof.worth[move]
        outcome.margin[seat] = -self.points[move] if (<Court*>state).phase == BLOCKING else 0
