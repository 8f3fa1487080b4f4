"""The checked edge of a trick game: a position for Python, and a seat's information set."""

cimport cython
from libc.string cimport memset

from facedown.engine.bits cimport count, has, lowest, only
from facedown.engine.game cimport MAX_MOVES, MAX_PLACES, STATE_WORDS, News
from facedown.engine.rng cimport draw_below, draw_member, draw_members
from facedown.engine.tricks.sampler cimport MAX_GROUPS
from facedown.engine.tricks.play cimport (
    NO_CALL, PLAYING, TRUMP_CLASS, UNSEEN, next_seat, open_trick, ruled_out,
)

assert sizeof(Play) <= STATE_WORDS * 8 and <int>TRUMP_CLASS < <int>MAX_GROUPS


cdef class TrickGame(Game):
    """A round has at most `calls` moves that are not cards, each among at most `choices`."""

    def __init__(self, int seats, int tricks, uint64_t deck, bint turns_up, int calls, int choices):
        for what, number, most in (
            ("seats", seats, MAX_SEATS),
            ("cards in a hand", tricks, MAX_OPTIONS),
            ("choices of a call", choices, MAX_OPTIONS),
            ("cards", count(deck), MAX_CARDS),
            ("cards to deal", seats * tricks + turns_up, count(deck)),
            ("moves in a round", seats * tricks + calls, MAX_HISTORY),
        ):
            if not 0 < number <= most:
                raise ValueError(f"a trick game has from 1 to {most} {what}, not {number}")
        self.seats, self.tricks, self.deck, self.turns_up = seats, tricks, deck, turns_up
        self.sides = seats
        for seat in range(seats):
            self.scale.span[seat] = 1

    def value_scale(self, int seat):
        """The floor and the span that turn the seat's rewards into values."""
        if not 0 <= seat < self.seats:
            raise ValueError("no such seat")
        return self.scale.floor[seat], self.scale.span[seat]

    cdef void begin(self, Play* play, int turned_up) noexcept nogil:
        pass

    cdef void dealt(self, Play* play) noexcept nogil:
        pass

    cdef uint64_t shown(self, const Play* play, int seat) noexcept nogil:
        return 0

    cdef int surplus(self, const Play* play, int seat) noexcept nogil:
        return 0

    cdef void deal_round(self, State* state, Rng* rng) noexcept nogil:
        cdef Play* play = as_play(state)
        cdef int turned_up = lowest(draw_member(rng, self.deck)) if self.turns_up else -1, seat
        set_up(self, state, draw_below(rng, self.seats), turned_up)
        cdef uint64_t deck = ~play.gone
        for seat in range(self.seats):
            play.hands[seat] = draw_members(rng, &deck, self.tricks)
        self.dealt(play)


cdef inline Play* as_play(State* state) noexcept nogil:
    return <Play*>state


cdef void set_up(TrickGame game, State* state, int dealer, int turned_up) noexcept nogil:
    cdef Play* play = as_play(state)
    cdef int seat
    memset(state, 0, sizeof(State))
    play.seats = game.seats
    play.dealer = dealer
    play.tricks_left = game.tricks
    play.gone = ~game.deck | (only(turned_up) if turned_up >= 0 else 0)
    play.caller = NO_CALL
    for seat in range(MAX_SEATS):
        play.calls[seat] = NO_CALL
    open_trick(play, next_seat(play, dealer))
    game.begin(play, turned_up)


