cimport cython

from facedown.games.basketball.court cimport Court, Laws, lay_out
from facedown.engine.game cimport Game, Outcome
from facedown.engine.rng cimport Rng, shuffle


@cython.final
cdef class Basketball(Game):
    cdef Laws laws


cdef inline void start_last_minute(Court* court, Rng* rng) noexcept nogil:
    cdef unsigned char order[4]
    order[0], order[1] = court.cards[0][1], court.cards[0][2]
    order[2], order[3] = court.cards[1][1], court.cards[1][2]
    shuffle(rng, order, 4)
    lay_out(court, order)


cdef inline void judge(const Laws* laws, int lead, Outcome* outcome) noexcept nogil:
    # `lead` is seat 0's. A shoot-out counts at its exact odds, and is not played.
    outcome.reward[0] = (lead > 0) + (lead == 0) * laws.shoot_out
    outcome.reward[1] = 1 - outcome.reward[0]
    outcome.margin[0] = lead
    outcome.margin[1] = -lead
