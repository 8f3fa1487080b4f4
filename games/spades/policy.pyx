"""What the policy sees in Spades. Changing a feature here means training the weights again."""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport above, below, count, has, lowest
from facedown.engine.tricks.play cimport NO_CALL, TRUMP_CLASS, Play, class_of, followers
from facedown.games.spades.rules cimport BIDDING, NIL, SEATS, SIDES, Line, Spades, contract
from facedown.search.network cimport Lister, capped, clamped, note
from facedown.search.tricks.policy cimport (
    FIRST_OPTION_ROW, HEAD_ROWS, Counts, Features, Policy, count_cards, count_out, note_card,
    note_hand,
)

# The heads: the bid, then leading and following for each aim.
cdef enum:
    BID = 0
    FIRST_PLAY = 1
    HEADS = 11

cdef enum:
    MOVERS_NIL, PARTNERS_NIL, THEIR_NIL, CONTRACT, NO_CONTRACT

# In training a bag costs about what it does in the middle of a match. The search knows the score.
cdef float BAG_COST = 6
cdef float STAKE = 150


cdef inline bint is_clean_nil(const Play* play, int seat) noexcept nogil:
    return play.calls[seat] == NIL and not play.taken[seat]


cdef inline int nil_step(const Play* play) noexcept nogil:
    # How many seats on is the nil that matters most: its own, its partner's, another, or -1.
    cdef int rank, step
    for rank in range(SEATS):
        step = 2 * (rank & 1) + (rank >> 1)
        if is_clean_nil(play, (play.seat + step) % SEATS):
            return step
    return -1


cdef inline int progress(const Play* play, int seat) noexcept nogil:
    # Below 10: no bid yet, a clean or a failed nil, or the tricks that its own bid still lacks.
    if play.calls[seat] == NO_CALL or play.calls[seat] == NIL:
        return (play.calls[seat] == NIL) + (play.taken[seat] != 0)
    return 3 + clamped(play.calls[seat] - play.taken[seat] + 1, 7)


cdef inline void note_table(
    Lister* lister, const Play* play, const Counts* counts, int ours, int theirs
) noexcept nogil:
    cdef int step, seat, winning = 0
    if play.in_trick:
        winning = 1 + ((play.winner ^ play.seat) == 2)
    for step in range(1, SEATS):
        seat = (play.seat + step) % SEATS
        note(
            lister,
            4 * progress(play, seat) + 2 * has(play.voids[seat], TRUMP_CLASS)
            + (winning != 0 and seat == play.winner),
            40,
        )
    note(lister, progress(play, play.seat), 10)
    note(lister, 14 * clamped(ours, 10) + play.tricks_left, 140)
    note(lister, 14 * clamped(theirs, 10) + play.tricks_left, 140)
    cdef int spare = play.tricks_left - max(ours, 0) - max(theirs, 0)
    note(lister, 12 * clamped(spare + 2, 10) + 4 * winning + play.in_trick, 120)
    cdef uint64_t led = play.led if play.in_trick else 0
    note(lister, 2 * count_out(counts, led, 12) + ((led & play.trumps) != 0), 24)
    note(lister, 12 * count_out(counts, led & play.beats, 3) + 4 * winning + play.in_trick, 36)


cdef inline void note_effect(
    Lister* lister, const Play* play, const Counts* counts, int card, int nil
) noexcept nogil:
    cdef uint64_t suit = followers(play, card)
    cdef int wins = has(play.beats, card), nil_seat = (play.seat + nil + SEATS) % SEATS, where = 0
    cdef int led_class = play.led_class if play.in_trick else class_of(play, card)
    cdef bint partners = play.in_trick and (play.winner ^ play.seat) == 2
    # The nil is still to play, with or without the suit; or has played, and is or is not winning.
    if nil > 0 and nil <= counts.after:
        where = 1 + has(play.voids[nil_seat], led_class)
    elif nil > 0:
        where = 3 + (nil_seat == play.winner)
    cdef int effect = 4 * wins + 2 * has(play.trumps, card) + partners
    cdef int rank = 4 * count_out(counts, suit & above(card), 4)
    note(lister, (4 * effect + play.in_trick) * 5 + where, 160)
    note(lister, 12 * capped(count(counts.hand & suit), 5) + count_out(counts, suit, 12), 60)
    note(lister, (2 * where + wins) * 16 + rank + count_out(counts, suit & below(card), 4), 160)


@cython.final
cdef class SpadesPolicy(Policy):
    heads = HEADS

    def __cinit__(self, Spades game not None, network):
        pass

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        cdef int side = play.seat % SIDES, nil = nil_step(play), aim, move
        cdef int ours = contract(play, side) - (<Spades>self.game).counted(play, side)
        cdef int theirs = contract(play, 1 - side) - (<Spades>self.game).counted(play, 1 - side)
        cdef bint bidding = play.phase == BIDDING
        cdef Counts counts
        count_cards(&counts, play, 256)
        if nil < 0:
            aim = CONTRACT if 0 < ours <= play.tricks_left else NO_CONTRACT
        else:
            aim = MOVERS_NIL if nil == 0 else PARTNERS_NIL if nil == 2 else THEIR_NIL
        features.head = HEAD_ROWS * (
            BID if bidding else FIRST_PLAY + 2 * aim + (play.in_trick != 0)
        )
        cdef Lister lister = Lister(&features.shared[0], features.head + 1)
        note_hand(&lister, play, &counts)
        note_table(&lister, play, &counts, ours, theirs)
        features.shared_count = lister.next - features.shared

        lister.next = features.rows
        features.rows_each = 3 if bidding else 7
        while legal:
            move = lowest(legal)
            legal &= legal - 1
            lister.block = features.head + FIRST_OPTION_ROW
            if bidding:
                note(&lister, move, 14)
                note(&lister, 8 * move + capped(count(counts.hand & play.trumps), 8), 112)
                aim = (play.seat - play.dealer + SEATS - 1) % SEATS
                note(&lister, 18 * aim + (capped(move + ours + theirs, 18) if move else 0), 72)
            else:
                note_card(&lister, play, &counts, move)
                note_effect(&lister, play, &counts, move, nil)

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        cdef Line ours = (<Spades>self.game).line(play, seat % SIDES)
        cdef Line theirs = (<Spades>self.game).line(play, 1 - seat % SIDES)
        return (
            ours.contract_points + ours.nil_points - theirs.contract_points - theirs.nil_points
            + (1 - BAG_COST) * (ours.bags - theirs.bags)
        )

    cdef float stake(self, const Play* play) noexcept nogil:
        return STAKE
