# What the value network sees of a position between attacks, for the seat that attacks next.
# The features come in groups, so that the outcomes of one attack can share most of the work.
# Changing one means training the weights again.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from facedown.games.basketball.court cimport (
    KINDS, PILE_ATTACKS, SLOT_BITS, Court, Laws, free_slots, number,
)
from facedown.engine.bits cimport count, has, lowest, only
from facedown.search.lister cimport (
    Inlined, Lister, capped, clamped, note, repeat, skip, start_list, turn_to,
)


# Row 0 holds the output weights.
cdef enum:
    PILE_ROWS = 1
    HAND_ROWS = 2400
    CARD_ROWS = 2700
    SCORE_ROWS = 4300
    TEMPO_ROWS = 4600
    ROWS = 8100
    MAX_FEATURES = 64

# The face-down cards, without their order.
cdef struct Pool:
    int size
    int numbers[7]
    int hits[7]             # by attack number: how many of the cards it scores against
    uint8_t kinds[KINDS]

# The court once a slot has been taken.
cdef struct Scene:
    int done
    int stage
    int offer               # the numbers of the free face-up cards, and 64 if a free card is down
    int soon                # the numbers of the face-up cards that one card covers
    int next_number


cdef inline bint scores_against(int attack, int chosen) noexcept nogil:
    # A byte for each attack number, with a bit for each number that it scores against.
    return (0x3c1e0e06064200ULL >> (8 * attack + chosen)) & 1


cdef inline void change_pool(Pool* pool, int kind, int change) noexcept nogil:
    cdef int attack
    pool.size += change
    pool.kinds[kind] += change
    pool.numbers[number(kind)] += change
    for attack in range(1, 7):
        pool.hits[attack] += change * scores_against(attack, number(kind))


cdef inline Pool pool_of(const Court* court) noexcept nogil:
    cdef Pool pool
    cdef uint64_t down = court.present & ~court.face_up
    cdef int i
    pool.size = 0
    for i in range(KINDS):
        pool.kinds[i] = pool.numbers[i % 7] = pool.hits[i % 7] = 0
    while down:
        change_pool(&pool, court.pile[lowest(down)], 1)
        down &= down - 1
    return pool


cdef inline int pair(int first, int second, int done) noexcept nogil:
    first, second = number(first) - 1, number(second) - 1
    return 6 * max(first, second) + min(first, second) if done <= PILE_ATTACKS else 1


cdef inline int quiet_moves(
    const Laws* laws, uint64_t present, uint64_t last_guards
) noexcept nogil:
    # Below 8: how many cards can go before a last guard must. Of many, only the parity matters.
    cdef uint64_t held = last_guards
    cdef int _row
    for _row in range(4):
        held |= held >> laws.cover[0] | held >> laws.cover[1]
    cdef int quiet = count(present & ~held)
    return quiet if quiet < 6 else 6 + (quiet & 1)


