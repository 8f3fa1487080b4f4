"""What the policy sees in Spades. Changing a feature here means training the weights again.

A table of three is described as the table of four that is most like it.
"""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport above, below, has, lowest, only, plain_count as count
from facedown.engine.game cimport Outcome, State
from facedown.engine.tricks.play cimport (
    NO_CALL, PLAYING, TRUMP_CLASS, Play, class_cards, class_of, followers, place_of_four,
    seat_after,
)
from facedown.games.spades.outlook cimport ENDING, Outlook, outlook_of
from facedown.games.spades.rules cimport (
    BIDDING, BLIND, BLIND_NIL, EXCHANGING, LOOK, NIL, SPADES, TRICK_POINTS, Line, Spades,
)
from facedown.search.lister cimport (
    Inlined, Lister, Tuned, add, capped, clamped, note, put, runs_tuned, skip, turn_to,
)
from facedown.search.tricks.counting cimport Counts, count_cards, count_out, note_card, note_hand
from facedown.search.tricks.decision cimport (
    Decision, Features, close_option, close_shared, open_head, start_decision,
)
from facedown.search.tricks.policy cimport FIRST_OPTION_ROW, HEAD_ROWS, Policy
from facedown.search.tricks.reading cimport (
    LOWS, READINGS, lows, magnitude, played_above, reading, tops,
)

from facedown.games.spades import tuning
from facedown.search.tricks.tuning import QUIET

# The heads: the bid, then leading and following for each aim. Where cards are exchanged there are
# two more, for the passes of a nil's partner and of a nil.
cdef enum:
    BID = 0
    FIRST_PLAY = 1
    HEADS = 11
    FIRST_PASS = 11
    EXCHANGE_HEADS = 13

# After all the heads come their contexts, as large again: the score, suits and the order of play.
cdef enum:
    CONTEXT = EXCHANGE_HEADS * HEAD_ROWS
    FIRST_OPTION_CONTEXT = 896

cdef enum:
    MOVERS_NIL, PARTNERS_NIL, THEIR_NIL, CONTRACT, NO_CONTRACT

# Among the points that training counts beside the match, a bag costs this part of its share of the
# penalty, as it does in the middle of a match.
cdef double BAG_WEIGHT = 0.6
# A blind nil turns on the score alone. The search decides it, from a prior: by self-play it seldom
# pays, unless cards are exchanged, and then it nearly always does.
cdef float BLIND_NIL_LOGIT = -3.5, BLIND_NIL_LOGIT_WITH_PASS = 2


cdef inline bint is_clean_nil(const Play* play, int seat) noexcept nogil:
    return play.calls[seat] == NIL and not play.taken[seat]


cdef inline int nil_step(const Play* play) noexcept nogil:
    # How many seats on is the nil that matters most: its own, the one opposite, another, or -1.
    cdef int rank, step
    for rank in range(play.seats):
        step = 2 * (rank & 1) + (rank >> 1)
        if is_clean_nil(play, seat_after(play, play.seat, step)):
            return step
    return -1


cdef inline bint partner_is_winning(Spades game, const Play* play) noexcept nogil:
    return game.partners and play.in_trick and (play.winner ^ play.seat) == 2


cdef inline int lacking(Spades game, const Play* play, int side) noexcept nogil:
    return game.contract(play, side) - game.counted(play, side)


cdef inline int rivals_lack(Spades game, const Play* play) noexcept nogil:
    cdef int tricks = 0, step
    if game.partners:
        return lacking(game, play, 1 - game.side_of(play.seat))
    for step in range(1, play.seats):
        tricks += max(lacking(game, play, seat_after(play, play.seat, step)), 0)
    return tricks


cdef inline int progress(const Play* play, int seat) noexcept nogil:
    # Below 10: no bid yet, a clean or a failed nil, or the tricks that its own bid still lacks.
    if play.calls[seat] == NO_CALL or play.calls[seat] == NIL:
        return (play.calls[seat] == NIL) + (play.taken[seat] != 0)
    return 3 + clamped(play.calls[seat] - play.taken[seat] + 1, 7)


