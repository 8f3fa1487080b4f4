"""What the policy sees in Hearts. Changing a feature here means training the weights again.

A table of three or five is described as the table of four that is most like it.
"""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport above, below, count, has, lowest, only
from facedown.engine.game cimport State
from facedown.engine.tricks.passing cimport PASSING
from facedown.engine.tricks.play cimport SUIT_WIDTH, Play, place_of_four, seat_after, suit_cards
from facedown.games.hearts.rules cimport (
    ADD, DIAMONDS, DJ, HEARTS, MOON, MOST_SEATS, SHOOTING, SPADES, SQ, SUBTRACT, Hearts,
    count_gains, penalty,
)
from facedown.search.network cimport Lister, capped, note, repeat, skip
from facedown.search.tricks.policy cimport FIRST_OPTION_ROW, HEAD_ROWS, Features, Policy

# The heads: the pass, then leading, following and discarding for each state of the moon.
cdef enum:
    PASS = 0
    FIRST_PLAY = 1
    HEADS = 10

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


cdef inline void note_hand(Lister* lister, const Cards* cards, uint64_t trick) noexcept nogil:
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


cdef inline void note_card(Lister* lister, const Cards* cards, int card) noexcept nogil:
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


cdef inline void note_effect(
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


@cython.final
cdef class HeartsPolicy(Policy):
    heads = HEADS

    def __cinit__(self, Hearts game not None, network):
        pass

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        if play.phase == SHOOTING:
            Policy.describe(self, play, legal, features)
            return
        cdef bint passing = play.phase == PASSING
        cdef int seat = play.seat, shooter = shooter_of(play), moon, role, where, move
        # Left, across and right are 0, 1 and 2.
        cdef int direction = 2 if self.game.pass_to == play.seats - 1 else self.game.pass_to - 1
        cdef int place = place_of_four(play)
        # Of the cards being passed, a seat sees only its own.
        cdef uint64_t trick = play.trick & play.hands[seat] if passing else play.trick
        cdef Cards cards
        cards.hand = play.hands[seat] & ~trick
        cards.out = ~(play.gone | cards.hand)
        cards.live = (<Hearts>self.game).counters & (~play.gone | trick)
        cards.suit_kinds[0] = PLAIN
        cards.suit_kinds[DIAMONDS] = JACKS_SUIT * has(cards.live, DJ)
        cards.suit_kinds[SPADES] = GUARD * has(cards.live, SQ)
        cards.suit_kinds[HEARTS] = HEART
        moon = SPOILED if shooter == SEVERAL else OPEN if shooter in (NOBODY, seat) else THREATENED
        role = 0 if play.in_trick == 0 else 1 if legal & play.led else 2
        features.head = HEAD_ROWS * (PASS if passing else FIRST_PLAY + 3 * moon + role)

        cdef Lister lister = Lister(&features.shared[0], features.head + 1)
        note_hand(&lister, &cards, trick)
        if passing:
            note(&lister, 3 * direction + count(trick), 9)
        else:
            # The shooter is nobody or this seat, is still to play, or has played and leads or not.
            where = shooter == seat
            if moon == THREATENED:
                where = 2
                if seat_after(play, seat, play.seats - shooter) <= play.in_trick:
                    where = 3 + (shooter == play.winner)
            note(&lister, 4 * capped(play.tricks_left, 14) + place, 56)
            note(&lister, (5 * where + load_of(&cards, trick)) * 4 + place, 100)
            where = capped(penalty(play, shooter), MOON + 1) if shooter >= 0 else 0
            note(&lister, 2 * where + ((play.gone & (<Hearts>self.game).breakers) != 0), 54)
        features.shared_count = lister.next - features.shared

        lister.next = features.rows
        features.rows_each = 3 if passing else 5
        while legal:
            move = lowest(legal)
            legal &= legal - 1
            lister.block = features.head + FIRST_OPTION_ROW
            note_card(&lister, &cards, move)
            if passing:
                note(&lister, 3 * move + direction, 156)
            else:
                note_effect(&lister, play, &cards, move)

    cdef void rate(self, const State* state, uint64_t legal, float* logits) noexcept nogil:
        if (<const Play*>state).phase != SHOOTING:
            Policy.rate(self, state, legal, logits)
            return
        logits[ADD] = logits[SUBTRACT] = WORSE_MOON
        logits[(<Hearts>self.game).moon_of(<const Play*>state)] = 0

    cdef bint is_decided(self, const Play* play) noexcept nogil:
        return play.phase != SHOOTING and not (<Hearts>self.game).counters & ~play.gone

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        cdef int gains[MOST_SEATS]
        cdef int total = count_gains(play, ADD, gains)
        return <float>(total - play.seats * gains[seat]) / (play.seats - 1)

    cdef float stake(self, const Play* play) noexcept nogil:
        return MOON
