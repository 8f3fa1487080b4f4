"""Self-play for basketball's value network: the gradient that training follows.

Each position is taught what one attack of lookahead finds, and part of what the later positions
of its game were found to have been misjudged by (temporal-difference learning).
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from facedown.games.basketball.court cimport (
    ALL_ATTACKS, KINDS, SHUFFLING, Court, Laws, block_choices, free_slots, may_substitute,
    start_attacks,
)
from facedown.games.basketball.rules cimport start_last_minute
from facedown.engine.bits cimport count, has, lowest, nth
from facedown.engine.rng cimport Rng, draw, draw_below, draw_fraction, draw_member, shuffle
from facedown.games.basketball.features cimport Pool, pool_of
from facedown.games.basketball.planner cimport Plan, Planner, carry_out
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
