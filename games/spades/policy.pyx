"""What the policy sees in Spades. Changing a feature here means training the weights again.

A table of three is described as the table of four that is most like it.
"""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport above, below, count, has, lowest
from facedown.engine.game cimport State
from facedown.engine.tricks.play cimport (
    NO_CALL, PLAYING, TRUMP_CLASS, Play, class_of, followers, place_of_four, seat_after,
)
from facedown.games.spades.rules cimport (
    BIDDING, BLIND, BLIND_NIL, EXCHANGING, LOOK, NIL, Line, Spades,
)
from facedown.search.network cimport Lister, capped, clamped, note, skip
from facedown.search.tricks.policy cimport (
    FIRST_OPTION_ROW, HEAD_ROWS, Counts, Features, Policy, count_cards, count_out, note_card,
    note_hand,
)

# The heads: the bid, then leading and following for each aim. Where cards are exchanged there are
# two more, for the passes of a nil's partner and of a nil.
cdef enum:
    BID = 0
    FIRST_PLAY = 1
    HEADS = 11
    FIRST_PASS = 11
    EXCHANGE_HEADS = 13

cdef enum:
    MOVERS_NIL, PARTNERS_NIL, THEIR_NIL, CONTRACT, NO_CONTRACT

# In training a bag costs this part of its share of the penalty, as it does in the middle of a
# match. The search knows the score.
cdef double BAG_WEIGHT = 0.6
cdef float STAKE = 150
# A blind nil turns on the score alone, which no network sees. The search decides, from a prior:
# by self-play it seldom pays, unless cards are exchanged, and then it nearly always does.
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


cdef inline void note_table(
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


cdef inline void note_effect(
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


@cython.final
cdef class SpadesPolicy(Policy):
    heads = HEADS

    def __cinit__(self, Spades game not None, network):
        if game.nil_pass and network.rows < EXCHANGE_HEADS * HEAD_ROWS:
            raise ValueError("the weights cannot exchange cards")

    @staticmethod
    def exchange_rows():
        """The rows, and the output rows, of a network that can exchange cards too."""
        return EXCHANGE_HEADS * HEAD_ROWS, [head * HEAD_ROWS for head in range(EXCHANGE_HEADS)]

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        if play.phase == BLIND:
            Policy.describe(self, play, legal, features)
            return
        cdef int nil = nil_step(play), nil_pass = (<Spades>self.game).nil_pass, aim, head, move
        cdef int ours = lacking(<Spades>self.game, play, (<Spades>self.game).side_of(play.seat))
        cdef int theirs = rivals_lack(<Spades>self.game, play)
        cdef bint bidding = play.phase == BIDDING
        cdef bint partners = partner_is_winning(<Spades>self.game, play)
        cdef Counts counts
        count_cards(&counts, play, 256)
        # A card that it has begun to pass is neither held nor out.
        counts.hand &= ~play.trick
        if nil < 0:
            aim = CONTRACT if 0 < ours <= play.tricks_left else NO_CONTRACT
        elif nil == 2 and (<Spades>self.game).partners:
            aim = PARTNERS_NIL
        else:
            aim = THEIR_NIL if nil else MOVERS_NIL
        if play.phase == EXCHANGING:
            head = FIRST_PASS + (aim == MOVERS_NIL)
        else:
            head = BID if bidding else FIRST_PLAY + 2 * aim + (play.in_trick != 0)
        features.head = HEAD_ROWS * head
        cdef Lister lister = Lister(&features.shared[0], features.head + 1)
        note_hand(&lister, play, &counts)
        note_table(&lister, play, &counts, ours, theirs, partners)
        if nil_pass and play.phase != PLAYING:
            note(&lister, 4 * (nil_pass - 1) + 2 * (play.parcels & 1) + count(play.trick), 8)
        features.shared_count = lister.next - features.shared

        lister.next = features.rows
        features.rows_each = 3 if bidding else 7
        # For a bid: the seat's turn, with the dealer's as 3, and the bids so far, of 13 tricks.
        cdef int order = seat_after(play, play.seat, play.seats - 1 - play.dealer)
        cdef int claimed = ours + theirs + 13 - self.game.tricks
        order += order > 0 and play.seats == 3
        while legal:
            move = lowest(legal)
            legal &= legal - 1
            lister.block = features.head + FIRST_OPTION_ROW
            if bidding:
                note(&lister, move, 14)
                note(&lister, 8 * move + capped(count(counts.hand & play.trumps), 8), 112)
                note(&lister, 18 * order + (clamped(move + claimed, 18) if move else 0), 72)
            else:
                note_card(&lister, play, &counts, move)
                note_effect(&lister, play, &counts, move, nil, partners)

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
        for side in range(sides):
            line = (<Spades>self.game).line(play, side)
            weight = sides - 1 if side == (<Spades>self.game).side_of(seat) else -1
            lead += weight * (line.contract_points + line.nil_points + (1 - bag_cost) * line.bags)
        return lead / (sides - 1)

    cdef float stake(self, const Play* play) noexcept nogil:
        return STAKE
