"""Finds the moves that make a result certain, before the last minute.

One seat, the prover, must win though the other seat and all the luck are against it. An unseen card
is settled only when it shows, as the worst for the prover of those still unseen. So a proof holds
for every deal that fits, and never relies on knowing which one it is.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from facedown.engine.bits cimport below, count, has, lowest, only
from facedown.engine.game cimport MAX_MOVES
from facedown.games.basketball.court cimport (
    ALL_ATTACKS, ATTACKING, BLOCKING, FIRST_SUB, KINDS, OVER, PILE_ATTACKS, SHUFFLING, THROWING,
    Court, Laws, block_choices, finish_attack, lay_out, legal, make, mover,
)
from facedown.games.basketball.rules cimport Basketball

from facedown.games.basketball import tuning

cdef int FIRST_SEARCHED = tuning.FIRST_SEARCHED, NODES_A_MOVE = tuning.NODES_A_MOVE

cdef enum:
    MOST_UNFOULED = 3       # points of an attack that is not blocked
    UNKNOWN = KINDS         # a card in the other hand

# Beside a certain win, a move without a proof must not show as one.
cdef float UNPROVED = 0.99

cdef struct Line:
    Court court
    uint8_t unseen[KINDS]   # how many of each

cdef struct Prover:
    const Laws* laws
    int seat
    int nodes               # that it may still visit


cdef inline int attacks_left(const Court* court, int seat) noexcept nogil:
    return (ALL_ATTACKS - court.done + (seat == court.attacker)) // 2


cdef bint wins(Prover* prover, const Line* line) noexcept nogil:
    cdef const Court* court = &line.court
    cdef int seat = prover.seat, lead = court.scores[seat] - court.scores[seat ^ 1], threats
    cdef bint ours = mover(court) == seat
    if court.phase == OVER:
        return lead > 0
    # It need never foul, and two tokens stop the other's last attack, which is on a face-down card.
    threats = max(attacks_left(court, seat ^ 1) - court.tokens[seat] // 2, 0)
    if lead > MOST_UNFOULED * threats:
        return True
    # With the luck against it, it scores only on face-up cards: the rest can be blocked.
    if lead + MOST_UNFOULED * count(court.present & court.face_up) <= 0:
        return False
    if prover.nodes <= 0:
        return False
    prover.nodes -= 1
    cdef uint64_t moves = legal(prover.laws, court)
    if court.phase == ATTACKING and not court.face_up:
        # In the last minute the slots are all alike.
        moves &= -moves
    elif court.phase == BLOCKING and not ours:
        # With the luck on its side, the other seat gains nothing by tokens.
        moves &= below(block_choices(0))
    while moves:
        if wins_after(prover, line, lowest(moves)) == ours:
            return ours
        moves &= moves - 1
    return not ours


cdef bint wins_after(Prover* prover, const Line* line, int move) noexcept nogil:
    cdef Line after = line[0]
    cdef uint8_t* cards = after.court.cards[line.court.attacker]
    cdef bint draws_from_hand = line.court.phase == ATTACKING and move == FIRST_SUB + UNKNOWN
    cdef int kind
    if line.court.phase != BLOCKING and not draws_from_hand:
        return wins_once_made(prover, &after, move)
    for kind in range(KINDS):
        if not line.unseen[kind]:
            continue
        after = line[0]
        after.unseen[kind] -= 1
        if draws_from_hand:
            cards[1 + (cards[1] != UNKNOWN)] = kind
        else:
            after.court.pile[after.court.target] = kind
        if not wins_once_made(prover, &after, FIRST_SUB + kind if draws_from_hand else move):
            return False
    return True


cdef bint wins_once_made(Prover* prover, Line* line, int move) noexcept nogil:
    cdef Line after
    cdef int lucky, throws
    make(prover.laws, &line.court, move)
    if line.court.phase != THROWING:
        return wins(prover, line)
    throws = line.court.throws
    # A point more can harm only by giving the other seat the right to substitute.
    for lucky in range(1 + throws * (line.court.done + 1 < PILE_ATTACKS)):
        after = line[0]
        finish_attack(&after.court, lucky if line.court.attacker == prover.seat else throws - lucky)
        if after.court.phase == SHUFFLING:
            lay_out_hands(&after)
        if not wins(prover, &after):
            return False
    return True


cdef void lay_out_hands(Line* line) noexcept nogil:
    cdef int place, kind
    for place in range(4):
        kind = line.court.cards[place // 2][1 + place % 2]
        if kind != UNKNOWN:
            line.unseen[kind] += 1
    lay_out(&line.court, line.court.pile)


cdef void find_certainties(CourtInfoSet info_set, Proof* proof) noexcept:
    cdef const Laws* laws = &(<Basketball>info_set.game).laws
    cdef Line line
    cdef Prover prover
    cdef uint64_t proved[2]
    cdef int seat = info_set.seat, place, move, side
    line.court = (<const Court*>&info_set.known)[0]
    if line.court.phase not in (ATTACKING, BLOCKING):
        return
    memset(line.unseen, 0, KINDS)
    for place in range(info_set.hidden):
        line.unseen[info_set.unseen[place]] += 1
    for place in range(info_set.hidden_in_hand):
        line.court.cards[seat ^ 1][2 - place] = UNKNOWN
    cdef uint64_t moves = legal(laws, &line.court)
    for move in range(MAX_MOVES):
        proof.worth[move] = UNPROVED
    for side in range(2):
        proved[side] = 0
        for move in range(MAX_MOVES):
            prover = Prover(laws, side, NODES_A_MOVE if line.court.done >= FIRST_SEARCHED else 1)
            if has(moves, move) and wins_after(&prover, &line, move):
                proved[side] |= only(move)
                proof.worth[move] = side == seat
    proof.exact = proved[0] | proved[1]
    proof.whole = proved[seat] or proved[seat ^ 1] == moves
    if proved[seat]:
        proof.outclassed = moves ^ proved[seat]
    else:
        proof.outclassed = 0 if proof.whole else proved[seat ^ 1]
