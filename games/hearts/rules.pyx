"""The rules of one round of Hearts, valued by what its result does to the match."""

cimport cython

from facedown.engine.bits cimport below, count, either, has, lowest, only
from facedown.engine.game cimport CONCEALED, News, State, Turn
from facedown.engine.rng cimport Rng, draw_member
from facedown.engine.tricks.odds cimport set_scale, stretched, win_chances
from facedown.engine.tricks.passing cimport PASSED, PASSING, open_passing, pass_card, passable
from facedown.engine.tricks.play cimport (
    OVER, PLAYING, free_leads, note_forced_lead, open_trick, play_card, playable, suit_cards,
)
from facedown.engine.tricks.playout cimport finish_random_trick, play_random_trick_from
from facedown.engine.tricks.position cimport TrickPosition

CARDS_PASSED = PASSED

# Between equal players: the variance that a round adds to a score, as the others' chances feel it,
# and how fast the highest score climbs.
cdef float ROUND_VARIANCE = 52
cdef float RISE_PER_ROUND = 8.7


cdef inline uint64_t legal(const Play* play) noexcept nogil:
    if play.phase == PLAYING:
        return playable(play, play.hands[play.seat], play.led)
    return passable(play) if play.phase == PASSING else 0


@cython.final
cdef class Hearts(TrickGame):
    """`rules` are complete, and `scores` are those before the round."""

    def __init__(self, rules, int pass_to, scores=(0, 0, 0, 0), int rounds_after=0):
        cdef uint64_t penalties = suit_cards(HEARTS) | only(SQ)
        cdef float totals[SEATS]
        if not 0 <= pass_to < SEATS or rounds_after < 0:
            raise ValueError("no such round")
        TrickGame.__init__(self, SEATS, 13, below(52), False, PASSED * SEATS, 13)
        self.pass_to = pass_to
        self.jack = only(DJ) if rules.jack_of_diamonds else 0
        self.counters = penalties | self.jack
        self.breakers = penalties if rules.queen_breaks_hearts else suit_cards(HEARTS)
        self.first_discards = 0 if rules.points_on_first_trick else self.deck & ~penalties
        self.scores, self.target, self.rounds_after = scores, rules.target_score, rounds_after
        totals = [-score for score in scores]
        cdef int highest = max(scores), relief = JACK_POINTS if self.jack else 0
        set_scale(
            &self.scale, totals, SEATS, MOON - relief,
            self._variance(highest + MOON), self._variance(highest + relief),
        )

    def points(self, uint64_t cards):
        """What these cards count."""
        return self._tally(cards) % JACK_MARK + (JACK_POINTS if cards & self.jack else 0)

    def is_broken(self, TrickPosition position not None):
        return (position.gone & self.breakers) != 0

    def result(self, TrickPosition position not None):
        """What each seat adds to its score for a finished round, and who shot the moon."""
        cdef const Play* play = <const Play*>&position.state
        cdef int gains[SEATS]
        count_gains(play, gains)
        shooters = [seat for seat in range(SEATS) if penalty(play, seat) == MOON]
        return gains, shooters[0] if shooters else None

    cdef void begin(self, Play* play, int turned_up) noexcept nogil:
        play.harmless = self.first_discards
        if self.pass_to:
            open_passing(play)
        else:
            self._open_play(play)

    cdef void dealt(self, Play* play) noexcept nogil:
        if play.phase == PLAYING:
            self._open_play(play)

    cdef void _open_play(self, Play* play) noexcept nogil:
        # An onlooker has no hands, and names the leader by the dealer.
        cdef int leader = play.seat, seat
        for seat in range(SEATS):
            leader = seat if has(play.hands[seat], C2) else leader
        open_trick(play, leader)
        play.phase, play.led, play.must_ruff = PLAYING, only(C2), self.first_discards

    cdef int _tally(self, uint64_t cards) noexcept nogil:
        return (
            count(cards & suit_cards(HEARTS)) + QUEEN_POINTS * has(cards, SQ)
            + JACK_MARK * has(cards & self.jack, DJ)
        )

    cdef void _make(self, Play* play, int move) noexcept nogil:
        if play.phase == PASSING:
            if pass_card(play, move, self.pass_to):
                self._open_play(play)
            return
        note_forced_lead(play, move)
        cdef uint64_t trick = play_card(play, move)
        if trick:
            play.points[play.winner] += self._tally(trick)
            play.must_ruff = 0
            play.led = free_leads(play.gone, suit_cards(HEARTS), self.breakers)
            if play.tricks_left == 0:
                play.phase = OVER

    cdef float _variance(self, int highest) noexcept nogil:
        # Of the rounds after this one, if it leaves `highest` as the highest score.
        if highest >= self.target:
            return 0
        cdef float rounds = <float>1.2 + (self.target - highest) / RISE_PER_ROUND
        return ROUND_VARIANCE * min(rounds, <float>self.rounds_after)

    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil:
        cdef int gains[SEATS]
        cdef float totals[SEATS]
        cdef float chances[SEATS]
        cdef int total = count_gains(play, gains), highest = self.scores[0] + gains[0], seat
        for seat in range(SEATS):
            totals[seat] = -(self.scores[seat] + gains[seat])
            highest = max(highest, self.scores[seat] + gains[seat])
        win_chances(totals, SEATS, self._variance(highest), chances)
        for seat in range(SEATS):
            outcome.reward[seat] = stretched(&self.scale, seat, chances[seat])
            outcome.margin[seat] = (total - SEATS * gains[seat]) * <float>(1.0 / (SEATS - 1))

    cdef Turn turn(self, const State* state) noexcept nogil:
        return Turn(legal(<const Play*>state), (<const Play*>state).seat)

    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil:
        cdef Play* play = <Play*>state
        cdef int seat = play.seat
        cdef bint passing = play.phase == PASSING
        self._make(play, move)
        news.size = 0
        if passing and play.phase == PLAYING:
            news.size, news.facts[0] = 1, play.seat
        elif passing and (play.seat != seat or play.calls[(seat + SEATS - 1) % SEATS]):
            # Only the first seat, which is the one that searches, recalls its own choices.
            news.size = CONCEALED
        return Turn(legal(play), play.seat)

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        cdef Play* play = <Play*>state
        cdef Rng local = rng[0]
        cdef uint64_t won[SEATS]
        cdef uint64_t cards, hand, gone
        cdef int leader, seat, _trick
        while play.tricks_left == self.tricks:
            self._make(play, lowest(draw_member(&local, legal(play))))
        won[0] = won[1] = won[2] = won[3] = 0
        leader, gone = play.seat, play.gone
        if play.in_trick:
            leader = finish_random_trick(play, SEATS, &local, &cards)
            play.tricks_left -= 1
            won[leader] = play.trick | cards
            gone |= cards
        hand = play.hands[leader]
        for _trick in range(play.tricks_left):
            if not self.counters & ~gone:
                break
            hand = either(hand & free_leads(gone, suit_cards(HEARTS), self.breakers), hand)
            leader = play_random_trick_from(play, SEATS, &hand, &local, &cards)
            won[leader] |= cards
            gone |= cards
        for seat in range(SEATS):
            play.points[seat] += self._tally(won[seat])
        self._judge(play, outcome)
        rng[0] = local
