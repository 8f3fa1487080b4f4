"""Self-play for basketball's value network: the gradient that training follows.

Each position is taught what one attack of lookahead finds, and part of what the later positions
of its game were found to have been misjudged by (temporal-difference learning).
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from facedown.games.basketball.court cimport (
    ALL_ATTACKS, BLOCKS, KINDS, SHUFFLING, Court, Laws, block_choices, bring_on, free_slots,
    may_substitute, start_attacks,
)
from facedown.games.basketball.rules cimport start_last_minute
from facedown.engine.bits cimport count, has, lowest, nth
from facedown.engine.rng cimport Rng, draw, draw_below, draw_fraction, draw_member, shuffle
from facedown.games.basketball.features cimport Pool, pool_of
from facedown.games.basketball.planner cimport Plan, Planner, best_block, carry_out
from facedown.search.network cimport Network

from facedown.games.basketball import tuning
from facedown.games.basketball.notation import FACE_UP, PILE_BITS

cdef uint64_t ALL_SLOTS = sum([1 << bit for bit in PILE_BITS]), UP_SLOTS = FACE_UP
cdef float TD_LAMBDA = tuning.TD_LAMBDA
cdef double EXPLORATION_RATE = tuning.EXPLORATION_RATE


cdef void deal(Court* court, Rng* rng) noexcept nogil:
    cdef uint8_t deck[2 * KINDS]
    cdef int i
    for i in range(2 * KINDS):
        deck[i] = i // 2
    shuffle(rng, deck, 2 * KINDS)
    memset(court, 0, sizeof(Court))
    court.present, court.face_up = ALL_SLOTS, UP_SLOTS
    for i in range(6):
        court.cards[i // 3][i % 3] = deck[i]
    for i in range(count(ALL_SLOTS)):
        court.pile[lowest(nth(ALL_SLOTS, i))] = deck[6 + i]
    court.tokens[0] = court.tokens[1] = 2
    start_attacks(court, draw_below(rng, 2))


cdef void play_game(Planner planner, Network gradient, Rng* rng) noexcept nogil:
    cdef const Laws* laws = &planner.game.laws
    cdef Court courts[ALL_ATTACKS]
    cdef Pool pools[ALL_ATTACKS]
    cdef float errors[ALL_ATTACKS]
    cdef bint explored[ALL_ATTACKS]
    cdef Court court
    cdef Plan plan
    cdef float error = 0
    cdef double roll
    cdef int done
    deal(&court, rng)
    cdef Pool pool = pool_of(&court)
    for done in range(ALL_ATTACKS):
        courts[done], pools[done] = court, pool
        if court.phase == SHUFFLING:
            start_last_minute(&court, rng)
            pool = pool_of(&court)
        plan = planner.plan(&court, &pool)
        errors[done] = plan.value - planner.value(&courts[done], &pools[done])
        roll = draw_fraction(rng)
        explored[done] = roll < 1.5 * EXPLORATION_RATE
        if roll < EXPLORATION_RATE:
            plan.slot = lowest(draw_member(rng, free_slots(laws, court.present)))
            plan.card = draw_below(rng, 3) * may_substitute(&court)
            plan.block = draw_below(rng, 4)
        elif explored[done]:
            plan.block = draw_below(rng, block_choices(court.tokens[court.attacker ^ 1]))
        plan.block *= not has(court.face_up, plan.slot)
        carry_out(laws, &court, &pool, plan, draw(rng))
    for done in reversed(range(ALL_ATTACKS)):
        error = errors[done] - TD_LAMBDA * error * (not explored[done])
        planner.teach(&courts[done], &pools[done], error, gradient)


def practise(Planner planner not None, Network gradient not None, Rng seed, int games):
    cdef int _game
    if (gradient.rows, gradient.width) != (planner.network.rows, planner.network.width):
        raise ValueError("the gradient does not fit the network")
    with nogil:
        for _game in range(games):
            play_game(planner, gradient, &seed)


cdef class Response:
    """Learns a best response to a frozen planner.

    Its chances depend on who attacks next, so it has a planner and a gradient for each: first
    for the positions in which the frozen one attacks, and then for its own.
    """

    cdef Planner frozen
    cdef tuple planners, gradients

    def __cinit__(self, Planner frozen not None, planners, gradients):
        self.frozen, self.planners, self.gradients = frozen, tuple(planners), tuple(gradients)
        shapes = {(network.rows, network.width) for network in gradients}
        shapes |= {((<Planner?>p).network.rows, (<Planner>p).network.width) for p in planners}
        if not len(planners) == len(gradients) == 2 or len(shapes) > 1:
            raise ValueError("the gradients do not fit the networks")

    def play(self, Rng seed, int seat):
        """One game, which adds to the gradients. Gives the seat's result."""
        cdef Court courts[ALL_ATTACKS]
        cdef Pool pools[ALL_ATTACKS]
        cdef float errors[ALL_ATTACKS]
        cdef Court court
        cdef Plan plan
        cdef Planner owner
        cdef float error = 0
        cdef int done
        deal(&court, &seed)
        cdef Pool pool = pool_of(&court)
        for done in range(ALL_ATTACKS):
            courts[done], pools[done] = court, pool
            owner = self.planners[court.attacker == seat]
            if court.phase == SHUFFLING:
                start_last_minute(&court, &seed)
                pool = pool_of(&court)
            plan = self._plan(court, &pool, court.attacker == seat)
            errors[done] = plan.value - owner.value(&courts[done], &pools[done])
            carry_out(&self.frozen.game.laws, &court, &pool, plan, draw(&seed))
        for done in reversed(range(ALL_ATTACKS)):
            error, ours = errors[done] - TD_LAMBDA * error, courts[done].attacker == seat
            owner = self.planners[ours]
            owner.teach(&courts[done], &pools[done], error, <Network?>self.gradients[ours])
        cdef int lead = court.scores[seat & 1] - court.scores[~seat & 1]
        return (lead > 0) + (lead == 0) / 2.0

    cdef Plan _plan(self, Court court, const Pool* pool, bint ours):
        cdef Planner judge = self.planners[not ours]
        cdef Planner attacker = judge if ours else self.frozen
        cdef Planner defender = self.frozen if ours else judge
        cdef float values[BLOCKS]
        cdef Plan plan = attacker.plan(&court, pool)
        bring_on(&court, court.cards[court.attacker][plan.card])
        plan.block = best_block(values, defender.rate_blocks(&court, pool, plan.slot, values))
        if ours:
            judge.rate_blocks(&court, pool, plan.slot, values)
        plan.value = values[plan.block]
        return plan
