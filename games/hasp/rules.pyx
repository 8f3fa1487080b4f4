"""The rules of one round of Hasp, valued by what its result does to the match."""

cimport cython
from libc.string cimport memcpy

from facedown.engine.bits cimport all_if, below, has, lowest, only
from facedown.engine.game cimport News, State, Turn
from facedown.games.hasp.odds cimport Odds
from facedown.engine.rng cimport Rng, draw_member
from facedown.engine.tricks.position cimport TrickPosition
from facedown.engine.tricks.play cimport (
    NO_CALL, OVER, PLAYING, SUIT_WIDTH, play_card, playable, suit_cards,
)
from facedown.engine.tricks.playout cimport finish_random_trick, play_random_trick
from facedown.engine.tricks.tells cimport leave_tell

from facedown.games.hasp.odds import odds_for


cdef inline uint64_t shown_by(int call) noexcept nogil:
    return <uint64_t>(3 * (call == MINOR) + 4 * (call == GREAT)) << V7


cdef inline void set_trumps(Play* play, int suit) noexcept nogil:
    play.trumps = play.must_ruff = (suit_cards(suit) & below(V7)) | (below(4) << V7)
    play.phase = PREDICTING


cdef inline uint64_t legal(const Play* play) noexcept nogil:
    cdef uint64_t hand = play.hands[play.seat]
    if play.phase == PLAYING:
        return playable(play, hand, play.led)
    if play.phase == PREDICTING:
        return (
            only(PASS)
            | <uint64_t>(not shown_by(MINOR) & ~hand) << MINOR
            | <uint64_t>(not shown_by(GREAT) & ~hand) << GREAT
            | (only(ALL) | only(NONE)) & all_if(play.caller == NO_CALL)
        )
    return below(VILLAGE + 1) if play.phase == NAMING else 0


