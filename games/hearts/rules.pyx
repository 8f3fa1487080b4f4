"""The rules of one round of Hearts, valued by what its result does to the match."""

cimport cython

from facedown.engine.bits cimport below, count, either, has, lowest, only
from facedown.engine.game cimport CONCEALED, News, State, Turn
from facedown.engine.rng cimport Rng, draw_member
from facedown.engine.tricks.odds cimport set_scale, stake_of, stretched, win_chances
from facedown.engine.tricks.passing cimport PASSED, PASSING, open_passing, pass_card, passable
from facedown.engine.tricks.play cimport (
    NO_CALL, OVER, PLAYING, TRUMP_CLASS, free_leads, note_forced_lead, open_trick, play_card,
    playable, seat_after, suit_cards,
)
from facedown.engine.tricks.playout cimport finish_random_trick, play_random_trick_from
from facedown.engine.tricks.position cimport TrickPosition
from facedown.engine.tricks.tells cimport leave_tell

from facedown.games.hearts import tuning
from facedown.v1.hearts_pb2 import MOON_ADD, MOON_CHOOSE, MOON_SUBTRACT

CARDS_PASSED = PASSED

cdef dict MOONS = {MOON_ADD: ADD, MOON_SUBTRACT: SUBTRACT, MOON_CHOOSE: CHOOSE}
# By players: the twos that are left out, so that the cards deal evenly.
cdef dict LEFT_OUT = {3: only(SUIT_WIDTH), 4: 0, 5: only(SUIT_WIDTH) | only(0)}


cdef inline uint64_t legal(const Play* play) noexcept nogil:
    if play.phase == PLAYING:
        return playable(play, play.hands[play.seat], play.led)
    if play.phase == PASSING:
        return passable(play)
    return only(ADD) | only(SUBTRACT) if play.phase == SHOOTING else 0


cdef inline void leave_queen_signs(Play* play, int card) noexcept nogil:
    cdef uint64_t spades = suit_cards(SPADES)
    cdef bint could_drop = (not has(play.led, card)) | ((play.led & spades) != 0)
    cdef bint spared = could_drop & (not has(play.beats, SQ)) & (not play.must_ruff)
    cdef bint led_low = (play.in_trick == 0) & has(spades & below(SQ), card)
    play.tells[play.seat][TRUMP_CLASS] |= SPARED_QUEEN * spared + LED_LOW_SPADE * led_low


