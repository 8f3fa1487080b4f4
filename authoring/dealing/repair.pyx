# cython: boundscheck=True, wraparound=True
"""Makes a trace meet its demands: a local search, in which an unmet demand gains weight."""

from facedown.authoring.dealing.script cimport NO_CARD, UNSEEN, pick
from facedown.authoring.dealing.trace cimport HOPPING, OVERTAKING, PRECEDING, Demand, shortfall

from facedown.authoring.rules.limits import MAX_CARDS

cdef enum:
    CARDS = 2000
    PAIRS = 10
    NO_CHANGE = 1 << 30

assert CARDS == MAX_CARDS

cdef struct Trade:
    int a, b, start, end, change


cdef inline Demand* unmet_at(Trace trace, int hop) noexcept:
    cdef int index = trace.first_demand[hop]
    cdef Demand* found = NULL
    while index >= 0:
        if shortfall(&trace.demands[index]):
            found = &trace.demands[index]
        index = trace.demands[index].next
    return found


cdef inline bint is_unmet(Trace trace, int hop) noexcept:
    return unmet_at(trace, hop) or hop < trace.hops and trace.misleads(hop)


cdef int first_unmet(Trace trace, int start) noexcept:
    while start <= trace.hops and not is_unmet(trace, start):
        start += 1
    return start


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


cdef bint route(Trace trace, Rng* rng, int card, int place, int hop) noexcept:
    # Brings a card to a place by way of other cards' paths, where it meets none that is there.
    cdef int since[CARDS]
    cdef int partner[CARDS]
    cdef int other, mover, step, rider, offset = pick(rng, trace.cards), index
    for other in range(trace.cards):
        since[other] = hop if trace.holds(place, hop, other) else -1
    for step in range(hop - 1, -1, -1):
        mover = trace.movers[step]
        if mover == NO_CARD:
            continue
        if trace.script.hops[step].face != UNSEEN and not trace.misleads(step):
            if mover == card:
                return False
            since[mover] = -1
        elif trace.free[step] and pick(rng, 8):
            for index in range(trace.cards):
                other = (index + offset) % trace.cards
                if (since[other] < 0) != (since[mover] < 0) and trace.meet(other, mover, step):
                    rider = other if since[other] < 0 else mover
                    since[rider], partner[rider] = step, other ^ mover ^ rider
        if since[card] >= 0:
            break
    rider, step = card, -1
    while step <= since[rider] < hop and since[rider] >= 0:
        step, rider = since[rider], partner[rider]
        if rider == card or not trace.meet(card, rider, step):
            break
        trace.swap(card, rider, step, trace.meeting_after(card, rider, hop))
    return step >= 0


cdef void mend(Trace trace, Rng* rng, int hop, int horizon) noexcept:
    cdef int inside[CARDS]
    cdef int outside[CARDS]
    cdef Demand seen
    cdef Demand* demand = unmet_at(trace, hop)
    cdef Trade best = Trade(0, 0, 0, 0, NO_CHANGE)
    cdef int insiders = 0, outsiders = 0, card, a, b, pair, pairs, first, around
    cdef int* weight = &demand.weight if demand else &trace.weights[hop]
    if not demand:
        seen = Demand(hop, HOPPING, trace.script.hops[hop].face, 1, 1, 0, 0, 0, 0, 0)
        demand = &seen
    cdef bint wants_more = demand.count < demand.least
    cdef bint by_order = demand.place in (OVERTAKING, PRECEDING)
    for card in range(trace.cards):
        if demand.place >= OVERTAKING:
            inside[insiders], outside[outsiders] = card, card
            insiders += card == trace.movers[hop] or trace.blocks_hop(demand.place, hop, card)
            outsiders += 1
        elif trace.holds(demand.place, hop, card):
            inside[insiders] = card
            insiders += trace.script.is_in(demand.family, card) != wants_more
        else:
            outside[outsiders] = card
            outsiders += trace.script.is_in(demand.family, card) == wants_more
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
    if wants_more and pick(rng, 2):
        route(trace, rng, outside[pick(rng, outsiders)], demand.place, hop)
    elif best.change < NO_CHANGE and not pick(rng, 4):
        trace.swap(best.a, best.b, best.start, best.end)
    else:
        card = inside[pick(rng, insiders)] if pick(rng, 2) else outside[pick(rng, outsiders)]
        stir(trace, rng, card, hop, 4)


cdef bint stir(Trace trace, Rng* rng, int card, int hop, int tries) noexcept:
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


cdef int sweep(Trace trace, Rng* rng) except -1:
    cdef int hop, _try
    for hop in range(trace.hops):
        for _try in range(4):
            if not is_unmet(trace, hop):
                break
            mend(trace, rng, hop, hop)
    return 0


cdef int settle(Trace trace, Rng* rng, int steps) except -1:
    cdef int step, hop
    for step in range(steps):
        hop = first_unmet(trace, 0)
        if hop > trace.hops:
            return step
        mend(trace, rng, hop, trace.hops)
    return steps
