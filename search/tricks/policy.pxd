# A learned policy for a trick game. It reads only the mover's hand and what is public.

from libc.stdint cimport uint8_t, uint64_t

from facedown.engine.bits cimport above, below, count, has, highest, lowest
from facedown.engine.game cimport State, Turn
from facedown.engine.tricks.position cimport MAX_OPTIONS, TrickGame
from facedown.engine.tricks.play cimport (
    TRUMP_CLASS, Play, class_of, followers, next_seat, suit_cards,
)
from facedown.search.network cimport Lister, Network, capped, note, repeat, skip


cdef enum:
    # One for each card in a hand and each seat, which TrickGame bounds, and 39 that are fixed.
    MAX_SHARED = 64
    MAX_ROWS_EACH = 10
    # Each kind of decision has a head of rows to itself, which begins with its output weights.
    HEAD_ROWS = 2048
    FIRST_OPTION_ROW = 1024

# One decision, as the network sees it. The options are the legal moves, lowest first.
cdef struct Features:
    int head                    # the head's first row
    int shared_count
    int shared[MAX_SHARED]
    int rows_each
    int rows[MAX_OPTIONS * MAX_ROWS_EACH]

# What the mover knows of the cards.
cdef struct Sight:
    uint64_t hand
    uint64_t out                # neither gone nor in this hand
    int scale                   # turns a count of those into one that suits the heads, in 256ths
    int after                   # seats still to play in this trick
    uint8_t voids[3]            # of the next two of them, and of the rest together


cdef class Policy:
    cdef TrickGame game
    cdef readonly Network network

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil
    # Whether the rest of the round can change only its margin.
    cdef bint is_decided(self, const Play* play) noexcept nogil
    # What training maximises, from a finished round. Its unit is `stake` at the decision.
    cdef float merit(self, const Play* play, int seat) noexcept nogil
    cdef float stake(self, const Play* play) noexcept nogil

    # One logit for each option.
    cdef void rate(self, const State* state, uint64_t legal, float* logits) noexcept nogil
    # Draws one of the legal moves. The same luck makes the same cards attractive, whatever was
    # played before.
    cdef int choose(self, const State* state, uint64_t legal, uint64_t luck) noexcept nogil
    # Plays every seat until the round is decided or so many tricks are left.
    cdef void play_on(self, State* state, Turn turn, uint64_t luck, int tricks_left) noexcept nogil


cdef inline Sight look(const Play* play, int scale) noexcept nogil:
    cdef Sight sight
    cdef int seat = play.seat, step
    sight.hand = play.hands[seat]
    sight.out = ~(play.gone | sight.hand)
    sight.scale = scale
    sight.after = play.seats - 1 - play.in_trick
    sight.voids[0] = sight.voids[1] = sight.voids[2] = 0
    for step in range(sight.after):
        seat = next_seat(play, seat)
        sight.voids[min(step, 2)] |= play.voids[seat]
    return sight


cdef inline int count_out(const Sight* sight, uint64_t cards, int size) noexcept nogil:
    return capped((count(sight.out & cards) * sight.scale + 255) >> 8, size)


cdef inline int standing(const Play* play, const Sight* sight, int card) noexcept nogil:
    # Below 200: whether it is a trump, and how many of its suit are out above and below it.
    cdef uint64_t suit = followers(play, card)
    return (
        100 * has(play.trumps, card)
        + 10 * count_out(sight, suit & above(card), 10) + count_out(sight, suit & below(card), 10)
    )


cdef inline int voids_ahead(const Sight* sight, int card_class) noexcept nogil:
    # Below 27: for each seat still to play, whether it lacks the class, and trumps as well.
    cdef int pattern = 0, step, lacks
    for step in range(3):
        lacks = has(sight.voids[step], card_class)
        pattern = 3 * pattern + lacks + (lacks & has(sight.voids[step], TRUMP_CLASS))
    return pattern


cdef inline void note_hand(Lister* lister, const Play* play, const Sight* sight) noexcept nogil:
    cdef uint64_t cards = sight.hand, suit
    cdef int index
    while cards:
        repeat(lister, standing(play, sight, lowest(cards)), 200)
        cards &= cards - 1
    skip(lister, 200)
    for index in range(4):
        suit = suit_cards(index) & ~play.trumps
        repeat(lister, 10 * capped(count(sight.hand & suit), 6) + count_out(sight, suit, 10), 60)
    skip(lister, 60)
    index = capped(count(sight.hand & play.trumps), 8)
    note(lister, 11 * index + count_out(sight, play.trumps, 11), 88)
    note(lister, 4 * capped(play.tricks_left, 18) + capped(sight.after, 4), 72)


cdef inline void note_card(
    Lister* lister, const Play* play, const Sight* sight, int card
) noexcept nogil:
    cdef uint64_t suit = followers(play, card), own = sight.hand & suit
    cdef uint64_t led = play.led if play.in_trick else suit
    cdef int trump = has(play.trumps, card), wins = has(play.beats, card)
    cdef int role = 2 * trump + has(led, card)
    cdef int led_class = play.led_class if play.in_trick else class_of(play, card)
    # What could still take the trick by following: from this card, or from the one that leads it.
    cdef uint64_t threats = suit & above(card) if wins else play.beats & led
    cdef int danger = 4 * wins + count_out(sight, threats, 4)
    cdef int top = count_out(sight, suit & above(highest(own)), 4)
    cdef int place = capped(count(own & above(card)), 3), length = capped(count(own) - 1, 4)
    note(lister, standing(play, sight, card), 200)
    note(lister, ((4 * trump + length) * 3 + place) * 4 + top, 96)
    note(lister, (4 * danger + capped(sight.after, 4)) * 4 + role, 128)
    note(lister, 27 * (2 * trump + wins) + voids_ahead(sight, led_class), 108)
