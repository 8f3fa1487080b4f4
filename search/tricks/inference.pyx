"""Deals the hidden cards in proportion to how well they explain what the others called and played.

A Metropolis chain walks over the legal deals. It proposes whole new deals from the exact sampler,
which keeps every legal deal within reach, and exchanges between two hands, which are accepted more
often. No move is ever taken to be impossible, so an odd player misleads it only so far.

Each seat is taken to be one of a few opponent types, from following the policy closely to ignoring
it. Its moves update the chance of each type, so a seat that no hand explains is soon read no more.
"""

cimport cython
from libc.math cimport fabs, fabsf

from facedown.engine.bits cimport below, count, has, lowest, only
from facedown.engine.game cimport News
from facedown.engine.rng cimport draw_below, draw_fraction, draw_members
from facedown.engine.tricks.play cimport PLAYING, Play, ruled_out
from facedown.engine.tricks.position cimport MAX_OPTIONS, TrickGame

from facedown.search.tricks import tuning

cdef int BURN_IN = tuning.BURN_IN, PARTNER_TRICKS = tuning.PARTNER_TRICKS


cdef inline float exp_minus(float x) noexcept nogil:
    # (1 - x/1024)**1024 stands in for exp(-x): it turns to vectors, and is the same everywhere.
    # `fabsf` caps x at 40 without a branch, short of the slow, denormal numbers.
    cdef float one = 1, cap = 40
    cdef float weight = one - (x + cap - fabsf(x - cap)) * <float>(1.0 / 2048)
    cdef int _squaring
    for _squaring in range(10):
        weight *= weight
    return weight


cdef inline void weigh_move(
    const OpponentType* types, float sharpening, const float* logits, int options, int chosen,
    double* by_type,
) noexcept nogil:
    # Multiplies in each type's chance of the move. Unused types come along, to fill a vector.
    cdef float weights[MAX_OPTIONS][MAX_TYPES]
    cdef float totals[MAX_TYPES]
    cdef float sharpness[MAX_TYPES]
    cdef float top = logits[0], even = <float>1 / options, sensible
    cdef int option, kind
    for option in range(options):
        top = max(top, logits[option])
    for kind in range(MAX_TYPES):
        totals[kind], sharpness[kind] = 0, types[kind].sharpness
    sharpness[0] *= sharpening
    for option in range(options):
        for kind in range(MAX_TYPES):
            weights[option][kind] = exp_minus(sharpness[kind] * (top - logits[option]))
            totals[kind] += weights[option][kind]
    for kind in range(MAX_TYPES):
        sensible = weights[chosen][kind] / totals[kind]
        by_type[kind] *= sensible + types[kind].epsilon * (even - sensible)


cdef inline double sum_of(const double* by_type) noexcept nogil:
    return by_type[0] + by_type[1] + by_type[2] + by_type[3]


