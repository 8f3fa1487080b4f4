"""What the policy sees in Hearts. Changing a feature here means training the weights again.

A table of three or five is described as the table of four that is most like it.
"""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport above, below, has, if_any, lowest, only, plain_count as count
from facedown.engine.game cimport Outcome, State
from facedown.engine.tricks.passing cimport PASSING
from facedown.engine.tricks.play cimport (
    SUIT_WIDTH, TRUMP_CLASS, Play, place_of_four, seat_after, suit_cards,
)
from facedown.games.hearts.rules cimport (
    ADD, DIAMONDS, DJ, HEARTS, JACK_MARK, JACK_POINTS, MOON, MOST_SEATS, QUEEN_POINTS, SHOOTING,
    SPADES, SPARED_QUEEN, SQ, SUBTRACT, Hearts, penalty,
)
from facedown.search.lister cimport (
    Inlined, Lister, Tuned, add, capped, note, put, repeat, runs_tuned, skip, turn_to,
)
from facedown.search.tricks.decision cimport (
    Decision, Features, close_option, close_shared, open_head, start_decision,
)
from facedown.search.tricks.policy cimport FIRST_OPTION_ROW, HEAD_ROWS, Policy
from facedown.search.tricks.reading cimport LOWS, READINGS, lows, magnitude, played_above, reading

from facedown.games.hearts import tuning
from facedown.search.tricks.tuning import QUIET

# The heads: the pass, then leading, following and discarding for each state of the moon.
cdef enum:
    PASS = 0
    FIRST_PLAY = 1
    HEADS = 10

# After all the heads come their contexts: the score, whole suits, the pass and the order of play.
cdef enum:
    CONTEXT = HEADS * HEAD_ROWS
    CONTEXT_ROWS = 3072
    FIRST_OPTION_CONTEXT = 1536
    ROWS = CONTEXT + HEADS * CONTEXT_ROWS
    FIRST_LEAD = CONTEXT + (FIRST_PLAY + 3) * CONTEXT_ROWS

cdef enum:
    SPOILED, OPEN, THREATENED

# The kinds of cards. The first four are also those of suits. Without its queen or jack still to
# come, a suit is plain.
cdef enum:
    PLAIN, GUARD, HEART, JACKS_SUIT, ABOVE_QUEEN, QUEEN, JACK

# Who has taken all the points so far, if no one seat has.
cdef enum:
    NOBODY = -1
    SEVERAL = -2

# How far behind the policy puts the worse way to score a moon. It is worked out, not learned.
cdef float WORSE_MOON = -20
cdef float POINTS_SHARE = tuning.POINTS_SHARE, SWING = tuning.SWING

cdef struct Cards:
    uint64_t hand
    uint64_t out            # neither gone nor in this hand
    uint64_t live           # the cards that score and are not yet taken
    int suit_kinds[4]