cdef inline Inlined note_table(
    Lister* lister, const Play* play, const Counts* counts, int ours, int theirs, bint partners
) noexcept nogil:
    cdef int step, seat, winning = (play.in_trick != 0) + partners
    cdef int place = place_of_four(play), tricks = capped(play.tricks_left, 14)
    for step in range(1, play.seats):
        seat = seat_after(play, play.seat, step)
        # Of three, nobody sits opposite.
        skip(lister, 40 * (step == 2 and play.seats == 3))
        note(
            lister,
            4 * progress(play, seat) + 2 * has(play.voids[seat], TRUMP_CLASS)
            + (winning != 0 and seat == play.winner),
            40,
        )
    note(lister, progress(play, play.seat), 10)
    note(lister, 14 * clamped(ours, 10) + tricks, 140)
    note(lister, 14 * clamped(theirs, 10) + tricks, 140)
    cdef int spare = play.tricks_left - max(ours, 0) - max(theirs, 0)
    note(lister, 12 * clamped(spare + 2, 10) + 4 * winning + place, 120)
    cdef uint64_t led = play.led if play.in_trick else 0
    note(lister, 2 * count_out(counts, led, 12) + ((led & play.trumps) != 0), 24)
    note(lister, 12 * count_out(counts, led & play.beats, 3) + 4 * winning + place, 36)


cdef inline Inlined note_effect(
    Lister* lister, const Play* play, const Counts* counts, int card, int nil, bint partners
) noexcept nogil:
    cdef uint64_t suit = followers(play, card)
    cdef int wins = has(play.beats, card), where = 0
    cdef int nil_seat = seat_after(play, play.seat, max(nil, 0))
    cdef int led_class = play.led_class if play.in_trick else class_of(play, card)
    # The nil is still to play, with or without the suit; or has played, and is or is not winning.
    if nil > 0 and nil <= counts.after:
        where = 1 + has(play.voids[nil_seat], led_class)
    elif nil > 0:
        where = 3 + (nil_seat == play.winner)
    cdef int effect = 4 * wins + 2 * has(play.trumps, card) + partners
    cdef int rank = 4 * count_out(counts, suit & above(card), 4)
    note(lister, (4 * effect + place_of_four(play)) * 5 + where, 160)
    note(lister, 12 * capped(count(counts.hand & suit), 5) + count_out(counts, suit, 12), 60)
    note(lister, (2 * where + wins) * 16 + rank + count_out(counts, suit & below(card), 4), 160)


cdef inline int holding(uint64_t held, uint64_t out, bint trumps, bint for_nil) noexcept nogil:
    # Below 2 * LOWS.
    return LOWS * trumps + (lows(held, out) if for_nil else tops(held, out))


cdef inline Inlined note_suits(
    Lister* lister, const Play* play, const Counts* counts, bint for_nil
) noexcept nogil:
    cdef uint64_t suit
    cdef int index
    for index in range(4):
        suit = class_cards(play, TRUMP_CLASS if index == SPADES else index)
        put(lister, holding(counts.hand & suit, counts.out & suit, index == SPADES, for_nil))
    skip(lister, 2 * LOWS)


cdef inline Inlined note_outlook(
    Lister* lister, Spades game, const Outlook* outlook
) noexcept nogil:
    cdef int lead = outlook.ours.total - outlook.theirs.total, stage = outlook.stage
    # Whether the lead would change hands if the leader's contract failed, or its nil.
    cdef int contract = outlook.ours.at_risk if lead > 0 else outlook.theirs.at_risk
    cdef int nil = outlook.ours.nil_at_risk if lead > 0 else outlook.theirs.nil_at_risk
    cdef int turns = 4 * (lead > 0) + 2 * (contract > abs(lead)) + (nil > abs(lead))
    cdef int reach = 2 * (outlook.ours.total >= game.target) + (outlook.theirs.total >= game.target)
    add(lister, 4 * outlook.ours.room + stage, 40)
    add(lister, 4 * outlook.theirs.room + stage, 40)
    add(lister, 4 * magnitude(lead, 9) + stage, 76)
    add(lister, 16 * turns + 4 * reach + stage, 128)


