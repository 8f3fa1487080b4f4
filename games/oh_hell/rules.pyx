"""The rules of Oh Hell."""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport below, lowest, only
from facedown.engine.game cimport News, State, Turn
from facedown.engine.rng cimport Rng, draw_member
from facedown.engine.tricks.odds cimport set_scale, stretched, win_chances
from facedown.engine.tricks.position cimport TrickPosition
from facedown.engine.tricks.play cimport (
    OVER, PLAYING, SUIT_WIDTH, Play, next_seat, play_card, playable, suit_cards,
)
from facedown.engine.tricks.playout cimport finish_random_trick, play_random_trick

BID_BONUS = BONUS


cdef inline uint64_t legal(const Play* play, bint hook) noexcept nogil:
    cdef int unbid = play.tricks_left, seat
    if play.phase != BIDDING:
        return playable(play, play.hands[play.seat], play.led) if play.phase == PLAYING else 0
    if play.seat != play.dealer or not hook:
        return below(play.tricks_left + 1)
    for seat in range(play.seats):
        unbid -= max(play.calls[seat], 0)
    return below(play.tricks_left + 1) ^ (only(unbid) if unbid >= 0 else 0)


cdef inline void make(Play* play, int move) noexcept nogil:
    if play.phase == BIDDING:
        play.calls[play.seat] = move
        if play.seat == play.dealer:
            play.phase = PLAYING
        play.seat = next_seat(play, play.seat)
    elif play_card(play, move) and play.tricks_left == 0:
        play.phase = OVER


@cython.final
cdef class OhHell(TrickGame):
    """With `totals`, the match's scores so far, rewards are chances of winning that match."""

    def __init__(
        self, int seats, int tricks, bint hook=True, bint trumps=True, int scoring=TRICKS,
        totals=(), float variance=0,
    ):
        cdef float leads[MAX_SEATS]
        cdef int best = tricks + BONUS, seat
        if seats < 3 or not TRICKS <= scoring <= PENALTY or len(totals) not in (0, seats):
            raise ValueError("no such game")
        TrickGame.__init__(self, seats, tricks, below(4 * SUIT_WIDTH), trumps, seats, tricks + 1)
        self.hook, self.scoring, self.is_usual = hook, scoring, trumps and scoring == TRICKS
        self.worst = -tricks if scoring == PENALTY else 0
        self.per_point = 1.0 / (best - self.worst)
        self.in_match, self.variance = len(totals) > 0, variance
        for seat in range(seats):
            leads[seat] = self.totals[seat] = totals[seat] if self.in_match else 0
            self.scale.floor[seat] = <float>self.worst / best
            self.scale.span[seat] = 1 - self.scale.floor[seat]
        if self.in_match:
            set_scale(&self.scale, leads, seats, best - self.worst, variance, variance)

    def scores(self, TrickPosition position not None):
        """What each seat scores for a finished deal."""
        return [self.score(<const Play*>&position.state, seat) for seat in range(self.seats)]

    cdef void begin(self, Play* play, int turned_up) noexcept nogil:
        play.phase = BIDDING
        play.trumps = suit_cards(turned_up // SUIT_WIDTH) if turned_up >= 0 else 0

    cdef void _judge_match(self, Outcome* outcome) noexcept nogil:
        cdef float totals[MAX_SEATS]
        cdef float chances[MAX_SEATS]
        cdef int seat
        for seat in range(self.seats):
            totals[seat] = self.totals[seat] + outcome.margin[seat]
        win_chances(totals, self.seats, self.variance, chances)
        for seat in range(self.seats):
            outcome.reward[seat] = stretched(&self.scale, seat, chances[seat])

    cdef Turn turn(self, const State* state) noexcept nogil:
        return Turn(legal(<const Play*>state, self.hook), (<const Play*>state).seat)

    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil:
        make(<Play*>state, move)
        news.size = 0
        return Turn(legal(<Play*>state, self.hook), (<Play*>state).seat)

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        cdef Play* play = <Play*>state
        cdef Rng local = rng[0]
        cdef uint64_t cards, hand
        cdef int seat, _trick
        while play.phase == BIDDING:
            make(play, lowest(draw_member(&local, legal(play, self.hook))))
        seat = play.seat
        if play.in_trick:
            seat = finish_random_trick(play, self.seats, &local, &cards)
            play.taken[seat] += 1
            play.tricks_left -= 1
        hand = play.hands[seat]
        for _trick in range(play.tricks_left):
            seat = play_random_trick(play, self.seats, &hand, &local, &cards)
            play.taken[seat] += 1
        for seat in range(self.seats):
            outcome.margin[seat] = self.score(play, seat)
            outcome.reward[seat] = (outcome.margin[seat] - self.worst) * self.per_point
        if self.in_match:
            self._judge_match(outcome)
        rng[0] = local
