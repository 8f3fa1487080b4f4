"""Two policies at one table: to compare them, or to train a best response to one that is frozen."""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport count, has
from facedown.engine.game cimport News, Outcome, State, Turn
from facedown.engine.rng cimport Rng, draw, draw_members
from facedown.engine.tricks.play cimport Play
from facedown.search.tricks.decision cimport Features
from facedown.search.tricks.policy cimport Policy

# Logits that are so much further apart leave next to nothing to chance.
cdef float GREEDY = 1000


@cython.final
cdef class Rivals(Policy):
    """`ours` plays the set of `seats`. At the others, `theirs` always plays its best move."""

    cdef Policy ours, theirs
    cdef uint64_t seats
    cdef float sharpness            # of `ours`

    def __cinit__(
        self, game, network, Policy ours not None, Policy theirs not None, uint64_t seats
    ):
        if not (ours.game is theirs.game is game and ours.network is network):
            raise ValueError("the policies are of another game")
        self.ours, self.theirs, self.seats, self.sharpness = ours, theirs, seats, 1
        self.plain, self.noise = ours.plain, ours.noise
        self.counts_tricks, self.signals = ours.counts_tricks, ours.signals

    def duel(self, Rng seed, int deals, int first_cards=0):
        """By deal: half of what our seats gain over the same seats with the policies swapped.

        Each is a pair of the mean value and margin. Both policies play their best moves.
        `first_cards` is as for `SelfPlay`.
        """
        cdef Rivals table = Rivals(self.game, self.network, self.ours, self.theirs, self.seats)
        cdef State deal
        cdef Outcome outcomes[2]
        cdef int swapped
        if not 0 <= first_cards <= self.game.tricks:
            raise ValueError("no such number of cards")
        seats = range(self.game.seats)
        signs = [1 if has(self.seats, seat) else -1 for seat in seats]
        spans = [self.game.scale.span[seat] for seat in seats]
        table.sharpness, gains = GREEDY, []
        for _ in range(deals):
            self.game.deal_round(&deal, &seed)
            luck = draw(&seed)
            for swapped in range(2):
                table.seats = ~self.seats if swapped else self.seats
                table._play(deal, luck, first_cards, &outcomes[swapped])
            value = margin = 0.0
            for seat in seats:
                weight = signs[seat] / (2.0 * self.game.seats)
                gain = outcomes[0].reward[seat] - outcomes[1].reward[seat]
                value += weight * spans[seat] * gain
                margin += weight * (outcomes[0].margin[seat] - outcomes[1].margin[seat])
            gains.append((value, margin))
        return gains

    cdef void _play(self, State state, Rng luck, int first_cards, Outcome* outcome) noexcept:
        cdef State seen = state
        cdef Turn turn = self.game.turn(&state)
        cdef uint64_t hand = (<Play*>&state).hands[turn.seat]
        cdef News news
        if first_cards:
            (<Play*>&seen).hands[turn.seat] = draw_members(&luck, &hand, first_cards)
            turn = self.game.apply(&state, self.choose(&seen, turn.legal, luck), &luck, &news)
        while turn.legal:
            turn = self.game.apply(&state, self.choose(&state, turn.legal, luck), &luck, &news)
        self.game.playout(&state, &luck, outcome)

    cdef void rate(self, const State* state, uint64_t legal, float* logits) noexcept nogil:
        cdef float sharpness = self.sharpness
        cdef int option
        if has(self.seats, (<const Play*>state).seat):
            self.ours.rate(state, legal, logits)
        else:
            sharpness = GREEDY
            self.theirs.rate(state, legal, logits)
        for option in range(count(legal)):
            logits[option] *= sharpness

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        self.ours.describe(play, legal, features)

    cdef bint is_decided(self, const Play* play) noexcept nogil:
        return self.ours.is_decided(play)

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        return self.ours.merit(play, seat)

    cdef float stake(self, const Play* play) noexcept nogil:
        return self.ours.stake(play)