@cython.final
cdef class Hearts(TrickGame):
    """`rules` have every option filled in, and `scores` are those before the round."""

    def __init__(self, rules, int pass_to, scores=(), int rounds_after=0):
        cdef uint64_t penalties = suit_cards(HEARTS) | only(SQ)
        cdef float totals[MOST_SEATS]
        cdef int seats = rules.players, seat
        if seats not in LEFT_OUT or not 0 <= pass_to < seats or rounds_after < 0:
            raise ValueError("no such round")
        cdef uint64_t deck = below(52) & ~<uint64_t>LEFT_OUT[seats]
        TrickGame.__init__(self, seats, count(deck) // seats, deck, False, PASSED * seats + 1, 17)
        self.pass_to, self.secret_phases = pass_to, only(PASSING)
        self.opener, self.moon = lowest(deck), MOONS[rules.moon]
        self.jack = only(DJ) if rules.jack_of_diamonds else 0
        self.counters = penalties | self.jack
        self.breakers = penalties if rules.queen_breaks_hearts else suit_cards(HEARTS)
        self.first_discards = 0 if rules.points_on_first_trick else self.deck & ~penalties
        self.target, self.rounds_after = rules.target_score, rounds_after
        self.round_variance, self.rise_per_round = tuning.PACES[seats]
        scores = scores or [0] * seats
        for seat in range(seats):
            self.scores[seat], totals[seat] = scores[seat], -scores[seat]
        cdef int highest = max(scores), relief = JACK_POINTS if self.jack else 0
        cdef int fall = 0 if self.moon == ADD else MOON
        set_scale(
            &self.scale, totals, seats, MOON - relief,
            self._variance(highest + MOON), self._variance(highest + relief - fall),
        )
        variance = self.round_variance + self._variance(highest + <int>self.rise_per_round)
        for seat in range(seats):
            stake = stake_of(totals, seats, seat, tuning.SWING, variance)
            self.stakes[seat] = min(stake / self.scale.span[seat], 1)

    def stake(self, int seat):
        """The seat's reward between a good round and a bad one."""
        return self.stakes[range(self.seats)[seat]]

    def points(self, uint64_t cards):
        """What these cards count."""
        return self._tally(cards) % JACK_MARK + (JACK_POINTS if cards & self.jack else 0)

    def is_broken(self, TrickPosition position not None):
        return (position.gone & self.breakers) != 0

    def result(self, TrickPosition position not None):
        """What each seat adds to its score for a finished round, and who shot the moon."""
        cdef const Play* play = <const Play*>&position.state
        cdef int gains[MOST_SEATS]
        cdef int shooter = moon_shooter(play)
        if position.game.seats != self.seats:
            raise ValueError("the position is of another game")
        count_gains(play, self.moon_of(play), gains)
        return [gains[seat] for seat in range(self.seats)], shooter if shooter >= 0 else None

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
        for seat in range(self.seats):
            leader = seat if has(play.hands[seat], self.opener) else leader
        open_trick(play, leader)
        play.phase, play.led, play.must_ruff = PLAYING, only(self.opener), self.first_discards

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
        if play.phase == SHOOTING:
            play.phase, play.caller, play.calls[play.seat] = OVER, play.seat, move
            return
        note_forced_lead(play, move)
        leave_tell(play, move)
        leave_queen_signs(play, move)
        cdef uint64_t trick = play_card(play, move)
        if trick:
            play.points[play.winner] += self._tally(trick)
            play.must_ruff = 0
            play.led = free_leads(play.gone, suit_cards(HEARTS), self.breakers)
            if play.tricks_left == 0:
                play.phase = OVER
                if self.moon == CHOOSE and moon_shooter(play) >= 0:
                    play.phase, play.seat = SHOOTING, moon_shooter(play)

    cdef float _variance(self, int highest) noexcept nogil:
        # Of the rounds after this one, if it leaves `highest` as the highest score.
        if highest >= self.target:
            return 0
        cdef float rounds = <float>1.2 + (self.target - highest) / self.rise_per_round
        return self.round_variance * min(rounds, <float>self.rounds_after)

    cdef int _forecast(self, const Play* play, int moon, int* gains, float* chances) noexcept nogil:
        # Each seat's gain and its chance of winning the match. Gives the sum of the gains.
        cdef float totals[MOST_SEATS]
        cdef int total = count_gains(play, moon, gains), highest = self.scores[0] + gains[0], seat
        for seat in range(self.seats):
            totals[seat] = -(self.scores[seat] + gains[seat])
            highest = max(highest, self.scores[seat] + gains[seat])
        win_chances(totals, self.seats, self._variance(highest), chances)
        return total

    cdef int moon_of(self, const Play* play) noexcept nogil:
        cdef int gains[MOST_SEATS]
        cdef float added[MOST_SEATS]
        cdef float subtracted[MOST_SEATS]
        if self.moon != CHOOSE:
            return self.moon
        if play.caller != NO_CALL:
            return play.calls[play.caller]
        cdef int shooter = moon_shooter(play)
        if shooter < 0:
            return ADD
        self._forecast(play, ADD, gains, added)
        self._forecast(play, SUBTRACT, gains, subtracted)
        return SUBTRACT if subtracted[shooter] > added[shooter] else ADD

    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil:
        cdef int gains[MOST_SEATS]
        cdef float chances[MOST_SEATS]
        cdef int total = self._forecast(play, self.moon_of(play), gains, chances), seat
        cdef float share = <float>1 / (self.seats - 1)
        for seat in range(self.seats):
            outcome.reward[seat] = stretched(&self.scale, seat, chances[seat])
            outcome.margin[seat] = (total - self.seats * gains[seat]) * share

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
        elif passing and (play.seat != seat or play.calls[seat_after(play, seat, self.seats - 1)]):
            # Only the first seat, which is the one that searches, recalls its own choices.
            news.size = CONCEALED
        return Turn(legal(play), play.seat)

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        # Only a moon is not chosen at random: the solver needs a result that is sure.
        cdef Play* play = <Play*>state
        cdef Rng local = rng[0]
        cdef uint64_t won[MOST_SEATS]
        cdef uint64_t cards, hand, gone
        cdef int seats = self.seats, leader, seat, _trick
        while play.tricks_left == self.tricks:
            self._make(play, lowest(draw_member(&local, legal(play))))
        won[0] = won[1] = won[2] = won[3] = won[4] = 0
        leader, gone = play.seat, play.gone
        if play.in_trick:
            leader = finish_random_trick(play, seats, &local, &cards)
            play.tricks_left -= 1
            won[leader] = play.trick | cards
            gone |= cards
        hand = play.hands[leader]
        for _trick in range(play.tricks_left):
            if not self.counters & ~gone:
                break
            hand = either(hand & free_leads(gone, suit_cards(HEARTS), self.breakers), hand)
            leader = play_random_trick_from(play, seats, &hand, &local, &cards)
            won[leader] |= cards
            gone |= cards
        for seat in range(seats):
            play.points[seat] += self._tally(won[seat])
        self._judge(play, outcome)
        rng[0] = local