cdef inline Inlined note_tempo(
    Lister* lister, const Scene* scene, const Laws* laws, const uint64_t* cones,
    const Court* court, uint64_t present,
) noexcept nogil:
    # Who will have to uncover each face-up card. Its last guard is the one card left on it.
    cdef uint64_t free = free_slots(laws, present), up = present & court.face_up
    cdef uint64_t slots = up & ~free, last_guards = 0, guards
    cdef uint8_t frees[SLOT_BITS]   # the highest number that taking each slot would set free
    cdef int slot, face, place, covering
    memset(frees, 0, sizeof(frees))
    while slots:
        slot = lowest(slots)
        slots &= slots - 1
        face, covering = number(court.pile[slot]), capped(count(present & cones[slot]) - 1, 6)
        guards = present & (only(slot + laws.cover[0]) | only(slot + laws.cover[1]))
        if not guards & (guards - 1):
            last_guards |= guards
            frees[lowest(guards)] = max(frees[lowest(guards)], face)
        place = 10 * (laws.cover[0] == 1) + 2 * (slot // 9) + (slot % 9 > 1)
        repeat(lister, ((2 * place + (scene.done & 1)) * 6 + covering) * 6 + face - 1, 1440)
    skip(lister, 1440)
    cdef int quiet = quiet_moves(laws, present, last_guards)
    slots = last_guards
    while slots:
        slot = lowest(slots)
        slots &= slots - 1
        face = number(court.pile[slot]) * has(up, slot)
        repeat(lister, ((8 * has(free, slot) + quiet) * 7 + face) * 6 + frees[slot] - 1, 672)
    skip(lister, 672)
    slots = free
    while slots:
        slot = lowest(slots)
        slots &= slots - 1
        face = number(court.pile[slot]) * has(up, slot)
        repeat(lister, (7 * (scene.next_number - 1) + face) * 7 + frees[slot], 294)
    skip(lister, 294)
    cdef int harmless = capped(count(free & ~up & ~last_guards), 4)
    note(lister, (8 * harmless + quiet) * 32 + capped(scene.done, 32), 1024)


cdef inline int list_pile(
    int* rows, Scene* scene, const Laws* laws, const uint64_t* cones, const Court* court,
    uint64_t present, int done, int seat,
) noexcept nogil:
    cdef Lister lister
    start_list(&lister, rows, PILE_ROWS)
    cdef uint64_t up = present & court.face_up, free = free_slots(laws, present)
    cdef const uint8_t* cards = court.cards[seat]
    cdef int downs = count(free & ~up), slot, covering, face, place
    cdef int ups = count(free & up), stage = (
        (done >= 12) + (done >= 22) + (done >= 27) + (done >= PILE_ATTACKS) + (done > PILE_ATTACKS)
    )
    scene[0] = Scene(done, stage, 64 * (downs != 0), 0, number(cards[0]))
    while up:
        slot = lowest(up)
        up &= up - 1
        covering, face = count(present & cones[slot]), number(court.pile[slot]) - 1
        scene.offer |= (covering == 0) << face
        scene.soon |= (covering == 1) << face
        repeat(&lister, 6 * capped(covering, 8) + face, 48)
    skip(&lister, 48)
    note(&lister, 2 * done + (laws.cover[0] == 1), 70)
    note(&lister, 5 * capped(downs, 6) + capped(ups, 5), 30)
    note(&lister, 128 * (scene.next_number - 1) + scene.offer, 768)
    note(&lister, 64 * (scene.next_number - 1) + scene.soon, 384)
    if done < PILE_ATTACKS:
        for place in range(1, 3):
            repeat(&lister, 64 * (number(cards[place]) - 1) + (scene.offer & 63), 384)
    skip(&lister, 384)
    note(&lister, 36 * stage + pair(cards[1], cards[2], done), 216)
    note(&lister, 3 * stage + court.tokens[seat ^ 1], 18)
    note(&lister, 9 * stage + <int>(8 * laws.free_throw[seat] + 0.5), 54)
    note(&lister, 9 * stage + <int>(8 * laws.free_throw[seat ^ 1] + 0.5), 54)
    turn_to(&lister, TEMPO_ROWS)
    note_tempo(&lister, scene, laws, cones, court, present)
    return lister.next - rows


cdef inline int hand_row(const Scene* scene, int first, int second) noexcept nogil:
    # The hand of the seat that has just attacked.
    return HAND_ROWS + 36 * scene.stage + pair(first, second, scene.done)


cdef inline int list_card(
    int* rows, const Scene* scene, const Pool* pool, int face, bint leaves_pool
) noexcept nogil:
    # The number that the last attacker now holds, and the face-down cards that remain.
    cdef Lister lister
    start_list(&lister, rows, CARD_ROWS)
    cdef int size = pool.size - leaves_pool, ours = scene.next_number
    cdef float eighths = <float>8 / max(size, 1)
    cdef int our_hits = pool.hits[ours] - leaves_pool * scores_against(ours, face)
    cdef int their_hits = pool.hits[face] - leaves_pool * scores_against(face, face)
    cdef int late = scene.stage >= 3
    note(&lister, 128 * (face - 1) + scene.offer, 768)
    note(&lister, 64 * (face - 1) + scene.soon, 384)
    note(&lister, 54 * late + 9 * (ours - 1) + <int>(our_hits * eighths + <float>0.5), 108)
    note(&lister, 54 * late + 9 * (face - 1) + <int>(their_hits * eighths + <float>0.5), 108)
    note(&lister, 6 * scene.stage + face - 1, 36)
    return 5


cdef inline int list_score(int* rows, const Scene* scene, int lead, int tokens) noexcept nogil:
    rows[0] = SCORE_ROWS + 25 * scene.stage + clamped(lead + 12, 25)
    rows[1] = SCORE_ROWS + 150 + 3 * scene.stage + tokens
    return 2
