"""What the policy sees in Hasp. Changing a feature here means training the weights again."""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport above, below, has, if_any, lowest, only, plain_count as count
from facedown.games.hasp.rules cimport ALL, NAMING, PREDICTING, V7, VILLAGE, Hasp
from facedown.engine.tricks.play cimport (
    NO_CALL, PLAYING, SUIT_WIDTH, TRUMP_CLASS, Play, followers, next_seat, ruled_out,
)
from facedown.search.lister cimport (
    Inlined, Lister, Tuned, capped, clamped, note, put, repeat, runs_tuned, skip, turn_to,
)
from facedown.search.tricks.counting cimport Counts, count_cards, count_out, note_card, note_hand
from facedown.search.tricks.decision cimport (
    Decision, Features, close_option, close_shared, open_head, start_decision,
)
from facedown.search.tricks.policy cimport FIRST_OPTION_ROW, HEAD_ROWS, Policy

cdef enum:
    # Points are rescaled to this total, so that one network serves any card values.
    USUAL_TOTAL = 50

# Card points teach more quickly than wins alone, but are not what the round is played for.
cdef float POINTS_MERIT = 0.2


cdef inline int suit_pattern(uint64_t hand, int suit) noexcept nogil:
    return (hand >> suit * SUIT_WIDTH) & 63


cdef inline int seats_after(const Play* play, int seat) noexcept nogil:
    return play.seat - seat + play.seats * (play.seat < seat)


cdef inline uint64_t unheld(const Play* play, int seat) noexcept nogil:
    # The cards that the mover cannot see, and that the seat has shown it lacks.
    return ruled_out(play, seat) & ~(play.gone | play.hands[play.seat])


cdef inline Inlined describe_naming(Decision* decision, const Play* play) noexcept nogil:
    cdef Lister* lister = &decision.lister
    cdef uint64_t hand = play.hands[play.seat]
    cdef int head = HEAD_ROWS * (THREE_CARDS if count(hand) <= 3 else SEVEN_CARDS), suit
    open_head(decision, head)
    for suit in range(VILLAGE):
        put(lister, suit_pattern(hand, suit))
    skip(lister, 64)
    note(lister, hand >> V7, 16)
    close_shared(decision)
    turn_to(lister, head + FIRST_OPTION_ROW)
    for suit in range(VILLAGE + 1):
        put(lister, 64 if suit == VILLAGE else suit_pattern(hand, suit))
        close_option(decision)


cdef inline int head_for(HaspPolicy policy, const Play* play, int side) noexcept nogil:
    if play.phase == PREDICTING:
        return PREDICTION
    if play.caller == NO_CALL:
        return FOLLOWING if play.in_trick else LEADING
    cdef bint theirs = policy.hasp.side[play.caller] != side
    return (OUR_ALL if play.calls[play.caller] == ALL else OUR_NONE) + theirs


cdef inline Inlined note_values(
    Lister* lister, HaspPolicy policy, const Play* play, const Counts* counts
) noexcept nogil:
    cdef uint64_t cards = counts.hand, suit
    cdef int card, kind
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        suit = followers(play, card)
        kind = <int>if_any(has(play.trumps, card), 2, counts.hand & suit != only(card))
        kind = 4 * kind + capped(count((counts.out & suit) >> card), 4)
        repeat(lister, 9 * kind + policy.grade[card], 108)
    skip(lister, 108)


