# cython: boundscheck=True, wraparound=True
"""Makes a trace meet its constraints: min-conflicts search, where an unmet one gains weight."""

from facedown.authoring.dealing.script cimport pick
from facedown.authoring.dealing.trace cimport MOVING, OVERTAKING, Constraint, shortfall

from facedown.authoring.rules.limits import MAX_CARDS

cdef enum:
    CARDS = 2000
    # Of cards, that are weighed for one trade.
    PAIRS = 10
    NO_CHANGE = 1 << 30

assert CARDS == MAX_CARDS

cdef struct Trade:
    int a, b, start, end, change


cdef inline Constraint* unmet_at(Trace trace, int hop) noexcept:
    cdef int index = trace.first_constraint[hop]
    cdef Constraint* found = NULL
    while index >= 0:
        if shortfall(&trace.constraints[index]):
            found = &trace.constraints[index]
        index = trace.constraints[index].next
    return found


cdef inline bint is_unmet(Trace trace, int hop) noexcept:
    return unmet_at(trace, hop) or hop < trace.hops and trace.misleads(hop)


cdef void weigh(Trace trace, Rng* rng, int a, int b, int hop, int horizon, Trade* best) noexcept:
    # Tries the nearest meetings around the hop, and some further ones.
    cdef int start = trace.meeting_before(a, b, hop), end, cut, change, _earlier, _later
    for _earlier in range(2):
        if start < 0:
            return
        end = trace.meeting_after(a, b, hop) if horizon == trace.hops else trace.hops
        for _later in range(2):
            cut = min(end, horizon + 1)
            change = 4 * trace.swap(a, b, start, cut) + pick(rng, 4)
            trace.swap(a, b, start, cut)
            if change < best.change:
                best[0] = Trade(a, b, start, end, change)
            if end == trace.hops or best.change < 0:
                break
            end = trace.meeting_after(a, b, end) if pick(rng, 2) else trace.hops
        if best.change < 0:
            return
        start = trace.meeting_before(a, b, start - 1)
        while start >= 0 and pick(rng, 2) and trace.meeting_before(a, b, start - 1) >= 0:
            start = trace.meeting_before(a, b, start - 1)


cdef void mend(Trace trace, Rng* rng, int hop, int horizon) noexcept:
    cdef int inside[CARDS]
    cdef int outside[CARDS]
    cdef Constraint seen
    cdef Constraint* constraint = unmet_at(trace, hop)
    cdef Trade best = Trade(0, 0, 0, 0, NO_CHANGE)
    cdef int insiders = 0, outsiders = 0, card, a, b, pair, pairs, first, around
    cdef int* weight = &constraint.weight if constraint else &trace.weights[hop]
    if not constraint:
        seen = Constraint(hop, MOVING, trace.script.hops[hop].face, 1, 1, 0, 0, 0, 0, 0)
        constraint = &seen
    cdef bint wants_more = constraint.count < constraint.least
    cdef bint by_order = constraint.place >= OVERTAKING
    for card in range(trace.cards):
        if by_order:
            inside[insiders], outside[outsiders] = card, card
            insiders += card == trace.movers[hop] or trace.blocks_hop(constraint.place, hop, card)
            outsiders += 1
        elif trace.holds(constraint.place, hop, card):
            inside[insiders] = card
            insiders += trace.script.is_in(constraint.family, card) != wants_more
        else:
            outside[outsiders] = card
            outsiders += trace.script.is_in(constraint.family, card) == wants_more
    pairs = insiders * outsiders
    first = pick(rng, pairs)
    for pair in range(min(pairs, 3 * PAIRS)):
        if pair >= PAIRS and best.change < NO_CHANGE or best.change < 0:
            break
        card = (first + pair) % pairs if pairs <= PAIRS else pick(rng, pairs)
        a, b = inside[card % insiders], outside[card // insiders]
        if by_order and not pair:
            b = inside[0] if a != inside[0] else inside[1]
        if a != b:
            around = trace.arrival(a, hop) if by_order else hop
            weigh(trace, rng, a, b, around, horizon, &best)
    if best.change < 4:
        trace.swap(best.a, best.b, best.start, best.end)
    if best.change < 0:
        return
    weight[0] = min(weight[0] + 1, 1 << 16)
    if best.change < 4 or not pairs:
        return
    if best.change < NO_CHANGE and not pick(rng, 4):
        trace.swap(best.a, best.b, best.start, best.end)
    else:
        card = inside[pick(rng, insiders)] if pick(rng, 2) else outside[pick(rng, outsiders)]
        perturb(trace, rng, card, hop, 4)


cdef bint perturb(Trace trace, Rng* rng, int card, int hop, int tries) noexcept:
    cdef int other, start, end, _try
    for _try in range(tries):
        other = pick(rng, trace.cards)
        start = -1 if other == card else trace.meeting_before(card, other, hop)
        while start >= 0 and pick(rng, 2) and trace.meeting_before(card, other, start - 1) >= 0:
            start = trace.meeting_before(card, other, start - 1)
        if start < 0:
            continue
        end = trace.meeting_after(card, other, hop if pick(rng, 2) else start)
        if trace.swap(card, other, start, end) <= 0:
            return True
        trace.swap(card, other, start, end)
    return False


cdef int construct(Trace trace, Rng* rng, int start, int end) except -1:
    cdef int hop, _try
    for hop in range(start, min(end, trace.hops)):
        for _try in range(4):
            if not is_unmet(trace, hop):
                break
            mend(trace, rng, hop, hop)
    return 0


cdef int repair(Trace trace, Rng* rng, int steps) except -1:
    cdef int step, hop
    for step in range(steps):
        hop = 0
        while hop <= trace.hops and not is_unmet(trace, hop):
            hop += 1
        if hop > trace.hops:
            return step
        mend(trace, rng, hop, trace.hops)
    return steps
