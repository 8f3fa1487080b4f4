# One game of basketball, step by step. Luck is a phase of its own, which the caller resolves.
# A card is a kind: colour * 6 + number - 1. A slot is a bit: row * 9 + column.

from libc.stdint cimport int16_t, uint8_t, uint64_t

from facedown.engine.bits cimport all_if, below, has, only


cdef enum:
    KINDS = 18
    SLOT_BITS = 40
    FIRST_SUB = SLOT_BITS       # the move sub:X is FIRST_SUB + X
    LAST_SLOTS = 0x55           # spaced so that no layout covers them
    PILE_ATTACKS = 30
    ALL_ATTACKS = 34

# The blocks: none, three of one colour, three of two colours, and perfect.
cdef enum:
    NO_BLOCK = 0
    BLOCKS = 8

cdef enum:
    OPENING = 0
    SECOND_OPENING = 1
    ATTACKING = 2
    BLOCKING = 3
    OVER = 4
    TOSSING = 5
    THROWING = 6
    SHUFFLING = 7

cdef struct Shot:
    uint8_t points
    uint8_t throws

# What the options fix.
cdef struct Laws:
    int cover[2]                        # a slot is covered from this many bits higher
    double free_throw[2]                # by seat
    float shoot_out                     # seat 0's chance of winning one
    # By seat and throws: the chance of making at least 1, 2 and 3, as fractions of 2**58.
    uint64_t makes[2][4][4]
    float exactly[2][4][4]              # the chance of making exactly 0, 1, 2 and 3
    Shot shots[KINDS][KINDS][BLOCKS]    # by attack card, chosen card and block

cdef struct Court:
    uint64_t present            # the slots not yet taken
    uint64_t face_up
    uint8_t pile[SLOT_BITS]
    uint8_t cards[2][4]         # by seat: the attack card, then the hand; at first, three in hand
    int16_t scores[2]
    uint8_t tokens[2]
    uint8_t phase
    uint8_t attacker            # at the tip-off, who is to choose
    uint8_t target
    uint8_t substituted
    uint8_t done                # finished attacks
    uint8_t throws              # free throws due


cdef inline int number(int kind) noexcept nogil:
    return <unsigned int>kind % 6 + 1


cdef inline bint beats(int ours, int theirs) noexcept nogil:
    return ours == 1 if ours * theirs == 6 and ours + theirs == 7 else ours > theirs


cdef inline int block_cost(int block) noexcept nogil:
    return (0x21110000 >> (4 * block)) & 3


cdef inline int block_choices(int tokens) noexcept nogil:
    return (0x874 >> (4 * tokens)) & 15


cdef inline bint block_works(int block, int kind) noexcept nogil:
    return (0x76534210 >> (4 * block + <unsigned int>kind // 6)) & 1


cdef inline uint64_t free_slots(const Laws* laws, uint64_t present) noexcept nogil:
    return present & ~(present >> laws.cover[0] | present >> laws.cover[1])


cdef inline bint may_substitute(const Court* court) noexcept nogil:
    return (
        (court.scores[court.attacker] < court.scores[court.attacker ^ 1])
        & (court.done >= 2) & (court.done < PILE_ATTACKS) & (not court.substituted)
    )


cdef inline int mover(const Court* court) noexcept nogil:
    return court.attacker ^ (court.phase == BLOCKING)


cdef inline uint64_t legal(const Laws* laws, const Court* court) noexcept nogil:
    cdef const uint8_t* cards = court.cards[court.attacker]
    cdef uint64_t hand = only(cards[1]) | only(cards[2])
    if court.phase == ATTACKING:
        return free_slots(laws, court.present) | hand << FIRST_SUB & all_if(may_substitute(court))
    if court.phase == BLOCKING:
        return below(block_choices(court.tokens[court.attacker ^ 1]))
    return hand | only(cards[0]) if court.phase <= SECOND_OPENING else 0


cdef inline void bring_on(Court* court, int kind) noexcept nogil:
    cdef uint8_t* cards = court.cards[court.attacker]
    if cards[0] != kind:
        cards[1 + (cards[1] != kind)] = cards[0]
        cards[0] = kind


cdef inline void start_attacks(Court* court, int first) noexcept nogil:
    court.attacker = first
    court.phase = ATTACKING


cdef inline int tip_off_winner(int first, int second) noexcept nogil:
    # Of two different kinds, which attacks first.
    if number(first) == number(second):
        return second < first
    return beats(number(second), number(first))


cdef inline void shoot(const Laws* laws, Court* court, int block) noexcept nogil:
    cdef int seat = court.attacker, chosen = court.pile[court.target]
    cdef Shot shot = laws.shots[court.cards[seat][0]][chosen][block]
    court.tokens[seat ^ 1] -= block_cost(block)
    court.scores[seat] += shot.points
    court.throws = shot.throws
    court.cards[seat][0] = chosen
    court.present ^= only(court.target)
    court.phase = THROWING


cdef inline void make(const Laws* laws, Court* court, int move) noexcept nogil:
    if court.phase == BLOCKING:
        shoot(laws, court, move)
    elif court.phase == ATTACKING:
        if move >= FIRST_SUB:
            bring_on(court, move - FIRST_SUB)
            court.substituted = True
            return
        court.target = move
        court.phase = BLOCKING
        if has(court.face_up, move):
            shoot(laws, court, NO_BLOCK)
    else:
        bring_on(court, move)
        court.attacker ^= 1
        if court.phase == OPENING:
            court.phase = SECOND_OPENING
        elif court.cards[0][0] == court.cards[1][0]:
            court.phase = TOSSING
        else:
            start_attacks(court, tip_off_winner(court.cards[0][0], court.cards[1][0]))


cdef inline int throws_made(const Laws* laws, int seat, int throws, uint64_t luck) noexcept nogil:
    cdef const uint64_t* makes = laws.makes[seat][throws]
    luck &= below(58)
    return <int>(luck < makes[0]) + <int>(luck < makes[1]) + <int>(luck < makes[2])


cdef inline void finish_attack(Court* court, int made) noexcept nogil:
    court.scores[court.attacker] += made
    court.attacker ^= 1
    court.substituted = False
    court.done += 1
    court.phase = ATTACKING
    if not court.present:
        court.phase = OVER if court.done == ALL_ATTACKS else SHUFFLING


cdef inline void lay_out(Court* court, const uint8_t* order) noexcept nogil:
    cdef int slot
    for slot in range(4):
        court.pile[2 * slot] = order[slot]
    court.present = LAST_SLOTS
    court.face_up = 0
    court.phase = ATTACKING