@cython.final
cdef class TrickPosition:
    """One round. A `Round` gives it hands; an onlooker uses `witness`."""

    def __cinit__(self, TrickGame game not None, int dealer, int turned_up):
        self.game = game
        self._check(dealer)
        if turned_up != -1 and not (0 <= turned_up < MAX_MOVES and has(game.deck, turned_up)):
            raise ValueError("no such card")
        set_up(game, &self.state, dealer, turned_up)
        self.start = self.state

    cdef int _check(self, int seat) except -1:
        if not 0 <= seat < self.game.seats:
            raise ValueError("no such seat")
        return 0

    cdef int _apply(self, int move) except -1:
        cdef Play* play = as_play(&self.state)
        cdef News news
        cdef Rng unused = 0
        if self.length == MAX_HISTORY or (play.phase == PLAYING and self.card_count == MAX_CARDS):
            raise ValueError("the round has more moves than its game declared")
        if play.phase == PLAYING:
            self.played[play.seat] |= only(move)
            self.cards[self.card_count] = move
            self.card_count += 1
        self.history[self.length] = move
        self.length += 1
        self.game.apply(&self.state, move, &unused, &news)
        return 0

    cdef uint64_t _shown(self, int seat) noexcept:
        return self.game.shown(as_play(&self.state), seat) | self.placed[seat]

    cdef uint64_t _shown_by_others(self, int seat) noexcept:
        cdef uint64_t cards = 0
        cdef int other
        for other in range(self.game.seats):
            if other != seat:
                cards |= self._shown(other)
        return cards

    cpdef bint is_secret(self) noexcept:
        """Whether the next move is one that the table does not see."""
        return has(self.game.secret_phases, as_play(&self.state).phase)

    cpdef TrickPosition copy(self):
        cdef TrickPosition twin = TrickPosition.__new__(TrickPosition, self.game, 0, -1)
        twin.start, twin.state = self.start, self.state
        twin.length, twin.history = self.length, self.history
        twin.card_count, twin.cards = self.card_count, self.cards
        twin.played, twin.placed = self.played, self.placed
        return twin

    def place(self, int seat, uint64_t cards):
        """Tells an onlooker that the seat holds these cards. From then on they count as shown."""
        self._check(seat)
        self.placed[seat] |= cards & self.game.deck

    def place_parcel(self, int giver, int pass_to, uint64_t cards):
        """The same for cards that were passed so many seats on, before this position's start."""
        self._check(pass_to)
        if not 0 <= giver < self.game.seats <= sizeof(as_play(&self.state).given) // 8:
            raise ValueError("no such seat")
        self.place((giver + pass_to) % self.game.seats, cards)
        as_play(&self.start).given[giver] = as_play(&self.state).given[giver] = cards
        as_play(&self.start).passed_to = as_play(&self.state).passed_to = pass_to

    def legal_with(self, uint64_t hand):
        """The moves that the seat to move would have with this hand."""
        cdef State state = self.state
        as_play(&state).hands[as_play(&state).seat] = hand
        return self.game.turn(&state).legal

    def witness(self, int move):
        """Makes the move if some hand that fits the history allows it, and says whether it did."""
        cdef State state = self.state
        cdef Play* play = as_play(&state)
        if not 0 <= move < MAX_MOVES:
            return False
        play.hands[play.seat] = ~(
            play.gone | ruled_out(play, play.seat) | self._shown_by_others(play.seat)
        )
        if play.phase == PLAYING:
            play.hands[play.seat] &= only(move)
        if not has(self.game.turn(&state).legal, move):
            return False
        self._apply(move)
        return True

    def overlook(self):
        """Lets the seat to move pass its cards unseen, in a game where seats pass in turn."""
        if not self.is_secret() or self.game.pass_to:
            raise ValueError("no seat is passing by itself")
        self._apply(UNSEEN)

    def ruled_out(self, int seat):
        """The cards of every suit that the seat has shown it lacks."""
        self._check(seat)
        return ruled_out(as_play(&self.state), seat)

    def shown(self, int seat):
        """The cards that the seat has shown and still holds."""
        self._check(seat)
        return self._shown(seat) & ~as_play(&self.state).gone

    def cards_played(self):
        return [self.cards[place] for place in range(self.card_count)]

    def held(self, int seat):
        self._check(seat)
        cdef int surplus = self.game.surplus(as_play(&self.state), seat)
        return self.game.tricks - count(self.played[seat]) + surplus

    @property
    def phase(self):
        return as_play(&self.state).phase

    @property
    def seat(self):
        return as_play(&self.state).seat

    @property
    def dealer(self):
        return as_play(&self.state).dealer

    @property
    def winner(self):
        """Who is winning this trick, or took the last one."""
        return as_play(&self.state).winner

    @property
    def in_trick(self):
        """How many cards this trick holds."""
        return as_play(&self.state).in_trick

    @property
    def led(self):
        """The cards that follow the lead; before it, those that may be led."""
        return as_play(&self.state).led

    @property
    def beats(self):
        """The cards that would take the lead in this trick."""
        return as_play(&self.state).beats

    @property
    def gone(self):
        return as_play(&self.state).gone

    @property
    def trumps(self):
        return as_play(&self.state).trumps

    @property
    def pot(self):
        return as_play(&self.state).pot

    @property
    def blind(self):
        """The seats that have bid without seeing their cards."""
        return [seat for seat in range(self.game.seats) if has(as_play(&self.state).blind, seat)]

    @property
    def parcels(self):
        """Where seats pass cards in turn: how many have changed hands."""
        return as_play(&self.state).parcels

    @property
    def taken(self):
        return [as_play(&self.state).taken[seat] for seat in range(self.game.seats)]

    @property
    def calls(self):
        return [as_play(&self.state).calls[seat] for seat in range(self.game.seats)]

    @property
    def points(self):
        return list(as_play(&self.state).points)


@cython.final
cdef class TrickInfoSet(InfoSet):
    """Takes over a position of witnessed moves. `game` may differ from its own in the rewards."""

    def __cinit__(
        self, TrickGame game not None, TrickPosition position not None, int seat, uint64_t hand,
        double value_floor=0.0, double value_span=1.0,
    ):
        cdef Play* play = as_play(&self.known)
        cdef int other
        position._check(seat)
        if (game.seats, game.deck) != (position.game.seats, position.game.deck):
            raise ValueError("the position is of another game")
        self.game = game
        self.position = position
        self.seat = seat
        self.value_floor = value_floor
        self.value_span = value_span
        self.known = position.state
        # Cards that the seat has set aside to pass stay in its hand until they change hands.
        hand |= play.trick & ~play.gone
        self.unseen = ~play.gone
        needs, allowed = [], []
        for other in range(game.seats):
            play.hands[other] = hand if other == seat else position.shown(other)
            if play.hands[other] & (~self.unseen | ruled_out(play, other)):
                raise ValueError("a hand holds a card that it cannot hold")
            self.unseen ^= play.hands[other]
            needs.append(position.held(other) - count(play.hands[other]))
            allowed.append(~ruled_out(play, other))
        self.sampler = DealSampler(self.unseen, needs, allowed)
        if not self.sampler.deals:
            raise ValueError("no deal fits")

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        state[0] = self.known
        self.sampler.deal(as_play(state).hands, rng)

    cdef void locate(self, const State* state, double weight, double* tally) noexcept nogil:
        cdef uint64_t stock = self.unseen, cards
        cdef int place
        for place in range(self.game.seats + 1):
            cards = stock & (<const Play*>state).hands[place] if place < self.game.seats else stock
            stock ^= cards
            while cards:
                tally[lowest(cards) * MAX_PLACES + place] += weight
                cards &= cards - 1

    def sample_hands(self, Rng seed, int deals):
        """Some deals, each as every seat's set of cards."""
        cdef State state
        samples = []
        for _ in range(deals):
            self.deal(&state, &seed)
            samples.append(tuple([as_play(&state).hands[seat] for seat in range(self.game.seats)]))
        return samples
