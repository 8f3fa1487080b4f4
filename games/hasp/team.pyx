"""What the four-handed policy sees of a round that is played for card points.

It reads each suit whole, and what the others' last cards in it tell. So self-play learns to read a
partner, and to be read. Calls, and rounds with `all` or `none`, are left to `HaspPolicy`, whose
rows come first. Changing a feature here means training the weights again.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.bits cimport below, has, if_any, lowest, nth, plain_count as count
from facedown.engine.game cimport State
from facedown.engine.tricks.play cimport NO_CALL, PLAYING, SUIT_WIDTH, TRUMP_CLASS, Play, class_of
from facedown.engine.tricks.position cimport MAX_OPTIONS
from facedown.games.hasp.policy cimport HEADS, HaspPolicy
from facedown.games.hasp.rules cimport GREAT, MINOR, NONE, V7, VALUE_BITS, VILLAGE, Hasp
from facedown.search.lister cimport (
    Inlined, Lister, Tuned, add, capped, put, runs_tuned, skip, turn_to,
)
from facedown.search.tricks.decision cimport (
    Decision, Features, close_option, close_shared, open_head, start_decision,
)
from facedown.search.tricks.policy cimport HEAD_ROWS, Policy

cdef enum:
    # Each of the two heads has its output row, its shared rows, and then those of the options.
    SHARED_ROWS = 8960
    LEADING = HEADS * HEAD_ROWS
    FOLLOWING = LEADING + SHARED_ROWS + 4544
    ROWS = FOLLOWING + SHARED_ROWS + 5696

# A class of cards, as the mover sees it.
cdef struct Suit:
    uint64_t ours, out
    int length              # of `out`
    int shape               # of its highest six cards
    int points_out          # below 11
    int lacking             # a bit for each of the next three seats

cdef struct Outlook:
    Suit suits[TRUMP_CLASS + 1]
    int named               # the suit, or VILLAGE
    int voids               # a byte for each of the next three seats
    int our_need, their_need

# By the mover's cards of a suit, and those that are out: a 1, and then from the highest card down
# a bit that says whose it is.
cdef uint8_t SHAPES[64][64]
# Each bit of a set of village cards as a digit in base three.
cdef uint8_t TERNARY[16]
# Of the points that a side still needs, the first few matter most.
cdef uint8_t NEED_STEPS[16]


cdef int shape_of(int ours, int out) noexcept:
    cdef int shape = 1, place
    for place in reversed(range(6)):
        if has(ours | out, place):
            shape = 2 * shape + has(ours, place)
    return shape


SHAPES = [[shape_of(ours, out) for out in range(64)] for ours in range(64)]
TERNARY = [int(f"{cards:b}", 3) for cards in range(16)]
NEED_STEPS = [0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7]


cdef inline int lacking(const Outlook* outlook, int kind) noexcept nogil:
    # The product brings the lowest bits of three bytes together.
    return ((outlook.voids >> kind & 0x10101) * 0x4081 >> 14) & 7


cdef inline int reading(const Play* play, int step, int kind, uint64_t out) noexcept nogil:
    # Below 104: how a later seat played its last card of the class, and what is out on either side.
    cdef int seat = (play.seat + step) & 3, tell = play.tells[seat][kind]
    cdef int higher = count(out >> (tell >> 2)), lower = count(out) - higher
    cdef int seen = 8 + (4 * capped(higher, 6) + capped(lower, 4)) * 4 + (tell & 3)
    seen = <int>if_any(tell, seen, 1 + capped(higher, 7))
    return <int>if_any(has(play.voids[seat], kind) | (out == 0), 0, seen)


cdef inline int standing(const Suit* suit, int trump, int higher, int our_higher) noexcept nogil:
    # Below 648: the cards of its suit above and below a card, out and in the hand.
    cdef int among_out = (6 * trump + capped(higher, 6)) * 6 + capped(suit.length - higher, 6)
    return 9 * among_out + 3 * capped(our_higher, 3) + capped(count(suit.ours) - 1 - our_higher, 3)


cdef inline bint is_against_none(const Play* play) noexcept nogil:
    return play.caller != NO_CALL and play.calls[play.caller] == NONE and (
        (play.caller ^ play.seat) & 1
    )


cdef inline int threat(int voids, int led) noexcept nogil:
    # Of one seat: 0 if it may follow, 1 if it may ruff, and 2 if it can do neither.
    return has(voids, led) << has(voids, TRUMP_CLASS)


cdef inline int points_of(TeamPolicy policy, int suit, int cards) noexcept nogil:
    return policy.rescaled[policy.hasp.sums[suit][cards]]


cdef inline Inlined note_plain_suits(
    Lister* lister, TeamPolicy policy, const Play* play, Outlook* outlook
) noexcept nogil:
    cdef uint64_t hand = play.hands[play.seat]
    cdef int index, kind, first, ours, out, points
    cdef Suit* suit
    for index in range(3 + (outlook.named == VILLAGE)):
        kind = index + (index >= outlook.named)
        suit, first = &outlook.suits[kind], kind * SUIT_WIDTH
        ours, out = hand >> first & 63, ~(play.gone | hand) >> first & 63
        suit.ours, suit.out = <uint64_t>ours << first, <uint64_t>out << first
        suit.shape, suit.length = SHAPES[ours][out], count(out)
        suit.lacking = lacking(outlook, kind)
        suit.points_out = capped(points_of(policy, kind, out), 11)
        put(lister, 8 * suit.shape + suit.lacking)
        points = 11 * capped(points_of(policy, kind, ours), 11) + suit.points_out
        put(lister, 1024 + (3 * points + capped(count(ours), 3)) * 4 + capped(suit.length, 4))
    skip(lister, 1024 + 1452)


cdef inline Inlined note_trumps(
    Lister* lister, TeamPolicy policy, const Play* play, Outlook* outlook
) noexcept nogil:
    cdef Suit* suit = &outlook.suits[TRUMP_CLASS]
    suit.ours = play.hands[play.seat] & play.trumps
    suit.out = play.trumps & ~(play.gone | suit.ours)
    suit.length, suit.lacking = count(suit.out), lacking(outlook, TRUMP_CLASS)
    cdef int first = outlook.named * SUIT_WIDTH, great = 0, minor = 0, step
    cdef int ours = (suit.ours & below(V7)) >> first, out = (suit.out & below(V7)) >> first
    cdef int our_village = suit.ours >> V7, village_out = suit.out >> V7
    cdef int shape = (SHAPES[our_village][village_out] - 1) << count(ours | out)
    shape += SHAPES[ours][out]
    suit.shape = shape >> max(count(suit.ours) + suit.length - 6, 0)
    add(lister, shape, 2048)
    add(lister, (11 * count(suit.ours) + suit.length) * 8 + suit.lacking, 704)
    cdef const uint8_t* sums = policy.hasp.sums[outlook.named]
    cdef int held = policy.rescaled[sums[ours] + policy.hasp.sums[VILLAGE][our_village]]
    cdef int points_out = policy.rescaled[sums[out] + policy.hasp.sums[VILLAGE][village_out]]
    suit.points_out = capped(points_out >> 1, 11)
    add(lister, 21 * capped(held, 16) + capped(points_out, 21), 336)
    # Who has shown village cards that are still out.
    for step in range(1, 4):
        great += step * (play.calls[(play.seat + step) & 3] == GREAT)
        minor += step * (play.calls[(play.seat + step) & 3] == MINOR)
    cdef int shown = 4 * great * has(village_out, 2) + minor * (village_out & 3 != 0)
    add(lister, 81 * shown + TERNARY[our_village] + 2 * TERNARY[village_out], 1296)


cdef inline Inlined note_round(
    Lister* lister, TeamPolicy policy, const Play* play, Outlook* outlook
) noexcept nogil:
    cdef int side = play.seat & 1, later = play.tricks_left - 1, step
    cdef int place = 2 * ((play.seat - play.dealer) & 3) + (outlook.named == VILLAGE)
    outlook.our_need = policy.hasp.total // 2 + 1 - play.points[side]
    outlook.their_need = policy.hasp.total // 2 + 1 - play.points[1 - side]
    add(lister, 7 * capped(policy.rescaled[max(outlook.our_need, 0)], 27) + later, 189)
    add(lister, 7 * capped(policy.rescaled[max(outlook.their_need, 0)], 27) + later, 189)
    add(lister, (7 * place + later) * 4 + play.in_trick, 224)
    for step in range(1, 4):
        add(lister, reading(play, step, TRUMP_CLASS, outlook.suits[TRUMP_CLASS].out), 104)


cdef inline int needs_after(
    TeamPolicy policy, const Outlook* outlook, int points
) noexcept nogil:
    # Below 64: what each side would still need if it took these points.
    cdef int ours = policy.rescaled[max(outlook.our_need - points, 0)]
    cdef int theirs = policy.rescaled[max(outlook.their_need - points, 0)]
    return 8 * NEED_STEPS[capped(ours, 16)] + NEED_STEPS[capped(theirs, 16)]


cdef inline Inlined note_lead(
    Lister* lister, TeamPolicy policy, const Play* play, const Outlook* outlook, int card
) noexcept nogil:
    cdef int kind = class_of(play, card), trump = has(play.trumps, card), step
    cdef const Suit* suit = &outlook.suits[kind]
    cdef int higher = count(suit.out >> card), our_higher = count(suit.ours >> card) - 1
    cdef int power = 2 * trump + (higher == 0), worth = 2 * policy.basic.grade[card] + trump
    cdef int voids = 8 * suit.lacking + outlook.suits[TRUMP_CLASS].lacking
    add(lister, standing(suit, trump, higher, our_higher), 648)
    add(lister, (3 * worth + capped(higher, 3)) * 11 + suit.points_out, 594)
    add(lister, (4 * voids + capped(suit.length, 4)) * 4 + power, 1024)
    add(lister, 4 * needs_after(policy, outlook, policy.hasp.values[card]) + power, 256)
    add(lister, (2 * suit.shape + trump) * 3 + capped(our_higher, 3), 768)
    for step in range(1, 4):
        add(lister, 4 * reading(play, step, kind, suit.out) + power, 416)


cdef inline Inlined note_trick(
    Lister* lister, TeamPolicy policy, const Play* play, const Outlook* outlook, int points,
    int beaten_by,
) noexcept nogil:
    cdef int led = play.led_class, plain = led != TRUMP_CLASS, step
    # One of six: how many have played, and which of them holds the trick.
    cdef int place = play.in_trick * (play.in_trick - 1) // 2
    place += ((play.seat - play.winner) & 3) - 1
    place = 3 * place + plain * (1 + (play.trick & play.trumps != 0))
    add(lister, (3 * place + beaten_by) * 14 + capped(policy.rescaled[points], 14), 756)
    for step in range(1, 3):
        place = reading(play, step, led, outlook.suits[led].out) * (step + play.in_trick <= 3)
        add(lister, 2 * place + 1 - plain, 208)


cdef inline Inlined note_answer(
    Lister* lister, TeamPolicy policy, const Play* play, const Outlook* outlook, int points,
    int beaten_by, int card,
) noexcept nogil:
    cdef int kind = class_of(play, card), trump = has(play.trumps, card), led = play.led_class
    cdef const Suit* suit = &outlook.suits[kind]
    cdef int higher = count(suit.out >> card), our_higher = count(suit.ours >> card) - 1
    cdef int wins = has(play.beats, card), ours = play.winner == play.seat ^ 2
    cdef int after = 3 - play.in_trick, way = 2 * (kind != led) + trump
    # Who would hold the trick, and how many cards that follow could still take it.
    cdef int holder = <int>if_any(wins, 2, ours)
    cdef int danger = 3 * holder + <int>if_any(wins, capped(higher, 3), beaten_by)
    cdef int threats = (after > 0) * threat(outlook.voids, led)
    threats += 3 * (after > 1) * threat(outlook.voids >> 8, led)
    cdef int needs = needs_after(policy, outlook, points + policy.hasp.values[card])
    cdef int led_out = capped(outlook.suits[led].length, 4)
    add(lister, 2 * standing(suit, trump, higher, our_higher) + wins, 1296)
    add(lister, ((9 * policy.basic.grade[card] + danger) * 3 + after) * 4 + way, 972)
    add(lister, ((9 * threats + danger) * 4 + way) * 4 + led_out, 1296)
    add(lister, (3 * needs + holder) * 3 + after, 576)
    add(lister, ((2 * suit.shape + trump) * 3 + capped(our_higher, 3)) * 2 + wins, 1536)


cdef inline Inlined describe(
    TeamPolicy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    cdef Decision decision
    cdef Lister* lister = &decision.lister
    start_decision(&decision, features, policy.network)
    cdef Outlook outlook
    cdef int head = FOLLOWING if play.in_trick else LEADING, step, points, beaten_by
    open_head(&decision, head)
    outlook.named, outlook.voids = lowest(play.trumps) // SUIT_WIDTH, 0
    for step in range(3):
        outlook.voids |= play.voids[(play.seat + 1 + step) & 3] << 8 * step
    note_plain_suits(lister, policy, play, &outlook)
    note_trumps(lister, policy, play, &outlook)
    note_round(lister, policy, play, &outlook)
    if play.in_trick:
        points = policy.hasp.points_in(play.trick)
        beaten_by = capped(count(outlook.suits[play.led_class].out & play.beats), 3)
        note_trick(lister, policy, play, &outlook, points, beaten_by)
        close_shared(&decision)
        while legal:
            turn_to(lister, FOLLOWING + SHARED_ROWS)
            note_answer(lister, policy, play, &outlook, points, beaten_by, lowest(legal))
            close_option(&decision)
            legal &= legal - 1
    else:
        close_shared(&decision)
        while legal:
            turn_to(lister, LEADING + SHARED_ROWS)
            note_lead(lister, policy, play, &outlook, lowest(legal))
            close_option(&decision)
            legal &= legal - 1


cdef Tuned describe_tuned(
    TeamPolicy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    describe(policy, play, legal, features)


@cython.final
cdef class TeamPolicy(Policy):
    cdef HaspPolicy basic
    cdef Hasp hasp
    cdef bint is_trained            # earlier weights have only the basic policy's rows
    cdef uint8_t rescaled[28 << VALUE_BITS]

    def __cinit__(self, Hasp game not None, network):
        cdef int points
        if network.rows < ROWS or game.seats != 4:
            raise ValueError("the weights are of another policy")
        self.basic, self.hasp = HaspPolicy(game, network), game
        self.is_trained = self.signals = self.network.has_row(LEADING)
        for points in range(game.total + 1):
            self.rescaled[points] = self.basic.rescaled(points)

    @classmethod
    def output_rows(cls):
        return [*HaspPolicy.output_rows(), LEADING, FOLLOWING]

    @classmethod
    def rows(cls):
        return ROWS

    cdef inline bint _is_basic(self, const Play* play) noexcept nogil:
        return play.phase != PLAYING or play.caller != NO_CALL or not self.is_trained

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        if self._is_basic(play):
            self.basic.describe(play, legal, features)
        elif runs_tuned():
            describe_tuned(self, play, legal, features)
        else:
            describe(self, play, legal, features)

    cdef int choose(self, const State* state, uint64_t legal, uint64_t luck) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        if not is_against_none(<const Play*>state):
            return Policy.choose(self, state, legal, luck)
        self.rate(state, legal, logits)
        return self.pick(state, legal, logits, luck)

    cdef int pick(
        self, const State* state, uint64_t legal, const float* logits, uint64_t luck
    ) noexcept nogil:
        # A `none` seldom holds, and then mostly by a slip of the defence. Players make fewer of
        # those than the policy's noise does, so here it plays without any.
        cdef int best = 0, option
        if not is_against_none(<const Play*>state):
            return Policy.pick(self, state, legal, logits, luck)
        for option in range(count(legal)):
            best = option if logits[option] > logits[best] else best
        return lowest(nth(legal, best))

    cdef bint is_decided(self, const Play* play) noexcept nogil:
        return self.basic.is_decided(play)

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        return self.basic.merit(play, seat)

    cdef float stake(self, const Play* play) noexcept nogil:
        return self.basic.stake(play)
