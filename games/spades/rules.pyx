"""The rules of one round of Spades, valued by what its result does to the match."""

cimport cython
from libc.math cimport sqrtf

from facedown.engine.bits cimport below, count, either, has, lowest, only
from facedown.engine.game cimport CONCEALED, News, State, Turn
from facedown.engine.rng cimport Rng, draw_member
from facedown.engine.tricks.odds cimport stake_of, win_chances
from facedown.engine.tricks.play cimport (
    NO_CALL, OVER, PLAYING, UNSEEN, free_leads, next_seat, note_forced_lead, play_card, playable,
    seat_after, suit_cards,
)
from facedown.engine.tricks.playout cimport finish_random_trick, play_random_trick_from
from facedown.engine.tricks.position cimport TrickPosition
from facedown.engine.tricks.tells cimport leave_tell

from facedown.games.spades import tuning

MOST_PASSED = 2

cdef float BAGS_A_ROUND = tuning.BAGS_A_ROUND, BAG_SPREAD = tuning.BAG_SPREAD
cdef float BAG_HORIZON = tuning.BAG_HORIZON


cdef inline int order_of(const Play* play, int seat) noexcept nogil:
    # From 0, for the seat left of the dealer.
    return seat_after(play, seat, play.seats - 1 - play.dealer)


cdef inline Turn turn_in(Spades game, const Play* play) noexcept nogil:
    if play.phase == PLAYING:
        return Turn(playable(play, play.hands[play.seat], play.led), play.seat)
    return Turn(game._calls(play), play.seat)


