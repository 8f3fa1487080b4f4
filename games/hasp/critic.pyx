"""Foretells a round of Hasp from open hands, for training.

One playout is won or lost by a hair, while this estimate is smooth and costs far less. So the
policy learns more in the same time. Its rows follow the policy's, and are not shipped.
"""

cimport cython
from libc.math cimport expf
from libc.stdint cimport uint64_t
from libc.string cimport memset

from facedown.engine.bits cimport count, has, highest, only
from facedown.games.hasp.rules cimport MAX_SIDES, VILLAGE, Hasp
from facedown.engine.tricks.play cimport NO_CALL, Play, suit_cards
from facedown.games.hasp.policy cimport HEADS, HaspPolicy
from facedown.search.network cimport (
    MAX_WIDTH, Lister, Network, Unit, capped, clamped, note, repeat, skip,
)
from facedown.search.tricks.critic cimport Critic
from facedown.search.tricks.policy cimport HEAD_ROWS

cdef enum:
    # One output row for each side, the leader's first, and then the features.
    FIRST_ROW = HEADS * HEAD_ROWS
    ROWS = 6144
    MAX_FEATURES = 48
    # Shorter endings are cheap to play out.
    FEWEST_TRICKS = 3

# How far a position learns from the round's end, rather than from the next estimate.
cdef float TRACE = 0.7
# Beyond any merit, for each point of the pot.
cdef float BOUND = 1.25

# The hands, from the leader on.
cdef struct Hands:
    uint64_t cards[4]

cdef struct Reading:
    int count
    int rows[MAX_FEATURES]
    Unit hidden[MAX_WIDTH]


cdef inline int owner(const Hands* hands, int card) noexcept nogil:
    return has(hands.cards[1] | hands.cards[3], card) + 2 * has(
        hands.cards[2] | hands.cards[3], card
    )


cdef inline int lengths(const Hands* hands, uint64_t cards, int size) noexcept nogil:
    cdef int pattern = 0, seat
    for seat in range(4):
        pattern = size * pattern + capped(count(hands.cards[seat] & cards), size)
    return pattern


@cython.final
cdef class HaspCritic(Critic):
    cdef HaspPolicy policy
    cdef Hasp hasp
    cdef Network network, gradient

    def __cinit__(self, HaspPolicy policy not None, Network gradient not None):
        if not policy.network.rows == gradient.rows == FIRST_ROW + ROWS:
            raise ValueError("the weights have no room for a critic")
        self.policy, self.hasp = policy, policy.hasp
        self.network, self.gradient = policy.network, gradient

    @staticmethod
    def rows():
        return ROWS

    @staticmethod
    def output_rows():
        return [FIRST_ROW + side for side in range(MAX_SIDES)]

    cdef void _note_cards(self, Lister* lister, const Hands* hands, uint64_t suit) noexcept nogil:
        cdef uint64_t cards = suit
        cdef int place, card, seat, length
        for place in range(count(suit)):
            card = highest(cards)
            cards ^= only(card)
            seat = owner(hands, card)
            length = capped(count(hands.cards[seat] & suit) - 1, 3)
            repeat(lister, ((9 * place + self.policy.grade[card]) * 4 + seat) * 3 + length, 1080)
        skip(lister, 1080)

    cdef void _read(self, const Play* play, Reading* reading) noexcept nogil:
        cdef Lister lister = Lister(&reading.rows[0], FIRST_ROW + MAX_SIDES)
        cdef Hands hands
        cdef uint64_t held = 0, cards
        cdef int step, side, lead, first_block, _place, top_trumps = 0
        for step in range(4):
            hands.cards[step] = play.hands[(play.seat + step) % play.seats] * (step < play.seats)
            held |= hands.cards[step]
        cdef int at_stake = self.hasp.points_in(held)
        for step in range(MAX_SIDES):
            side = self.hasp.side[(play.seat + step) % play.seats]
            lead = self.policy.rescaled(at_stake - self.policy.lead(play, side))
            note(&lister, clamped(lead, 64), 64)
        lead = self.policy.rescaled(self.policy.lead(play, self.hasp.side[play.seat]))
        note(&lister, 4 * clamped((lead >> 1) + 14, 28) + play.tricks_left - FEWEST_TRICKS, 112)

        cards = held & play.trumps
        self._note_cards(&lister, &hands, cards)
        note(&lister, lengths(&hands, cards, 5), 625)
        cdef int can_ruff = lengths(&hands, cards, 2)
        for _place in range(min(count(cards), 4)):
            top_trumps = 5 * top_trumps + 1 + owner(&hands, highest(cards))
            cards ^= only(highest(cards))
        note(&lister, top_trumps, 625)

        first_block = lister.block
        for step in range(VILLAGE):
            cards = held & suit_cards(step) & ~play.trumps
            if not cards:
                continue
            lister.block = first_block
            self._note_cards(&lister, &hands, cards)
            note(&lister, 4 * lengths(&hands, cards, 4) + owner(&hands, highest(cards)), 1024)
            lead = capped(self.policy.rescaled(self.hasp.points_in(cards)) // 3, 4)
            note(&lister, 4 * (16 * lengths(&hands, cards, 2) + can_ruff) + lead, 1024)
        reading.count = lister.next - reading.rows
        self.network.add_rows(reading.hidden, self.network.zeros, reading.rows, reading.count)

    cdef inline int _output(self, const Play* play, int seat) noexcept nogil:
        return FIRST_ROW + (seat - play.seat + play.seats) % self.hasp.sides

    cdef float _per_point(self, const Reading* reading, int output) noexcept nogil:
        cdef float logit
        self.network.score(&logit, reading.hidden, output, reading.rows, 0, 1)
        return BOUND * (2 / (1 + expf(-logit)) - 1)

    cdef bint judges(self, const Play* play) noexcept nogil:
        return (
            play.in_trick == 0 and FEWEST_TRICKS <= play.tricks_left < self.hasp.tricks
            and play.caller == NO_CALL and not self.policy.is_decided(play)
        )

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        cdef Reading reading
        self._read(play, &reading)
        return play.pot * self._per_point(&reading, self._output(play, seat))

    cdef void learn(self, const Play* positions, int length, const Play* end) noexcept nogil:
        cdef Reading reading
        cdef float targets[MAX_SIDES]
        cdef float back[MAX_WIDTH]
        cdef float all_back[MAX_WIDTH]
        cdef float error
        cdef int index, seat, output, unit
        for seat in range(self.hasp.sides):
            targets[seat] = self.policy.merit(end, seat) / end.pot
        for index in range(length - 1, -1, -1):
            self._read(&positions[index], &reading)
            memset(all_back, 0, sizeof(all_back))
            for seat in range(self.hasp.sides):
                output = self._output(&positions[index], seat)
                error = targets[seat] - self._per_point(&reading, output)
                self.network.push_back(self.gradient, output, reading.hidden, error, back)
                for unit in range(self.network.width):
                    all_back[unit] += back[unit]
                targets[seat] -= (1 - TRACE) * error
            self.gradient.add_to_rows(reading.rows, reading.count, all_back)
