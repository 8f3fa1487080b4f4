"""What the face-down card and the free throws of one attack did to seat 0's winning chance."""

from libc.stdint cimport uint64_t

from facedown.engine.bits cimport count, has, lowest, only
from facedown.games.basketball.court cimport (
    ATTACKING, BLOCKING, OVER, THROWING, Court, finish_attack, legal, make,
)
from facedown.games.basketball.features cimport Pool, pool_of
from facedown.games.basketball.planner cimport Planner
from facedown.games.basketball.position cimport CourtPosition


def attack_luck(Planner planner not None, CourtPosition position not None, int move, int made):
    """The chance after the move and `made` throws, less its mean over what might have come.

    Nobody has seen the face-down cards, so each is as likely as the true one to lie in the slot.
    """
    cdef const Court* before = &position.court
    cdef Court after = before[0], other
    cdef uint64_t slots = only(before.target)
    cdef double mean = 0
    cdef int slot, throws, choices
    if not (0 <= move < 64 and has(legal(&planner.game.laws, before), move)):
        raise ValueError("illegal move")
    make(&planner.game.laws, &after, move)
    if before.phase not in (ATTACKING, BLOCKING) or after.phase != THROWING:
        return 0.0
    if not 0 <= made <= after.throws:
        raise ValueError("no such throws")
    if before.phase == BLOCKING:
        slots = before.present & ~before.face_up
    choices = count(slots)
    while slots:
        slot = lowest(slots)
        slots &= slots - 1
        other = before[0]
        other.pile[slot], other.pile[other.target] = other.pile[other.target], other.pile[slot]
        make(&planner.game.laws, &other, move)
        for throws in range(other.throws + 1):
            mean += (
                planner.game.laws.exactly[other.attacker][other.throws][throws]
                * chance_after(planner, other, throws)
            )
    return chance_after(planner, after, made) - mean / choices


def shoot_out_chance(Planner planner not None):
    return planner.game.laws.shoot_out


cdef double chance_after(Planner planner, Court court, int made) noexcept nogil:
    cdef Pool pool
    finish_attack(&court, made)
    if court.phase == OVER:
        if court.scores[0] == court.scores[1]:
            return planner.game.laws.shoot_out
        return court.scores[0] > court.scores[1]
    pool = pool_of(&court)
    cdef double value = planner.value(&court, &pool)
    return 1 - value if court.attacker else value