cdef inline Inlined note_rivals(
    Lister* lister, HaspPolicy policy, const Play* play
) noexcept nogil:
    # Of three, it matters which of the others is ahead, and what each can still follow.
    cdef int seat = play.seat, ours = play.points[seat], _step, voids
    note(lister, policy.rescaled(ours) >> 1, 14)
    for _step in range(1, play.seats):
        seat = next_seat(play, seat)
        note(lister, clamped((policy.rescaled(play.points[seat] - ours) >> 1) + 12, 25), 25)
        voids = 2 * count(play.voids[seat] & below(TRUMP_CLASS))
        voids += has(play.voids[seat], TRUMP_CLASS)
        note(lister, 5 * voids + capped(count(unheld(play, seat)) // 3, 5), 50)


cdef inline Inlined note_taker(
    Lister* lister, HaspPolicy policy, const Play* play, bint wins, int points, int at_stake
) noexcept nogil:
    # Where the trick would leave the seat that holds it after this card, in eighths of the
    # points that remain, and whether that seat is the one to beat.
    cdef int taker = play.seat if wins else play.winner
    cdef int lead = policy.lead(play, taker) + points
    cdef int eighths = 8 * (lead + at_stake - points + 1) // (at_stake - points + 1) if (
        lead + at_stake >= points
    ) else 0
    cdef int third = 3 - taker - play.seat
    cdef int who = 0 if wins else 1 + (play.points[taker] >= play.points[third])
    note(lister, (3 * capped(eighths, 17) + who) * 3 + play.in_trick, 153)


cdef inline Inlined describe(
    HaspPolicy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    cdef Decision decision
    cdef Lister* lister = &decision.lister
    start_decision(&decision, features, policy.network)
    if play.phase == NAMING:
        describe_naming(&decision, play)
        return
    cdef Counts counts
    count_cards(&counts, play, 256)
    cdef int side = policy.hasp.side[play.seat], seat = play.seat, _step, card, call
    cdef int in_trick = policy.hasp.points_in(play.trick), lead = policy.lead(play, side)
    cdef int at_stake = policy.hasp.points_in(~play.gone) + in_trick
    cdef int behind = seats_after(play, play.winner) if play.in_trick else 0
    cdef int ours = play.in_trick != 0 and policy.hasp.side[play.winner] == side
    cdef uint64_t partners = 0, rivals = 0, shown
    cdef int head = HEAD_ROWS * head_for(policy, play, side)
    open_head(&decision, head)
    note_hand(lister, play, &counts)
    for _step in range(1, play.seats):
        seat = next_seat(play, seat)
        shown = policy.hasp.shown(play, seat) & counts.out
        partners |= shown if policy.hasp.side[seat] == side else 0
        rivals |= shown
        call = 4 * (play.calls[seat] + 1) + 2 * (shown != 0)
        note(lister, call + has(play.voids[seat], TRUMP_CLASS), 24)
    turn_to(lister, head + 512)
    rivals ^= partners
    note(lister, 6 * (play.calls[play.seat] + 1) + play.pot, 36)
    note(lister, 2 * seats_after(play, play.dealer) + (count(play.trumps) > 4), 8)
    note(lister, clamped(policy.rescaled(at_stake - lead) >> 1, 32), 32)
    note(lister, clamped(policy.rescaled(at_stake + lead) >> 1, 32), 32)
    note(lister, 4 * capped(policy.rescaled(in_trick), 14) + behind, 56)
    note(lister, policy.rescaled(policy.hasp.points_in(counts.hand & ~play.trumps)), 20)
    note(lister, 8 * behind + 4 * ((play.led & play.trumps) != 0) + count_out(
        &counts, play.led & ~play.trumps, 4), 32)
    note_values(lister, policy, play, &counts)
    cdef bint alone = play.seats < 4
    if alone:
        note_rivals(lister, policy, play)
    close_shared(&decision)

    cdef uint64_t suit
    cdef int wins, trump, points, settles
    while legal:
        card = lowest(legal)
        legal &= legal - 1
        turn_to(lister, head + FIRST_OPTION_ROW)
        if play.phase == PREDICTING:
            note(lister, card, 5)
            close_option(&decision)
            continue
        note_card(lister, play, &counts, card)
        suit = followers(play, card)
        wins, trump = has(play.beats, card), has(play.trumps, card)
        note(lister, 8 * policy.grade[card] + 4 * trump + 2 * wins + ours, 72)
        # Whether this trick would settle the round, for us or against us.
        points = 2 * (in_trick + policy.hasp.values[card])
        settles = 2 * (lead + points > at_stake) + (points - lead > at_stake)
        note(lister, 4 * (4 * settles + 2 * wins + ours) + capped(counts.after, 4), 64)
        points = capped(policy.rescaled(policy.hasp.points_in(suit & counts.out)) >> 1, 10)
        shown = suit & above(card)
        call = 2 * ((shown & partners) != 0) + ((shown & rivals) != 0)
        note(lister, 8 * points + 4 * trump + call, 80)
        if alone:
            note_taker(lister, policy, play, wins, in_trick + policy.hasp.values[card], at_stake)
        close_option(&decision)


cdef Tuned describe_tuned(
    HaspPolicy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    describe(policy, play, legal, features)


@cython.final
cdef class HaspPolicy(Policy):
    heads = HEADS

    def __cinit__(self, Hasp game not None, network):
        cdef int card
        self.hasp = game
        self.per_point = 1024 * USUAL_TOTAL // max(game.total, 1)
        for card in range(64):
            self.grade[card] = capped(self.rescaled(game.values[card]), 9)

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        if runs_tuned():
            describe_tuned(self, play, legal, features)
        else:
            describe(self, play, legal, features)

    cdef bint is_decided(self, const Play* play) noexcept nogil:
        cdef int most = max(play.points[0], play.points[1], play.points[2])
        return play.caller == NO_CALL and 2 * most > self.hasp.total

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        cdef int scorers = self.hasp._scorers(play), side = self.hasp.side[seat]
        cdef float ours = has(scorers, side)
        cdef float merit = ours - (count(scorers) - ours) / (self.hasp.sides - 1)
        if play.caller == NO_CALL:
            merit += POINTS_MERIT * self.lead(play, side) / self.hasp.total
        return play.pot * merit

    cdef float stake(self, const Play* play) noexcept nogil:
        return 2 * play.pot if play.phase == PLAYING else 2 * play.pot + 1