cdef inline int kind_of(const Cards* cards, int card) noexcept nogil:
    cdef int kind = cards.suit_kinds[<unsigned int>card // SUIT_WIDTH]
    if kind == GUARD and card >= SQ:
        return QUEEN if card == SQ else ABOVE_QUEEN
    return JACK if kind == JACKS_SUIT and card == DJ else kind


cdef inline int standing(const Cards* cards, int card) noexcept nogil:
    # Below 448: its kind, and how many of its suit are out above and below it.
    cdef uint64_t out = cards.out & suit_cards(<unsigned int>card // SUIT_WIDTH)
    return (
        64 * kind_of(cards, card)
        + 8 * capped(count(out & above(card)), 8) + capped(count(out & below(card)), 8)
    )


cdef inline int shooter_of(const Play* play) noexcept nogil:
    cdef int shooter = NOBODY, seat
    for seat in range(play.seats):
        if penalty(play, seat):
            shooter = seat if shooter == NOBODY else SEVERAL
    return shooter


cdef inline Inlined note_hand(Lister* lister, const Cards* cards, uint64_t trick) noexcept nogil:
    cdef uint64_t rest = cards.hand, spades = cards.hand & suit_cards(SPADES)
    cdef int suit, length, out
    while rest:
        repeat(lister, standing(cards, lowest(rest)), 448)
        rest &= rest - 1
    skip(lister, 448)
    for suit in range(4):
        length = capped(count(cards.hand & suit_cards(suit)), 7)
        out = capped((count(cards.out & suit_cards(suit)) + 1) * 3 >> 2, 10)
        repeat(lister, (7 * cards.suit_kinds[suit] + length) * 10 + out, 280)
    skip(lister, 280)
    cdef int queen = has(cards.hand, SQ) + 2 * has(cards.out & ~trick, SQ) + 3 * has(trick, SQ)
    length = 3 * capped(count(spades & below(SQ)), 6) + count(spades & above(SQ))
    note(lister, 18 * queen + length, 72)


cdef inline Inlined note_card(Lister* lister, const Cards* cards, int card) noexcept nogil:
    cdef int suit = <unsigned int>card // SUIT_WIDTH
    cdef uint64_t held = cards.hand & suit_cards(suit), rest = held ^ only(card)
    # How easily the lowest card that stays behind can be ducked.
    cdef int under = count(cards.out & suit_cards(suit) & ((rest & -rest) - 1)) if rest else 0
    cdef int shape = 3 * capped(count(rest), 5) + capped(count(held & above(card)), 3)
    note(lister, standing(cards, card), 448)
    note(lister, (15 * cards.suit_kinds[suit] + shape) * 4 + capped(under, 4), 240)


cdef inline int load_of(const Cards* cards, uint64_t trick) noexcept nogil:
    # Below 5: nothing, a heart, more hearts, the queen, or the jack without her.
    cdef uint64_t scoring = trick & cards.live
    return 3 if has(scoring, SQ) else 4 if has(scoring, DJ) else capped(count(scoring), 3)


cdef inline Inlined note_effect(
    Lister* lister, const Play* play, const Cards* cards, int card
) noexcept nogil:
    cdef int led = play.led_class if play.in_trick else <unsigned int>card // SUIT_WIDTH
    cdef int wins = has(play.beats, card), after = 3 - place_of_four(play), voids = 0, step
    cdef uint64_t out = cards.out & suit_cards(led)
    cdef uint64_t threats = out & (above(card) if wins else play.beats)
    for step in range(1, play.seats - play.in_trick):
        voids += has(play.voids[seat_after(play, play.seat, step)], led)
    voids = min(voids, after)
    cdef int danger = 3 * capped(count(threats), 4) + capped(count(out ^ threats), 3)
    cdef int kind = kind_of(cards, card)
    note(lister, (4 * wins + after) * 12 + danger, 96)
    note(lister, ((4 * wins + voids) * 2 + has(cards.out, SQ)) * 8 + capped(count(out), 8), 128)
    kind = 1 if kind == HEART else max(kind - JACKS_SUIT + 1, 0) * (kind > JACKS_SUIT)
    note(lister, ((2 * wins + (after == 0)) * 5 + load_of(cards, play.trick)) * 5 + kind, 100)


cdef inline int holding(const Cards* cards, int suit, uint64_t hand) noexcept nogil:
    # Below 3 * LOWS.
    cdef int kind = cards.suit_kinds[suit] * (cards.suit_kinds[suit] != JACKS_SUIT)
    return LOWS * kind + lows(hand & suit_cards(suit), cards.out & suit_cards(suit))


cdef inline int turn_of(const Play* play, int step, int seat) noexcept nogil:
    # The seat so many steps on is still to play in this trick, has played, or is winning it.
    return <int>if_any(step + play.in_trick < play.seats, 0, 1 + (seat == play.winner))


cdef inline Inlined note_scores(Lister* lister, Hearts game, const Play* play) noexcept nogil:
    cdef int totals[MOST_SEATS]
    cdef int best = 1 << 30, highest = -best, step, seat, role
    for step in range(play.seats):
        seat = seat_after(play, play.seat, step)
        totals[step] = game.scores[seat] + penalty(play, seat)
        totals[step] += JACK_POINTS * (play.points[seat] >= JACK_MARK)
        best, highest = min(best, totals[step]) if step else best, max(highest, totals[step])
    # The match's end is far, near, within a queen, or sure.
    cdef int way = (game.target - highest) * (game.rounds_after != 0)
    cdef int stage = (way <= 35 or game.rounds_after == 1) + (way <= QUEEN_POINTS) + (way <= 0)
    cdef int brink = game.target - QUEEN_POINTS
    add(lister, (2 * magnitude(best - totals[0], 7) + (totals[0] >= brink)) * 4 + stage, 120)
    for step in range(1, play.seats):
        role = 1 if totals[step] == best else 2 * (totals[step] >= brink)
        role = 3 * role + turn_of(play, step, seat_after(play, play.seat, step))
        put(lister, (9 * magnitude(totals[step] - totals[0], 6) + role) * 4 + stage)
    skip(lister, 468)


cdef inline Inlined note_queen_signs(
    Lister* lister, const Play* play, const Cards* cards
) noexcept nogil:
    # Each other seat shows no sign, lacks her, has led spades or was passed her; or she is not out.
    cdef bint given = has(play.given[play.seat], SQ)
    cdef int step, seat, sign
    for step in range(1, play.seats):
        seat = seat_after(play, play.seat, step)
        sign = play.tells[seat][TRUMP_CLASS] | SPARED_QUEEN * has(play.voids[seat], SPADES)
        sign = 1 + 2 * (step == play.passed_to) if given else 1 if sign & SPARED_QUEEN else sign
        sign = <int>if_any(has(cards.out, SQ), sign, 4)
        sign = (3 * sign + turn_of(play, step, seat)) * 2 + (play.voids[seat] != 0)
        put(lister, 30 * capped(step - 1, 3) + sign)
    skip(lister, 90)


cdef inline Inlined note_card_context(
    Lister* lister, const Play* play, const Cards* cards, int card
) noexcept nogil:
    cdef int suit = <unsigned int>card // SUIT_WIDTH, step, seat, seen
    cdef uint64_t out = cards.out & suit_cards(suit), given = play.given[play.seat] & out
    # How the cards that this seat passed lie, and whether their holder is still to play.
    seen = 3 * capped(count(given & below(card)), 3) + capped(count(given >> card), 3)
    seen = (2 * seen + (play.passed_to + play.in_trick < play.seats)) * 2 + has(play.beats, card)
    add(lister, 4 * seen + cards.suit_kinds[suit], 144)
    cdef int under = capped(count(out & below(card)), 3)
    for step in range(1, 0 if play.in_trick else 4):
        seat = seat_after(play, play.seat, min(step, play.seats - 1))
        seen = 2 * reading(play, seat, suit, out) + played_above(play, seat, suit, card)
        add(lister, 2 * seen + (under > 1), 4 * READINGS)


cdef inline Inlined describe(
    HeartsPolicy policy, Hearts game, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    cdef Decision decision
    cdef Lister* lister = &decision.lister
    start_decision(&decision, features, policy.network)
    cdef bint passing = play.phase == PASSING
    cdef int seat = play.seat, shooter = shooter_of(play), moon, role, where, move, suit, step
    # Left, across and right are 0, 1 and 2.
    cdef int direction = 2 if game.pass_to == play.seats - 1 else game.pass_to - 1
    cdef int place = place_of_four(play)
    # Of the cards being passed, a seat sees only its own.
    cdef uint64_t trick = play.trick & play.hands[seat] if passing else play.trick
    cdef Cards cards
    cards.hand = play.hands[seat] & ~trick
    cards.out = ~(play.gone | cards.hand)
    cards.live = game.counters & (~play.gone | trick)
    cards.suit_kinds[0] = PLAIN
    cards.suit_kinds[DIAMONDS] = JACKS_SUIT * has(cards.live, DJ)
    cards.suit_kinds[SPADES] = GUARD * has(cards.live, SQ)
    cards.suit_kinds[HEARTS] = HEART
    moon = SPOILED if shooter == SEVERAL else OPEN if shooter in (NOBODY, seat) else THREATENED
    role = 0 if play.in_trick == 0 else 1 if legal & play.led else 2
    cdef int head = PASS if passing else FIRST_PLAY + 3 * moon + role

    open_head(&decision, HEAD_ROWS * head)
    note_hand(lister, &cards, trick)
    if passing:
        note(lister, 3 * direction + count(trick), 9)
    else:
        # The shooter is nobody or this seat, is still to play, or has played and leads or not.
        where = shooter == seat
        if moon == THREATENED:
            where = 2
            if seat_after(play, seat, play.seats - shooter) <= play.in_trick:
                where = 3 + (shooter == play.winner)
        note(lister, 4 * capped(play.tricks_left, 14) + place, 56)
        note(lister, (5 * where + load_of(&cards, trick)) * 4 + place, 100)
        where = capped(penalty(play, shooter), MOON + 1) if shooter >= 0 else 0
        note(lister, 2 * where + ((play.gone & game.breakers) != 0), 54)
    if policy.has_context:
        turn_to(lister, CONTEXT + CONTEXT_ROWS * head)
        add(lister, 0, 1)
        add(lister, capped(play.passed_to, 4), 4)
        for suit in range(4):
            put(lister, holding(&cards, suit, cards.hand))
        skip(lister, 3 * LOWS)
        note_scores(lister, game, play)
        if not passing:
            note_queen_signs(lister, play, &cards)
        for step in range(1, 4 if play.in_trick else 0):
            where = seat_after(play, seat, min(step, play.seats - 1))
            add(lister, reading(play, where, play.led_class, cards.out & play.led), READINGS)
    close_shared(&decision)

    while legal:
        move = lowest(legal)
        legal &= legal - 1
        turn_to(lister, HEAD_ROWS * head + FIRST_OPTION_ROW)
        note_card(lister, &cards, move)
        if passing:
            note(lister, 3 * move + direction, 156)
        else:
            note_effect(lister, play, &cards, move)
        if policy.has_context:
            turn_to(lister, CONTEXT + CONTEXT_ROWS * head + FIRST_OPTION_CONTEXT)
            suit = <unsigned int>move // SUIT_WIDTH
            add(lister, holding(&cards, suit, cards.hand ^ only(move)), 3 * LOWS)
            if not passing:
                note_card_context(lister, play, &cards, move)
        close_option(&decision)


cdef Tuned describe_tuned(
    HeartsPolicy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    describe(policy, <Hearts>policy.game, play, legal, features)


@cython.final
cdef class HeartsPolicy(Policy):
    heads = HEADS

    cdef bint has_context           # earlier weights have only the heads

    def __cinit__(self, Hearts game not None, network):
        # The first row of a head's context is added at every decision.
        self.has_context = network.rows >= ROWS and self.network.has_row(FIRST_LEAD)
        self.plain, self.noise = game.deck & ~(only(SQ) | game.jack), QUIET

    @classmethod
    def rows(cls):
        return ROWS

    @staticmethod
    def head_rows():
        """Without their context."""
        return CONTEXT

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        if play.phase == SHOOTING:
            Policy.describe(self, play, legal, features)
        elif runs_tuned():
            describe_tuned(self, play, legal, features)
        else:
            describe(self, <Hearts>self.game, play, legal, features)

    cdef void rate(self, const State* state, uint64_t legal, float* logits) noexcept nogil:
        if (<const Play*>state).phase == SHOOTING:
            logits[ADD] = logits[SUBTRACT] = WORSE_MOON
            logits[(<Hearts>self.game).moon_of(<const Play*>state)] = 0
        else:
            Policy.rate(self, state, legal, logits)

    cdef bint is_decided(self, const Play* play) noexcept nogil:
        return play.phase != SHOOTING and not (<Hearts>self.game).counters & ~play.gone

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        cdef Outcome outcome
        (<Hearts>self.game)._judge(play, &outcome)
        return (
            POINTS_SHARE * outcome.margin[seat] / SWING
            + (1 - POINTS_SHARE) * outcome.reward[seat] / (<Hearts>self.game).stakes[seat]
        )