cdef inline Inlined note_bid_context(
    Lister* lister, Spades game, const Play* play, const Outlook* outlook, int order, int bid
) noexcept nogil:
    cdef int total = outlook.ours.total + (TRICK_POINTS * bid if bid else game.nil_value)
    cdef int lead = total - outlook.theirs.total
    cdef int ends = (outlook.stage >= ENDING) | (total >= game.target)
    add(lister, 9 * capped(bid, 8) + capped(play.calls[play.seat ^ 2] + 1, 9) * game.partners, 72)
    add(lister, ((2 * magnitude(lead, 9) + ends) * 2 + (bid == NIL)) * 4 + order, 304)


cdef inline Inlined note_card_context(
    Lister* lister, const Play* play, const Counts* counts, int card, bint for_nil
) noexcept nogil:
    cdef uint64_t suit = followers(play, card), held = counts.hand & suit, out = counts.out & suit
    cdef int card_class = class_of(play, card), trump = has(play.trumps, card)
    cdef int higher = capped(count(out >> card), 3), voids = 0, step, seat, seen
    add(lister, holding(held & ~only(card), out, trump, for_nil), 2 * LOWS)
    for step in range(1, 4):
        seat = seat_after(play, play.seat, min(step, play.seats - 1))
        if play.in_trick:
            voids = 2 * voids + has(play.voids[seat], card_class)
        else:
            seen = 2 * reading(play, seat, card_class, out)
            seen += played_above(play, seat, card_class, card)
            add(lister, 2 * seen + (higher == 0), 4 * READINGS)
    if play.in_trick:
        seen = 2 * has(play.led, card) + trump
        add(lister, ((4 * voids + capped(count(held), 4)) * 3 + higher) * 4 + seen, 384)