@cython.final
cdef class Inference:
    """`partner_sharpening` is how much closer to the policy a partner plays the first tricks.

    `kept` is a seat that has passed cards unseen, and its chance of having kept each card.
    """

    def __cinit__(
        self, TrickInfoSet info_set not None, Policy policy not None, opponent_types,
        float partner_sharpening, kept,
    ):
        cdef TrickGame game = info_set.game
        cdef int seats = info_set.game.seats, seat, step, moves = 0, held = 0
        cdef const Play* known = <const Play*>&info_set.known
        cdef State state, traded = info_set.position.start
        cdef const Play* play = <const Play*>&state
        cdef uint64_t to_play
        cdef News news
        cdef Rng unused = 0
        self.info_set, self.policy = info_set, policy
        if not 0 < partner_sharpening < 100:
            raise ValueError("no such sharpening")
        if not 0 < len(opponent_types) <= MAX_TYPES:
            raise ValueError("too many opponent types, or none")
        self.keeper = kept[0] if kept[1] else -1
        if len(kept[1]) > MAX_MOVES or not all([0 < chance <= 1 for chance in kept[1]]):
            raise ValueError("no such chances")
        self.kept = [*kept[1], *[1] * (MAX_MOVES - len(kept[1]))]
        everyone = sum([given[0] for given in opponent_types])
        for share, sharpness, epsilon in opponent_types:
            if not (share > 0 and sharpness >= 0 and 0 < epsilon <= 1):
                raise ValueError("no such opponent type")
            self.types[self.type_count] = OpponentType(share / everyone, sharpness, epsilon)
            self.type_count += 1
        # An onlooker's hands start empty, and a card that it sees change hands flips in both.
        for step in range(info_set.position.length):
            if (<Play*>&traded).phase == PLAYING:
                break
            game.apply(&traded, info_set.position.history[step], &unused, &news)
        for seat in range(seats):
            state, to_play = info_set.position.start, info_set.position.played[seat]
            for step in range(info_set.position.length if seat != info_set.seat else 0):
                if play.seat == seat:
                    self.moves[moves].before = state
                    self.moves[moves].played_since = to_play
                    self.moves[moves].traded_since = 0 if play.phase == PLAYING else (
                        play.hands[seat] ^ (<Play*>&traded).hands[seat]
                    )
                    self.moves[moves].move = info_set.position.history[step]
                    self.moves[moves].sharpening = partner_sharpening if (
                        (seat - info_set.seat) % game.sides == 0 and play.phase == PLAYING
                        and play.tricks_left > game.tricks - PARTNER_TRICKS
                    ) else 1
                    moves += 1
                    if play.phase == PLAYING:
                        to_play ^= only(info_set.position.history[step])
                info_set.game.apply(&state, info_set.position.history[step], &unused, &news)
            self.first_move[seat + 1] = moves
            self.allowed[seat] = info_set.unseen & ~ruled_out(known, seat)
            need = info_set.position.held(seat) - count(known.hands[seat])
            held += need
            if need:
                self.place[self.places] = seat
                self.places += 1
        self.first_move[seats + 1] = moves
        self.allowed[seats] = info_set.unseen
        if held < count(info_set.unseen):
            self.place[self.places] = seats
            self.places += 1

    cdef double _likelihood(self, int seat, uint64_t hand, double bar) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        cdef double by_type[MAX_TYPES]
        cdef double likelihood = 1
        cdef uint64_t key = hand | <uint64_t>(seat + 1) << 60, legal
        cdef Memo* memo = &self.memo[(key * 0x9e3779b97f4a7c15ULL) >> (64 - MEMO_BITS)]
        cdef SeenMove* seen
        cdef Play* play
        cdef int index, kind, options, chosen
        if seat != self.keeper and self.first_move[seat] == self.first_move[seat + 1]:
            return 1
        if memo.key == key and -memo.likelihood < bar:
            return fabs(memo.likelihood)
        cdef uint64_t cards = hand & self.info_set.unseen if seat == self.keeper else 0
        while cards:
            likelihood *= self.kept[lowest(cards)]
            cards &= cards - 1
        for kind in range(MAX_TYPES):
            by_type[kind] = self.types[kind].share * likelihood
        for index in range(self.first_move[seat], self.first_move[seat + 1]):
            # The remaining factors are at most 1.
            if sum_of(by_type) < bar:
                memo[0] = Memo(key, -sum_of(by_type))
                return sum_of(by_type)
            seen = &self.moves[index]
            play = <Play*>&seen.before
            play.hands[seat] = (hand | seen.played_since) ^ seen.traded_since
            legal = self.info_set.game.turn(&seen.before).legal
            options = count(legal)
            if options < 2 or not has(legal, seen.move):
                continue
            self.policy.rate(&seen.before, legal, logits)
            chosen = count(legal & below(seen.move))
            weigh_move(self.types, seen.sharpening, logits, options, chosen, by_type)
        memo[0] = Memo(key, sum_of(by_type))
        return memo.likelihood

    cdef void _try_new_deal(self, Rng* rng) noexcept nogil:
        cdef State state
        cdef const Play* play = <const Play*>&state
        cdef double likelihoods[MAX_PLACES]
        cdef double bar = draw_fraction(rng) * self.started, likelihood = 1
        cdef uint64_t stock = self.info_set.unseen
        cdef int seats = self.info_set.game.seats, seat
        self.info_set.deal(&state, rng)
        for seat in range(seats):
            bar *= self.likelihoods[seat]
        for seat in range(seats):
            likelihoods[seat] = self._likelihood(seat, play.hands[seat], bar / likelihood)
            likelihood *= likelihoods[seat]
            if likelihood < bar:
                return
        for seat in range(seats):
            self.hands[seat], self.likelihoods[seat] = play.hands[seat], likelihoods[seat]
            stock &= ~play.hands[seat]
        self.hands[seats], self.likelihoods[seats] = stock, 1

    cdef void _try_exchange(self, int first, int second, Rng* rng) noexcept nogil:
        cdef uint64_t both = self.hands[first] | self.hands[second]
        cdef uint64_t loose = both & self.allowed[first] & self.allowed[second], pool = loose
        cdef uint64_t hand = self.hands[first] & ~loose
        hand |= draw_members(rng, &pool, count(self.hands[first] & loose))
        cdef double bar = draw_fraction(rng) * self.likelihoods[first] * self.likelihoods[second]
        cdef double ours = self._likelihood(first, hand, bar)
        if ours < bar:
            return
        cdef double theirs = self._likelihood(second, both ^ hand, bar / ours)
        if ours * theirs >= bar:
            self.hands[first], self.likelihoods[first] = hand, ours
            self.hands[second], self.likelihoods[second] = both ^ hand, theirs

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        cdef int seats = self.info_set.game.seats, last = self.place[max(self.places - 1, 0)]
        cdef int index, other, _sweep
        for _sweep in range(1 if self.started else BURN_IN):
            self._try_new_deal(rng)
            self.started = True
            for index in range(self.places - (last == seats) if self.places > 2 else 0):
                other = self.place[(index + 1 + draw_below(rng, self.places - 1)) % self.places]
                # A large stock takes any cards, so an exchange with it has only one seat to please.
                if last == seats and count(self.hands[last]) >= count(self.hands[other]):
                    other = last
                self._try_exchange(self.place[index], other, rng)
        state[0] = self.info_set.known
        for index in range(seats):
            (<Play*>state).hands[index] = self.hands[index]
