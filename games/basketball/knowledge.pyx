"""The expert's knowledge of basketball, and the limits that make a weaker level of it.

A move is worth what the planner expects of it, corrected by playing on: at each later attack the
planner looks one step further than the network did, and the differences add up. The points that
luck brings on the way cancel, so a few deals say more than thousands of random games.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from facedown.games.basketball.certainty cimport find_certainties
from facedown.games.basketball.position cimport CourtInfoSet
from facedown.games.basketball.court cimport (
    BLOCKING, BLOCKS, FIRST_SUB, KINDS, OPENING, OVER, SHUFFLING, TOSSING, Court, Laws, bring_on,
    make, start_attacks,
)
from facedown.games.basketball.rules cimport start_last_minute
from facedown.engine.bits cimport has, lowest
from facedown.engine.game cimport Outcome, State
from facedown.engine.rng cimport Rng, draw, shuffle
from facedown.games.basketball.features cimport Pool, pool_of
from facedown.games.basketball.planner cimport Plan, Planner, best_block, carry_out
from facedown.search.knowledge cimport Knowledge

from facedown.games.basketball import tuning

cdef int FIRST_HORIZON = tuning.FIRST_HORIZON, FULL_WEIGHT_ATTACKS = tuning.FULL_WEIGHT_ATTACKS
cdef double HORIZON_GROWTH = tuning.HORIZON_GROWTH


cdef inline void line_up(const Court* court, uint8_t* queue) noexcept nogil:
    # Face-down cards turn up in this order whichever slots are chosen, so moves share their luck.
    cdef uint64_t down = court.present & ~court.face_up
    while down:
        queue[0] = court.pile[lowest(down)]
        queue += 1
        down &= down - 1


cdef inline void tip_off(
    const Laws* laws, Court* court, int ours, int theirs, bint toss
) noexcept nogil:
    make(laws, court, ours)
    make(laws, court, theirs)
    if court.phase == TOSSING:
        start_attacks(court, toss)


@cython.final
cdef class CourtKnowledge(Knowledge):
    """`horizon` is the most attacks played on after this one. `forgotten` cards seem still out."""

    cdef Planner planner
    cdef int furthest, horizon
    cdef long long deals
    cdef int supposed                   # cards that may be in the hidden places
    cdef uint8_t supposed_kinds[2 * KINDS]

    def __cinit__(
        self, CourtInfoSet info_set not None, Planner planner not None, int horizon, forgotten=()
    ):
        kinds = [info_set.unseen[i] for i in range(info_set.hidden)] + list(forgotten)
        if planner.game is not info_set.game or len(kinds) > 2 * KINDS:
            raise ValueError("these settings do not fit the position")
        for kind in kinds:
            if not 0 <= kind < KINDS:
                raise ValueError("no such card")
            self.supposed_kinds[self.supposed] = kind
            self.supposed += 1
        self.planner = planner
        self.furthest = horizon
        self.batch = tuning.BATCH
        self.spread = tuning.SPREAD
        find_certainties(info_set, &self.proof)

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        cdef uint8_t order[2 * KINDS]
        cdef int place
        self.horizon = <int>min(FIRST_HORIZON + sqrt(self.deals) * HORIZON_GROWTH, self.furthest)
        self.deals += 1
        state[0] = self.info_set.known
        memcpy(order, self.supposed_kinds, sizeof(order))
        shuffle(rng, order, self.supposed)
        for place in range((<CourtInfoSet>self.info_set).hidden):
            (<uint8_t*>state)[(<CourtInfoSet>self.info_set).places[place]] = order[place]

    cdef int _their_opening(self, const Court* court, const Pool* pool) noexcept nogil:
        # The card that does best on average against every number, whatever we really choose.
        cdef Court tried
        cdef int seat = court.attacker, place, face, best = 0
        cdef float total, best_total = -1, value
        for place in range(3):
            total = 0
            for face in range(6):
                tried = court[0]
                tried.cards[seat][0] = 6 + face
                tip_off(&self.planner.game.laws, &tried, 6 + face, court.cards[seat ^ 1][place], 0)
                value = self.planner.value(&tried, pool)
                total += 1 - value if tried.attacker == seat else value
            if total > best_total:
                best, best_total = place, total
        return court.cards[seat ^ 1][best]

    cdef Plan _begin(self, Court* court, const Pool* pool, int move, Rng* luck) noexcept nogil:
        cdef const Laws* laws = &self.planner.game.laws
        cdef float values[BLOCKS]
        cdef int block
        if court.phase == OPENING:
            tip_off(laws, court, move, self._their_opening(court, pool), draw(luck) & 1)
        elif court.phase == BLOCKING:
            self.planner.rate_blocks(court, pool, court.target, values)
            return Plan(values[move], 0, court.target, move)
        elif move < FIRST_SUB:
            block = self.planner.rate_blocks(court, pool, move, values)
            block = best_block(values, block)
            return Plan(values[block], 0, move, block)
        else:
            bring_on(court, move - FIRST_SUB)
            court.substituted = True
        return self.planner.plan(court, pool)

    cdef void evaluate(self, State* state, int move, Rng luck, Outcome* outcome) noexcept nogil:
        cdef Court* court = <Court*>state
        cdef uint8_t queue[2 * KINDS]
        cdef Pool pool = pool_of(court)
        cdef Plan plan = self._begin(court, &pool, move, &luck)
        cdef int seat = self.info_set.seat, turned = 0, step
        cdef float chance = plan.value if court.attacker == seat else 1 - plan.value, foreseen
        cdef float weight = 1, discount = <float>self.horizon / (self.horizon + 1)
        line_up(court, queue)
        for step in range(self.horizon + 1):
            if not has(court.face_up, plan.slot):
                court.pile[plan.slot] = queue[turned]
                turned += 1
            carry_out(&self.planner.game.laws, court, &pool, plan, draw(&luck))
            if step == 0:
                outcome.margin[seat] = court.scores[seat] - court.scores[seat ^ 1]
            if step == self.horizon or court.phase == OVER:
                break
            foreseen = self.planner.value(court, &pool)
            if court.phase == SHUFFLING:
                start_last_minute(court, &luck)
                pool, turned = pool_of(court), 0
                line_up(court, queue)
            plan = self.planner.plan(court, &pool)
            if step >= FULL_WEIGHT_ATTACKS:
                weight *= discount
            chance += (weight if court.attacker == seat else -weight) * (plan.value - foreseen)
        outcome.reward[seat] = chance
