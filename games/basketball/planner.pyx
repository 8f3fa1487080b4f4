"""Looks one attack ahead, over every card, block and free throw."""

cimport cython
from libc.math cimport fabsf, sqrt
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from facedown.games.basketball.court cimport (
    BLOCKS, NO_BLOCK, Shot, block_choices, block_works, free_slots, may_substitute, number,
)
from facedown.engine.bits cimport lowest, only
from facedown.games.basketball.features cimport (
    MAX_FEATURES, ROWS, hand_row, list_card, list_pile, list_score,
)

import itertools

from facedown.games.basketball import tuning

cdef enum:
    MOST_POINTS = 4
    BLUE = 2                # a block that is a foul against red, whose kinds are 0-5

# The attacker's chances, added up over the face-down cards.
cdef struct Totals:
    float unblocked
    float stopped           # if the block works
    float fouls[3]          # what it adds to that if the block fails against each colour

NETWORK_ROWS = ROWS


cdef inline float logistic(float log_odds) noexcept nogil:
    # (1 + x / 256) ** 256 is close enough to exp(x), and much quicker. `fabsf` keeps x within
    # 20 of zero without a branch, so that a loop of these turns to vectors.
    cdef float one = 1, twice = fabsf(log_odds + <float>20) - fabsf(log_odds - <float>20)
    cdef float odds_against = one - twice * <float>(1.0 / 512)
    cdef int _squaring
    for _squaring in range(8):
        odds_against *= odds_against
    return one / (one + odds_against)


cdef float chance_of(const Laws* laws, int seat, Shot shot, int gain) noexcept:
    return laws.exactly[seat][shot.throws][gain - shot.points] if gain >= shot.points else 0


cdef Prospect prospect_of(const Laws* laws, int seat, int attack, int chosen) noexcept:
    cdef Prospect prospect
    cdef Shot plain = laws.shots[attack][chosen][NO_BLOCK]
    cdef Shot fouled = laws.shots[attack][chosen][BLUE]
    cdef int place
    memset(&prospect, 0, sizeof(prospect))
    prospect.size = 1 + fouled.throws + (plain.points != 0)
    for place in range(prospect.size):
        # A basket leaves a gap above 0, and free throws alone do not.
        prospect.gains[place] = place + max(plain.points - 1, 0) if place else 0
        prospect.plain[place] = chance_of(laws, seat, plain, prospect.gains[place])
        prospect.fouled[place] = chance_of(laws, seat, fouled, prospect.gains[place])
    return prospect


cdef inline float expected(const float* odds, const float* chances) noexcept nogil:
    return (odds[0] * chances[0] + odds[2] * chances[2]) + (
        odds[1] * chances[1] + odds[3] * chances[3]
    )


cdef inline void add_up(
    Totals* totals, const Pool* pool, const Faces* faces, const float* chances
) noexcept nogil:
    cdef const Prospect* prospect
    cdef int i, face, colour
    cdef float foul
    memset(totals, 0, sizeof(Totals))
    for i in range(faces.count):
        face, prospect = faces.numbers[i], faces.prospects[i]
        totals.unblocked += pool.numbers[face] * expected(prospect.plain, chances)
        totals.stopped += pool.numbers[face] * chances[0]
        foul = expected(prospect.fouled, chances) - chances[0]
        for colour in range(3):
            totals.fouls[colour] += pool.kinds[6 * colour + face - 1] * foul
        chances += GAINS


cdef inline float total_after(const Totals* totals, int block) noexcept nogil:
    cdef float total = totals.stopped
    cdef int colour
    for colour in range(3):
        total += totals.fouls[colour] * (not block_works(block, 6 * colour))
    return totals.unblocked if block == NO_BLOCK else total


