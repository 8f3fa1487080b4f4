"""The rules of one round of Spades, valued by what its result does to the match."""

cimport cython

from facedown.engine.bits cimport below, either, lowest
from facedown.engine.game cimport News, State, Turn
from facedown.engine.rng cimport Rng, draw_member
from facedown.engine.tricks.odds cimport win_chances
from facedown.engine.tricks.play cimport (
    OVER, PLAYING, free_leads, next_seat, note_forced_lead, play_card, playable, suit_cards,
)
from facedown.engine.tricks.playout cimport finish_random_trick, play_random_trick_from
from facedown.engine.tricks.position cimport TrickPosition

BAGS_PER_PENALTY = FULL_BAGS

# Between equal sides: the variance that a round adds to a score, and how fast the leader climbs.
cdef float ROUND_VARIANCE = 4000
cdef float RISE_PER_ROUND = 55


cdef inline uint64_t legal(const Play* play) noexcept nogil:
    if play.phase == PLAYING:
        return playable(play, play.hands[play.seat], play.led)
    return below(TRICKS + 1 - contract(play, play.seat % SIDES)) if play.phase == BIDDING else 0


cdef inline float owed_for(int bags, float rounds) noexcept nogil:
    # Over many rounds each bag costs its share of the penalty. Near the end, only the last few do.
    cdef float fullness = <float>bags / FULL_BAGS, square = fullness * fullness
    return BAG_PENALTY * fullness * (rounds + 3 * square * square) / (rounds + 3)


@cython.final
cdef class Spades(TrickGame):
    """`rules` are complete, and `scores` and `bags` are those before the round."""

    def __init__(self, rules, scores=(0, 0), bags=(0, 0), int rounds_after=0):
        if not 0 <= min(bags) <= max(bags) < FULL_BAGS or rounds_after < 0:
            raise ValueError("no such round")
        TrickGame.__init__(self, SEATS, TRICKS, below(52), False, SEATS, TRICKS + 1)
        self.sides = SIDES
        self.nil_tricks_help = rules.nil_tricks_help
        self.guarded = suit_cards(SPADES) if rules.spades_must_break else 0
        self.scores, self.bags, self.rounds_after = scores, bags, rounds_after
        self.target, self.floor = rules.target_score, rules.floor_score

    def progress(self, TrickPosition position not None, int side):
        """The side's contract, and the tricks that count towards it so far."""
        cdef const Play* play = <const Play*>&position.state
        return contract(play, side & 1), self.counted(play, side & 1)

    def result(self, TrickPosition position not None, int side, int bags):
        """What a side with these bags scores for its contract, nils, new bags and tenth bags."""
        cdef Line line = self.line(<const Play*>&position.state, side & 1)
        penalty = -BAG_PENALTY * ((bags + line.bags) // FULL_BAGS)
        return line.contract_points, line.nil_points, line.bags, penalty

    cdef Line line(self, const Play* play, int side) noexcept nogil:
        cdef int bid = contract(play, side), counted = self.counted(play, side), seat
        cdef Line line = Line(
            TRICK_POINTS * (bid if counted >= bid else -bid), 0,
            play.taken[side] + play.taken[side + 2] - min(counted, bid),
        )
        for seat in range(side, SEATS, 2):
            if play.calls[seat] == NIL:
                line.nil_points += -NIL_POINTS if play.taken[seat] else NIL_POINTS
        return line

    cdef void begin(self, Play* play, int turned_up) noexcept nogil:
        play.phase = BIDDING
        play.trumps = suit_cards(SPADES)
        play.led = ~self.guarded

    cdef void _make(self, Play* play, int move) noexcept nogil:
        if play.phase == BIDDING:
            play.calls[play.seat] = move
            if play.seat == play.dealer:
                play.phase = PLAYING
            play.seat = next_seat(play, play.seat)
            return
        note_forced_lead(play, move)
        if play_card(play, move):
            play.led = free_leads(play.gone, self.guarded, play.trumps)
            if play.tricks_left == 0:
                play.phase = OVER

    cdef void _judge(self, const Play* play, Outcome* outcome) noexcept nogil:
        cdef int scores[SIDES]
        cdef int bags[SIDES]
        cdef float totals[SIDES]
        cdef float chances[SIDES]
        cdef Line line
        cdef int side, seat
        for side in range(SIDES):
            line = self.line(play, side)
            bags[side] = self.bags[side] + line.bags
            scores[side] = self.scores[side] + line.contract_points + line.nil_points + line.bags
            scores[side] -= BAG_PENALTY * (bags[side] // FULL_BAGS)
        cdef int high = max(scores[0], scores[1]), low = min(scores[0], scores[1])
        # Scores mostly rise, so the floor is further off than it looks.
        cdef int way = min(self.target - high, 4 * (low - self.floor))
        cdef float rounds = <float>0.8 + way / RISE_PER_ROUND if way > 0 else high == low
        rounds = min(rounds, <float>self.rounds_after)
        for side in range(SIDES):
            totals[side] = scores[side]
            totals[side] -= owed_for(bags[side] % FULL_BAGS, rounds) if rounds else 0
        win_chances(totals, SIDES, ROUND_VARIANCE * rounds, chances)
        cdef float lead = scores[0] - self.scores[0] - (scores[1] - self.scores[1])
        for seat in range(SEATS):
            outcome.reward[seat] = chances[seat % SIDES]
            outcome.margin[seat] = -lead if seat % SIDES else lead

    cdef Turn turn(self, const State* state) noexcept nogil:
        return Turn(legal(<const Play*>state), (<const Play*>state).seat)

    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil:
        self._make(<Play*>state, move)
        news.size = 0
        return Turn(legal(<Play*>state), (<Play*>state).seat)

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        cdef Play* play = <Play*>state
        cdef Rng local = rng[0]
        cdef uint64_t cards, hand, gone
        cdef int leader, _trick
        while play.phase == BIDDING:
            self._make(play, lowest(draw_member(&local, legal(play))))
        leader, gone = play.seat, play.gone
        if play.in_trick:
            leader = finish_random_trick(play, SEATS, &local, &cards)
            play.taken[leader] += 1
            play.tricks_left -= 1
            gone |= cards
        hand = play.hands[leader]
        for _trick in range(play.tricks_left):
            hand = either(hand & free_leads(gone, self.guarded, play.trumps), hand)
            leader = play_random_trick_from(play, SEATS, &hand, &local, &cards)
            play.taken[leader] += 1
            gone |= cards
        self._judge(play, outcome)
        rng[0] = local