@cython.final
cdef class Hasp(TrickGame):
    """`values` gives the points of every card in play, by number."""

    def __init__(self, int seats, dict values, bint ties_to_defenders):
        cdef int card, value, cards, seat
        if not 2 <= seats <= 4 or len(values) != 12 + 4 * seats:
            raise ValueError("no such game")
        self.ties_to_defenders = ties_to_defenders
        for card, value in values.items():
            if not (0 <= card < V7 + 4 and card % SUIT_WIDTH < 6 and 0 <= value < 1 << VALUE_BITS):
                raise ValueError("no such card or value")
            self.deck |= only(card)
            self.values[card] = value
            self.total += value
            for cards in range(64):
                self.sums[card // SUIT_WIDTH][cards] += value * has(cards, card % SUIT_WIDTH)
        TrickGame.__init__(self, seats, 7, self.deck, seats < 4, seats + 1, NONE + 1)
        self.sides = 3 if seats == 3 else 2
        for seat in range(seats):
            self.side[seat] = seat % self.sides

    def at_score(self, list needs, int side, int top_pot):
        """This game with rewards for a match in which the sides lack `needs` points.

        A reward is the chance of winning the match, stretched so that a round with the pot
        `top_pot` spans 0 to 1. Returns the game, and the floor and span that undo it for `side`.
        """
        cdef Hasp game = Hasp.__new__(Hasp)
        cdef double chances[8][MAX_POT + 1]
        cdef int after[MAX_SIDES]
        cdef int us, other, scorers, pot
        cdef double low, span
        if len(needs) != self.sides or min(needs) < 1 or not 1 <= top_pot <= MAX_POT:
            raise ValueError("no such score")
        cdef Odds odds = odds_for(self.sides, max(needs))
        game.seats, game.tricks, game.deck = self.seats, self.tricks, self.deck
        game.sides, game.total, game.scale = self.sides, self.total, self.scale
        game.ties_to_defenders = self.ties_to_defenders
        memcpy(game.side, self.side, sizeof(self.side))
        memcpy(game.values, self.values, sizeof(self.values))
        memcpy(game.sums, self.sums, sizeof(self.sums))
        for us in range(self.sides):
            game.needs[us] = needs[us]
        scale = None
        for us in range(self.sides):
            for scorers in range(1 << self.sides):
                for pot in range(1, top_pot + 1):
                    for other in range(self.sides):
                        after[other] = game.needs[other] - pot * has(scorers, other)
                    chances[scorers][pot] = odds.chance(after, us)
            low = chances[below(self.sides) ^ only(us)][top_pot]
            for other in range(self.sides):
                low = min(low, chances[only(other)][top_pot])
            span = chances[only(us)][top_pot] - low
            # When the match is as good as decided, rounding would be all that is left of it.
            for scorers in range(1 << self.sides):
                for pot in range(1, top_pot + 1):
                    game.rewards[scorers][pot][us] = (
                        min(max((chances[scorers][pot] - low) / span, 0.0), 1.0)
                        if span > 1e-9 else 0.5
                    )
            if us == side:
                scale = (low, max(span, 0.0))
        return game, scale[0], scale[1]

    def result(self, TrickPosition position not None):
        """Why a finished round ended, and the match points that each side gains."""
        cdef const Play* play = <const Play*>&position.state
        if play.phase != OVER or position.game.seats != self.seats:
            raise ValueError("the round is not over")
        if play.caller != NO_CALL:
            reason = "call_broken" if self._breaks_call(play, play.winner) else "call_made"
        else:
            points = position.points[:self.sides]
            reason = "tie" if points.count(max(points)) > 1 else "points"
        return reason, [play.pot * has(self._scorers(play), side) for side in range(self.sides)]

    cdef void begin(self, Play* play, int turned_up) noexcept nogil:
        play.pot = 1
        play.phase = NAMING
        if turned_up >= 0:
            set_trumps(play, turned_up // SUIT_WIDTH)

    cdef uint64_t shown(self, const Play* play, int seat) noexcept nogil:
        return shown_by(play.calls[seat])

    cdef bint _breaks_call(self, const Play* play, int taker) noexcept nogil:
        if play.caller == NO_CALL:
            return False
        return (self.side[taker] == self.side[play.caller]) != (play.calls[play.caller] == ALL)

    cdef void _make(self, Play* play, int move) noexcept nogil:
        cdef uint64_t trick
        if play.phase == PLAYING:
            leave_tell(play, move)
            trick = play_card(play, move)
            if trick:
                play.points[self.side[play.winner]] += self.points_in(trick)
                if play.tricks_left == 0 or self._breaks_call(play, play.winner):
                    play.phase = OVER
            elif play.calls[play.seat] == NO_CALL:
                play.phase = PREDICTING
        elif play.phase == PREDICTING:
            play.calls[play.seat] = move
            play.pot += (move + 1) >> 1
            play.caller = play.seat if move >= ALL else play.caller
            play.phase = PLAYING
        else:
            set_trumps(play, move)

    cdef int _scorers(self, const Play* play) noexcept nogil:
        # The set of sides that score a finished round.
        cdef int first = play.points[0], second = play.points[1], third = play.points[2], scorers
        if play.caller != NO_CALL:
            scorers = 1 << self.side[play.caller]
            return scorers ^ <int>(below(self.sides) & all_if(self._breaks_call(play, play.winner)))
        scorers = (
            (first > max(second, third))
            | (second > max(first, third)) << 1
            | (third > max(first, second)) << 2
        )
        return 1 << self.side[play.dealer] if self.ties_to_defenders and not scorers else scorers

    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil:
        cdef int scorers = self._scorers(play), seat, side
        cdef int taken = play.points[0] + play.points[1] + play.points[2]
        # Card points count towards the margin only where they decide the round.
        cdef float per_point = <float>(play.caller == NO_CALL) / self.total
        # A call that is broken sooner is broken more surely.
        cdef float gain = play.pot + <float>0.01 * play.tricks_left
        for seat in range(self.seats):
            side = self.side[seat]
            outcome.reward[seat] = self.rewards[scorers][play.pot][side]
            outcome.margin[seat] = (
                gain * (2 * has(scorers, side) - (scorers != 0))
                + per_point * (2 * play.points[side] - taken)
            )

    cdef Turn turn(self, const State* state) noexcept nogil:
        return Turn(legal(<const Play*>state), (<const Play*>state).seat)

    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil:
        self._make(<Play*>state, move)
        news.size = 0
        return Turn(legal(<Play*>state), (<Play*>state).seat)

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        cdef Play* play = <Play*>state
        cdef Rng local = rng[0]
        # The predictions are made during the first trick.
        while play.phase != OVER and play.tricks_left == self.tricks:
            self._make(play, lowest(draw_member(&local, legal(play))))
        if play.phase != OVER:
            play_random_tricks(self, play, &local)
        self._judge(play, outcome)
        rng[0] = local


cdef inline void play_random_tricks(Hasp game, Play* play, Rng* rng) noexcept nogil:
    cdef uint64_t won[MAX_SIDES]
    cdef uint64_t cards, begun = play.trick, hand = play.hands[play.seat]
    cdef int taker, side
    won[0] = won[1] = won[2] = 0
    while True:
        if begun:
            taker = finish_random_trick(play, game.seats, rng, &cards)
            hand = play.hands[taker]
        else:
            taker = play_random_trick(play, game.seats, &hand, rng, &cards)
        won[game.side[taker]] |= cards | begun
        begun = 0
        play.tricks_left -= 1
        if not play.tricks_left or game._breaks_call(play, taker):
            break
    play.winner = taker
    if play.caller == NO_CALL:
        for side in range(game.sides):
            play.points[side] += game.points_in(won[side])