@cython.final
cdef class Planner:
    def __cinit__(self, Basketball game not None, Network network not None, float value_weight=1):
        cdef int slot, side, done, over, left
        cdef double per_point = tuning.LOG_ODDS_PER_POINT, throws = tuning.THROWS_PER_ATTACK
        cdef const double* rates = game.laws.free_throw
        if network.rows != ROWS:
            raise ValueError("the weights are of another network")
        self.game, self.network, self.value_weight = game, network, value_weight
        for slot in reversed(range(SLOT_BITS)):
            for side in range(2):
                over = slot + game.laws.cover[side]
                # No row has a ninth column, which keeps the rows apart.
                if over < SLOT_BITS and over % 9 != 8:
                    self.cones[slot] |= only(over) | self.cones[over]
        for side, attack, chosen in itertools.product(range(2), range(FACES), range(FACES)):
            self.prospects[side][attack][chosen] = prospect_of(&game.laws, side, attack, chosen)
        for done in range(ALL_ATTACKS):
            left = ALL_ATTACKS - done
            self.slopes[done] = per_point / sqrt(left)
            for side in range(2):
                self.drifts[done][side] = throws * left * (rates[side] - rates[side ^ 1])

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
            + self.drifts[court.done][seat] + self.value_weight * learned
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

    cdef void _list_faces(
        self, const Court* court, const Pool* pool, const Scene* scene, const Unit* sum,
        int card, int slot, Faces* faces,
    ) noexcept nogil:
        cdef const uint8_t* cards = court.cards[court.attacker]
        cdef const Prospect* prospects = self.prospects[court.attacker][number(cards[card]) - 1]
        cdef bint hidden = not has(court.face_up, slot)
        cdef int rows[8]
        cdef int size = not hidden, face, i
        faces.numbers[0] = number(court.pile[slot])
        for face in range(1, 1 + FACES * hidden):
            faces.numbers[size] = face
            size += pool.numbers[face] != 0
        faces.count = size
        rows[0] = hand_row(scene, cards[(card + 1) % 3], cards[(card + 2) % 3])
        for i in range(size):
            face = faces.numbers[i]
            faces.prospects[i] = &prospects[face - 1]
            self.network.add_rows(
                faces.sums[i], sum, rows, 1 + list_card(rows + 1, scene, pool, face, hidden)
            )

    cdef void _rate_gains(
        self, const Court* court, const Scene* scene, const Faces* faces, int spent,
        float* chances,
    ) noexcept nogil:
        # The attacker's chance after each gain at each face, when the block costs `spent` tokens.
        cdef int by_gain[MOST_POINTS + 1][2]
        cdef int rows[GAINS][2]
        cdef float leads[FACES * GAINS]
        cdef const Prospect* prospect
        cdef int other = court.attacker ^ 1, face, place, i
        cdef int before = court.scores[other] - court.scores[other ^ 1]
        cdef float level = self.game.laws.shoot_out if other else 1 - self.game.laws.shoot_out
        cdef float slope = self.slopes[scene.done % ALL_ATTACKS], value_weight = self.value_weight
        cdef float drift = self.drifts[scene.done % ALL_ATTACKS][other]
        for i in range(MOST_POINTS + 1):
            list_score(by_gain[i], scene, before - i, court.tokens[other] - spent)
        for face in range(faces.count):
            prospect = faces.prospects[face]
            for place in range(GAINS):
                leads[GAINS * face + place] = before - prospect.gains[place]
            for place in range(GAINS):
                memcpy(rows[place], by_gain[prospect.gains[place]], sizeof(rows[place]))
            memset(chances + GAINS * face, 0, GAINS * sizeof(float))
            # The dearest block always works, so nothing is gained.
            self.network.score(
                chances + GAINS * face, faces.sums[face], 0, &rows[0][0], 2,
                1 if spent == 2 else prospect.size,
            )
        if scene.done == ALL_ATTACKS:
            for i in range(GAINS * faces.count):
                chances[i] = (leads[i] < 0) + (leads[i] == 0) * level
        else:
            for i in range(GAINS * faces.count):
                chances[i] = <float>1 - logistic(
                    slope * (leads[i] + drift + value_weight * chances[i])
                )

    cdef int _rate(
        self, const Court* court, const Pool* pool, const Scene* scene, const Unit* sum,
        int card, int slot, float floor, float* values,
    ) noexcept nogil:
        # It stops at the cheapest blocks that hold the attacker to `floor`.
        cdef float chances[FACES * GAINS]
        cdef Faces faces
        cdef int spent, block = 0
        cdef float least = 1
        cdef Totals totals
        self._list_faces(court, pool, scene, sum, card, slot, &faces)
        if has(court.face_up, slot):
            self._rate_gains(court, scene, &faces, 0, chances)
            values[0] = expected(faces.prospects[0].plain, chances)
            return 1
        for spent in range(court.tokens[court.attacker ^ 1] + 1):
            self._rate_gains(court, scene, &faces, spent, chances)
            add_up(&totals, pool, &faces, chances)
            while block < block_choices(spent):
                values[block] = total_after(&totals, block) / pool.size
                least = min(least, values[block])
                block += 1
            if least <= floor:
                break
        return block

    cdef int rate_blocks(
        self, const Court* court, const Pool* pool, int slot, float* values
    ) noexcept nogil:
        cdef Scene scene
        cdef Unit sum[MAX_WIDTH]
        self._take(court, slot, &scene, sum)
        return self._rate(court, pool, &scene, sum, 0, slot, -1, values)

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
                blocks = self._rate(court, pool, &scene, sum, card, slot, best.value, values)
                block = best_block(values, blocks)
                if values[block] > best.value:
                    best = Plan(values[block], card, slot, block)
        return best