@cython.final
cdef class Spades(TrickGame):
    """`rules` have every option filled in, and `scores` and `bags` are those before the round.

    The cards of `deck` that are past the four suits are the highest trumps.
    """

    def __init__(self, rules, uint64_t deck, scores=(), bags=(), int rounds_after=0):
        cdef int seats = rules.players, side, seat
        cdef float totals[MOST_SEATS]
        self.partners, self.nil_pass = rules.partners, rules.nil_pass
        self.minimum_contract, self.bag_limit = rules.minimum_contract, rules.bag_limit
        if not (
            3 + self.partners <= seats <= MOST_SEATS and rounds_after >= 0 and self.bag_limit >= 0
            and 0 <= self.nil_pass <= MOST_PASSED * self.partners and not has(deck, UNSEEN)
            and 0 <= self.minimum_contract <= count(deck) // seats
        ):
            raise ValueError("no such round")
        cdef int tricks = count(deck) // seats, calls = 2 * seats * (1 + self.nil_pass)
        TrickGame.__init__(self, seats, tricks, deck, False, calls, tricks + 1 + self.nil_pass)
        self.sides, self.secret_phases = 2 if self.partners else seats, only(EXCHANGING)
        self.trumps = deck & (suit_cards(SPADES) | ~below(52))
        self.guarded = self.trumps if rules.spades_must_break else 0
        self.nil_tricks_help, self.nil_value = rules.nil_tricks_help, rules.nil_value
        self.ten_for_two_hundred, self.bag_penalty = rules.ten_for_two_hundred, rules.bag_penalty
        self.target, self.floor = rules.target_score, rules.floor_score
        self.rounds_after = rounds_after
        self.round_variance, self.rise_per_round = tuning.pace(rules)
        scores, bags = scores or [0] * self.sides, bags or [0] * self.sides
        for side in range(self.sides):
            self.scores[side], self.bags[side] = scores[side], bags[side]
            totals[side] = scores[side]
        rounds = 1 + min(max(self.target - max(scores), 0) / self.rise_per_round, rounds_after)
        swing, variance = tuning.AIMS[self.partners].swing, self.round_variance * rounds
        for side in range(self.sides):
            self.stakes[side] = stake_of(totals, self.sides, side, swing, variance)
        for seat in range(seats if rules.blind_nil else 0):
            if max(scores) - scores[self.side_of(seat)] >= BLIND_DEFICIT:
                self.trailing |= only(seat)

    def stake(self, int seat):
        """The seat's reward between a good round and a bad one."""
        return self.stakes[self.side_of(range(self.seats)[seat])]

    def progress(self, TrickPosition position not None, int side):
        """The side's contract, and the tricks that count towards it so far."""
        cdef const Play* play = <const Play*>&position.state
        position._check(side)
        return self.contract(play, side), self.counted(play, side)

    def result(self, TrickPosition position not None, int side, int bags):
        """What a side with these bags scores for its contract, nils, new bags and bags' penalty."""
        position._check(side)
        cdef Line line = self.line(<const Play*>&position.state, side)
        return line.contract_points, line.nil_points, line.bags, -self._penalty(bags + line.bags)

    def is_blindfolded(self, TrickPosition position not None, int seat):
        """Whether the seat may yet be asked for a blind nil, and so has not seen its cards."""
        cdef const Play* play = <const Play*>&position.state
        position._check(seat)
        waits = play.phase == BLIND and order_of(play, seat) >= order_of(play, play.seat)
        return waits and self._is_asked(play, seat)

    cdef Line line(self, const Play* play, int side) noexcept nogil:
        cdef int bid = self.contract(play, side), counted = self.counted(play, side)
        cdef Line line = Line(
            TRICK_POINTS * (bid if counted >= bid else -bid), self._nil_points(play, side),
            play.taken[side] - min(counted, bid),
        )
        if self.partners:
            line.nil_points += self._nil_points(play, side ^ 2)
            line.bags += play.taken[side ^ 2]
        if self.ten_for_two_hundred and BIG_CONTRACT <= bid <= counted:
            line.contract_points = BIG_CONTRACT_POINTS
        return line

    cdef int _nil_points(self, const Play* play, int seat) noexcept nogil:
        cdef int stake = self.nil_value * (play.calls[seat] == NIL) * (1 + has(play.blind, seat))
        return -stake if play.taken[seat] else stake

    cdef int _penalty(self, int bags) noexcept nogil:
        return self.bag_penalty * (bags // self.bag_limit) if self.bag_limit else 0

    cdef float _owed_for(self, int bags, float rounds) noexcept nogil:
        # The penalties to expect: a smooth step for each limit that the bags to come may reach.
        if not (self.bag_limit and rounds):
            return 0
        rounds = min(rounds, BAG_HORIZON)
        cdef float width = BAG_SPREAD * sqrtf(rounds), owed = 0, share
        cdef float beyond = bags % self.bag_limit + BAGS_A_ROUND * rounds + (1 + width) / 2
        while beyond > self.bag_limit:
            beyond -= self.bag_limit
            share = min(beyond / width, <float>1)
            owed += share * share * (3 - 2 * share)
        return self.bag_penalty * owed

    cdef void begin(self, Play* play, int turned_up) noexcept nogil:
        play.trumps = self.trumps
        play.led = ~self.guarded
        self._move_on(play, 0)

    cdef int surplus(self, const Play* play, int seat) noexcept nogil:
        # Between a nil's parcel and the one that comes back, its partner is to move.
        return (play.parcels & 1) * self.nil_pass * ((seat == play.seat) - (seat == play.seat ^ 2))

    cdef bint _is_asked(self, const Play* play, int seat) noexcept nogil:
        return has(self.trailing, seat) and not (self.partners and has(play.blind, seat ^ 2))

    cdef uint64_t _calls(self, const Play* play) noexcept nogil:
        # The legal moves, in any phase but the play.
        cdef int other = play.calls[play.seat ^ 2] if self.partners else NO_CALL
        if play.phase == BIDDING and other == NO_CALL:
            return below(self.tricks + 1)
        if play.phase == BIDDING:
            return below(self.tricks + 1 - other) & ~below(max(self.minimum_contract - other, 0))
        if play.phase == EXCHANGING:
            return play.hands[play.seat] & ~play.trick
        return only(LOOK) | only(BLIND_NIL) if play.phase == BLIND else 0

    cdef void _move_on(self, Play* play, int asked) noexcept nogil:
        # Finds the next phase and seat. So many seats are past being asked for a blind nil.
        cdef int first = next_seat(play, play.dealer), parcels = 0, order, seat
        for order in range(asked, self.seats):
            play.phase, play.seat = BLIND, seat_after(play, first, order)
            if self._is_asked(play, play.seat):
                return
        for order in range(self.seats):
            play.phase, play.seat = BIDDING, seat_after(play, first, order)
            if play.calls[play.seat] == NO_CALL:
                return
        for order in range(self.seats if self.nil_pass else 0):
            seat = seat_after(play, first, order)
            parcels += 2 * (play.calls[seat] == NIL)
            if parcels > play.parcels:
                play.phase, play.seat = EXCHANGING, seat ^ 2 * (play.parcels & 1)
                return
        play.phase, play.seat = PLAYING, first

    cdef void _call(self, Play* play, int move) noexcept nogil:
        cdef int seat = play.seat, asked = self.seats
        if play.phase == BIDDING:
            play.calls[seat] = move
        elif play.phase == BLIND:
            asked = order_of(play, seat) + 1
            if move == BLIND_NIL:
                play.calls[seat] = NIL
                play.blind |= only(seat)
        else:
            # A parcel lies in `trick`, and stays in its hand, until it is whole.
            if move != UNSEEN:
                play.trick |= only(move)
                if count(play.trick) < self.nil_pass:
                    return
            play.hands[seat] ^= play.trick
            play.hands[seat ^ 2] ^= play.trick
            play.trick = 0
            play.parcels += 1
        self._move_on(play, asked)

    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil:
        cdef int gains[MOST_SEATS]
        cdef int bags[MOST_SEATS]
        cdef float totals[MOST_SEATS]
        cdef float chances[MOST_SEATS]
        cdef Line line
        cdef int side, seat, score, high = 0, low = 0, leaders = 0, all_gains = 0
        for side in range(self.sides):
            line = self.line(play, side)
            bags[side] = self.bags[side] + line.bags
            gains[side] = line.contract_points + line.nil_points + line.bags
            gains[side] -= self._penalty(bags[side])
            all_gains += gains[side]
            totals[side] = score = self.scores[side] + gains[side]
            if side == 0 or score > high:
                high, leaders = score, 0
            leaders += score == high
            low = min(low, score) if side else score
        # Scores mostly rise, so the floor is further off than it looks.
        cdef int way = min(self.target - high, 4 * (low - self.floor))
        cdef float rounds = <float>0.8 + way / self.rise_per_round if way > 0 else leaders > 1
        rounds = min(rounds, <float>self.rounds_after)
        for side in range(self.sides):
            totals[side] -= self._owed_for(bags[side], rounds)
        win_chances(totals, self.sides, self.round_variance * rounds, chances)
        for seat in range(self.seats):
            side = self.side_of(seat)
            outcome.reward[seat] = chances[side]
            outcome.margin[seat] = <float>(self.sides * gains[side] - all_gains) / (self.sides - 1)

    cdef Turn turn(self, const State* state) noexcept nogil:
        return turn_in(self, <const Play*>state)

    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil:
        cdef Play* play = <Play*>state
        news.size = CONCEALED if play.phase == EXCHANGING else 0
        if play.phase != PLAYING:
            self._call(play, move)
            return turn_in(self, play)
        note_forced_lead(play, move)
        leave_tell(play, move)
        if play_card(play, move):
            play.led = free_leads(play.gone, self.guarded, play.trumps)
            if play.tricks_left == 0:
                play.phase = OVER
        return turn_in(self, play)

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        cdef Play* play = <Play*>state
        cdef Rng local = rng[0]
        cdef uint64_t cards, hand, gone
        cdef int seats = self.seats, leader, _trick
        while play.phase != PLAYING and play.phase != OVER:
            self._call(play, lowest(draw_member(&local, self._calls(play))))
        leader, gone = play.seat, play.gone
        if play.in_trick:
            leader = finish_random_trick(play, seats, &local, &cards)
            play.taken[leader] += 1
            play.tricks_left -= 1
            gone |= cards
        hand = play.hands[leader]
        for _trick in range(play.tricks_left):
            hand = either(hand & free_leads(gone, self.guarded, play.trumps), hand)
            leader = play_random_trick_from(play, seats, &hand, &local, &cards)
            play.taken[leader] += 1
            gone |= cards
        self._judge(play, outcome)
        rng[0] = local
