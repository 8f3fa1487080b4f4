"""Looks one attack ahead, over every card, block and free throw."""

cimport cython
from libc.math cimport sqrt

from facedown.games.basketball.court cimport (
    BLOCKS, NO_BLOCK, block_choices, block_cost, block_works, free_slots, may_substitute, number,
)
from facedown.engine.bits cimport below, lowest, only
from facedown.games.basketball.features cimport (
    MAX_FEATURES, ROWS, hand_row, list_card, list_pile, list_score,
)
from facedown.search.network cimport MAX_WIDTH

cdef enum:
    GAINS = 5               # an attack scores 0-4 points
    BLUE = 2                # a block that is a foul against red, whose kinds are 0-5

NETWORK_ROWS = ROWS


cdef inline float logistic(float log_odds) noexcept nogil:
    # (1 + x / 256) ** 256 is close enough to exp(x), and much quicker.
    cdef float odds_against = 1 - max(min(log_odds, <float>20), <float>-20) * <float>(1.0 / 256)
    cdef int _squaring
    for _squaring in range(8):
        odds_against *= odds_against
    return 1 / (1 + odds_against)


cdef inline int gains_of(Shot shot) noexcept nogil:
    return <int>below(shot.throws + 1) << shot.points


@cython.final
cdef class Planner:
    def __cinit__(self, Basketball game not None, Network network not None, float foresight=1):
        cdef int slot, side, done, over, left
        cdef const double* rates = game.laws.free_throw
        if network.rows != ROWS:
            raise ValueError("the weights are of another network")
        self.game, self.network, self.foresight = game, network, foresight
        for slot in reversed(range(SLOT_BITS)):
            for side in range(2):
                over = slot + game.laws.cover[side]
                # No row has a ninth column, which keeps the rows apart.
                if over < SLOT_BITS and over % 9 != 8:
                    self.cones[slot] |= only(over) | self.cones[over]
        for done in range(ALL_ATTACKS):
            left = ALL_ATTACKS - done
            self.slopes[done] = 1.5 / sqrt(left)
            for side in range(2):
                self.drifts[done][side] = 0.25 * left * (rates[side] - rates[side ^ 1])

    cdef int _list(self, const Court* court, const Pool* pool, int* rows) noexcept nogil:
        cdef Scene scene
        cdef int seat = court.attacker, lead = court.scores[seat] - court.scores[seat ^ 1]
        cdef int listed = list_pile(
            rows, &scene, &self.game.laws, self.cones, court, court.present, court.done, seat
        )
        rows[listed] = hand_row(&scene, court.cards[seat ^ 1][1], court.cards[seat ^ 1][2])
        listed += 1
        listed += list_card(rows + listed, &scene, pool, number(court.cards[seat ^ 1][0]), False)
        return listed + list_score(rows + listed, &scene, lead, court.tokens[seat])

    cdef float value(self, const Court* court, const Pool* pool) noexcept nogil:
        cdef int rows[MAX_FEATURES]
        cdef int listed = self._list(court, pool, rows), seat = court.attacker
        cdef float learned
        self.network.score(&learned, self.network.zeros, 0, rows, listed, 1)
        return logistic(self.slopes[court.done] * (
            court.scores[seat] - court.scores[seat ^ 1]
            + self.drifts[court.done][seat] + self.foresight * learned
        ))

    cdef void teach(
        self, const Court* court, const Pool* pool, float push, Network gradient
    ) noexcept nogil:
        cdef int rows[MAX_FEATURES]
        cdef Unit hidden[MAX_WIDTH]
        cdef float back[MAX_WIDTH]
        cdef int listed = self._list(court, pool, rows)
        self.network.add_rows(hidden, self.network.zeros, rows, listed)
        self.network.push_back(gradient, 0, hidden, push, back)
        gradient.add_to_rows(rows, listed, back)

    cdef void _take(self, const Court* court, int slot, Scene* scene, Unit* sum) noexcept nogil:
        cdef int rows[MAX_FEATURES]
        cdef int listed = list_pile(
            rows, scene, &self.game.laws, self.cones, court, court.present ^ only(slot),
            court.done + 1, court.attacker ^ 1,
        )
        self.network.add_rows(sum, self.network.zeros, rows, listed)

    cdef void _rate_gains(
        self, const Court* court, const Scene* scene, const Unit* sum, int spent, int gains,
        float* chances,
    ) noexcept nogil:
        # The attacker's chance after each gain in the set, when the block costs `spent` tokens.
        cdef int rows[2 * GAINS]
        cdef int listed[GAINS]
        cdef float learned[GAINS]
        cdef int other = court.attacker ^ 1, size = 0, i, lead
        cdef int before = court.scores[other] - court.scores[other ^ 1]
        cdef float level = self.game.laws.shoot_out if other else 1 - self.game.laws.shoot_out
        while size == 0 or gains:
            listed[size] = lowest(gains)
            gains &= gains - 1
            list_score(rows + 2 * size, scene, before - listed[size], court.tokens[other] - spent)
            size += 1
        if scene.done == ALL_ATTACKS:
            for i in range(size):
                lead = before - listed[i]
                chances[listed[i]] = (lead < 0) + (lead == 0) * level
            return
        self.network.score(learned, sum, 0, rows, 2, size)
        for i in range(size):
            chances[listed[i]] = 1 - logistic(self.slopes[scene.done] * (
                before - listed[i] + self.drifts[scene.done][other] + self.foresight * learned[i]
            ))

    cdef int _rate(
        self, const Court* court, const Pool* pool, const Scene* scene, const Unit* sum,
        int card, int slot, float* values,
    ) noexcept nogil:
        cdef const Laws* laws = &self.game.laws
        cdef int seat = court.attacker, attack = court.cards[seat][card]
        cdef int tokens = court.tokens[seat ^ 1], face, spent, colour, block, gains
        cdef int rows[8]
        cdef Unit with_card[MAX_WIDTH]
        cdef float chances[GAINS]
        # By tokens spent: the sum of the chances if the block works, and what a foul adds to it.
        cdef float stopped[3]
        cdef float fouled[3][3]
        cdef float unblocked = 0, foul
        cdef Shot plain, after_foul
        rows[0] = hand_row(
            scene, court.cards[seat][(card + 1) % 3], court.cards[seat][(card + 2) % 3]
        )
        if has(court.face_up, slot):
            plain = laws.shots[attack][court.pile[slot]][NO_BLOCK]
            gains = list_card(rows + 1, scene, pool, number(court.pile[slot]), False)
            self.network.add_rows(with_card, sum, rows, 1 + gains)
            self._rate_gains(court, scene, with_card, 0, gains_of(plain), chances)
            values[0] = expected(laws, seat, plain, chances)
            return 1
        for spent in range(3):
            stopped[spent] = fouled[spent][0] = fouled[spent][1] = fouled[spent][2] = 0
        for face in range(1, 7):
            if not pool.numbers[face]:
                continue
            plain = laws.shots[attack][face - 1][NO_BLOCK]
            after_foul = laws.shots[attack][face - 1][BLUE]
            gains = list_card(rows + 1, scene, pool, face, True)
            self.network.add_rows(with_card, sum, rows, 1 + gains)
            for spent in range(tokens + 1):
                gains = 1 | gains_of(after_foul) * (spent < 2) | gains_of(plain) * (spent == 0)
                self._rate_gains(court, scene, with_card, spent, gains, chances)
                stopped[spent] += pool.numbers[face] * chances[0]
                if spent == 0:
                    unblocked += pool.numbers[face] * expected(laws, seat, plain, chances)
                if spent < 2:
                    foul = expected(laws, seat, after_foul, chances) - chances[0]
                    for colour in range(3):
                        fouled[spent][colour] += pool.kinds[6 * colour + face - 1] * foul
        values[NO_BLOCK] = unblocked / pool.size
        for block in range(1, block_choices(tokens)):
            spent = block_cost(block)
            foul = stopped[spent]
            for colour in range(3):
                foul += fouled[spent][colour] * (not block_works(block, 6 * colour))
            values[block] = foul / pool.size
        return block_choices(tokens)

    cdef int rate_blocks(
        self, const Court* court, const Pool* pool, int slot, float* values
    ) noexcept nogil:
        cdef Scene scene
        cdef Unit sum[MAX_WIDTH]
        self._take(court, slot, &scene, sum)
        return self._rate(court, pool, &scene, sum, 0, slot, values)

    cdef Plan plan(self, const Court* court, const Pool* pool) noexcept nogil:
        cdef Plan best = Plan(-1, 0, 0, 0)
        cdef Scene scene
        cdef Unit sum[MAX_WIDTH]
        cdef float values[BLOCKS]
        cdef uint64_t slots = free_slots(&self.game.laws, court.present)
        cdef int slot, card, blocks, block, numbers
        # In the last minute the slots are all alike.
        slots &= slots & -slots if not court.face_up else slots
        while slots:
            slot = lowest(slots)
            slots &= slots - 1
            self._take(court, slot, &scene, sum)
            numbers = 0
            for card in range(3 if may_substitute(court) else 1):
                if has(numbers, number(court.cards[court.attacker][card])):
                    continue
                numbers |= 1 << number(court.cards[court.attacker][card])
                blocks = self._rate(court, pool, &scene, sum, card, slot, values)
                block = best_block(values, blocks)
                if values[block] > best.value:
                    best = Plan(values[block], card, slot, block)
        return best