cdef inline Inlined describe(
    SpadesPolicy policy, Spades game, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    cdef Decision decision
    cdef Lister* lister = &decision.lister
    start_decision(&decision, features, policy.network)
    cdef int nil = nil_step(play), aim, head, move, step, seat
    cdef int ours = lacking(game, play, game.side_of(play.seat)), theirs = rivals_lack(game, play)
    cdef bint bidding = play.phase == BIDDING, partners = partner_is_winning(game, play)
    cdef Counts counts
    cdef Outlook outlook
    count_cards(&counts, play, 256)
    # A card that it has begun to pass is neither held nor out.
    counts.hand &= ~play.trick
    if nil < 0:
        aim = CONTRACT if 0 < ours <= play.tricks_left else NO_CONTRACT
    elif nil == 2 and game.partners:
        aim = PARTNERS_NIL
    else:
        aim = THEIR_NIL if nil else MOVERS_NIL
    if play.phase == EXCHANGING:
        head = FIRST_PASS + (aim == MOVERS_NIL)
    else:
        head = BID if bidding else FIRST_PLAY + 2 * aim + (play.in_trick != 0)
    head *= HEAD_ROWS
    open_head(&decision, head)
    note_hand(lister, play, &counts)
    note_table(lister, play, &counts, ours, theirs, partners)
    if game.nil_pass and play.phase != PLAYING:
        note(lister, 4 * (game.nil_pass - 1) + 2 * (play.parcels & 1) + count(play.trick), 8)
    if policy.has_context:
        outlook = outlook_of(game, play)
        turn_to(lister, CONTEXT + head)
        add(lister, 0, 1)
        note_outlook(lister, game, &outlook)
        note_suits(lister, play, &counts, aim == MOVERS_NIL)
        for step in range(1, 4 if play.in_trick else 0):
            seat = seat_after(play, play.seat, min(step, play.seats - 1))
            add(lister, reading(play, seat, play.led_class, counts.out & play.led), READINGS)
        if bidding:
            # A bid's options need few rows, which leaves room for how the suits would serve a nil.
            turn_to(lister, CONTEXT + head + HEAD_ROWS - 2 * LOWS)
            note_suits(lister, play, &counts, True)
    close_shared(&decision)

    # For a bid: the seat's turn, with the dealer's as 3, and the bids so far, of 13 tricks.
    cdef int order = seat_after(play, play.seat, play.seats - 1 - play.dealer)
    cdef int claimed = ours + theirs + 13 - game.tricks
    order += order > 0 and play.seats == 3
    while legal:
        move = lowest(legal)
        legal &= legal - 1
        turn_to(lister, head + FIRST_OPTION_ROW)
        if bidding:
            note(lister, move, 14)
            note(lister, 8 * move + capped(count(counts.hand & play.trumps), 8), 112)
            note(lister, 18 * order + (clamped(move + claimed, 18) if move else 0), 72)
        else:
            note_card(lister, play, &counts, move)
            note_effect(lister, play, &counts, move, nil, partners)
        if policy.has_context:
            turn_to(lister, CONTEXT + head + FIRST_OPTION_CONTEXT)
            if bidding:
                note_bid_context(lister, game, play, &outlook, order, move)
            else:
                note_card_context(lister, play, &counts, move, aim == MOVERS_NIL)
        close_option(&decision)


cdef Tuned describe_tuned(
    SpadesPolicy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    describe(policy, <Spades>policy.game, play, legal, features)


@cython.final
cdef class SpadesPolicy(Policy):
    heads = HEADS

    cdef bint has_context           # earlier weights have only the heads
    cdef float swing, points_share

    def __cinit__(self, Spades game not None, network):
        if game.nil_pass and not self.network.has_row(FIRST_PASS * HEAD_ROWS):
            raise ValueError("the weights cannot exchange cards")
        if game.nil_pass and network.rows < CONTEXT:
            raise ValueError("the weights are of another policy")
        # The first row of a head's context is added at every decision.
        self.has_context = network.rows >= 2 * CONTEXT and self.network.has_row(CONTEXT)
        self.swing, self.points_share = tuning.AIMS[game.partners]
        self.plain, self.counts_tricks, self.noise = game.deck, True, QUIET

    @classmethod
    def rows(cls):
        return 2 * CONTEXT

    @classmethod
    def output_rows(cls):
        return [head * HEAD_ROWS for head in range(EXCHANGE_HEADS)]

    @staticmethod
    def head_rows(bint exchanges):
        """Without their context."""
        return HEAD_ROWS * (EXCHANGE_HEADS if exchanges else HEADS)

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        if play.phase == BLIND:
            Policy.describe(self, play, legal, features)
        elif runs_tuned():
            describe_tuned(self, play, legal, features)
        else:
            describe(self, <Spades>self.game, play, legal, features)

    cdef void rate(self, const State* state, uint64_t legal, float* logits) noexcept nogil:
        if (<const Play*>state).phase == BLIND:
            logits[LOOK], logits[BLIND_NIL] = 0, BLIND_NIL_LOGIT
            if (<Spades>self.game).nil_pass:
                logits[BLIND_NIL] = BLIND_NIL_LOGIT_WITH_PASS
        else:
            Policy.rate(self, state, legal, logits)

    cdef bint has_kept_bid(self, const Play* play, int seat) noexcept nogil:
        # Any other bid is the side's to keep.
        return play.calls[seat] != NIL or not play.taken[seat]

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        cdef int sides = self.game.sides, limit = (<Spades>self.game).bag_limit, side, weight
        cdef float bag_cost = BAG_WEIGHT * (<Spades>self.game).bag_penalty / limit if limit else 0
        cdef float lead = 0
        cdef Line line
        cdef Outcome outcome
        for side in range(sides):
            line = (<Spades>self.game).line(play, side)
            weight = sides - 1 if side == (<Spades>self.game).side_of(seat) else -1
            lead += weight * (line.contract_points + line.nil_points + (1 - bag_cost) * line.bags)
        (<Spades>self.game)._judge(play, &outcome)
        side = (<Spades>self.game).side_of(seat)
        return (
            self.points_share * lead / ((sides - 1) * self.swing)
            + (1 - self.points_share) * outcome.reward[seat] / (<Spades>self.game).stakes[side]
        )
