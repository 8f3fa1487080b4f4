"""Deals the hidden cards in proportion to how well they explain what the others called and played.

A Metropolis chain walks over the legal deals. It proposes whole new deals from the exact dealer,
which keeps every legal deal within reach, and exchanges between two hands, which are accepted more
often. No move is ever taken to be impossible, so an odd player misleads it only so far.

Each seat is taken to have one of a few tempers, from following the policy closely to ignoring it.
Its moves weigh those too, so a seat that no hand explains is soon read no more.
"""

cimport cython
from libc.math cimport fabsf

from facedown.engine.bits cimport below, count, has, only
from facedown.engine.game cimport News
from facedown.engine.rng cimport draw_below, draw_fraction, draw_members
from facedown.engine.tricks.play cimport PLAYING, Play, ruled_out
from facedown.engine.tricks.position cimport TrickGame
from facedown.search.tricks.policy cimport MAX_OPTIONS

cdef enum:
    WARM_UP = 12

# The share, the sharpness and the oddness of each.
TEMPERS = ((0.65, 0.8, 0.03), (0.27, 0.2, 0.03), (0.08, 0.0, 1.0))


cdef inline float fading(float doubt) noexcept nogil:
    # (1 - x/1024)**1024 stands in for exp(-x): it turns to vectors, and is the same everywhere.
    # `fabsf` caps x at 40 without a branch, short of the slow, denormal numbers.
    cdef float one = 1, cap = 40
    cdef float weight = one - (doubt + cap - fabsf(doubt - cap)) * <float>(1.0 / 2048)
    cdef int _squaring
    for _squaring in range(10):
        weight *= weight
    return weight


cdef inline void weigh_move(
    const Temper* tempers, float firmness, const float* logits, int options, int chosen,
    double* by_temper,
) noexcept nogil:
    # Multiplies in each temper's chance of the move. Unused tempers come along, to fill a vector.
    cdef float weights[MAX_OPTIONS][MAX_TEMPERS]
    cdef float totals[MAX_TEMPERS]
    cdef float sharpness[MAX_TEMPERS]
    cdef float top = logits[0], even = <float>1 / options, sensible
    cdef int option, temper
    for option in range(options):
        top = max(top, logits[option])
    for temper in range(MAX_TEMPERS):
        totals[temper], sharpness[temper] = 0, tempers[temper].sharpness
    sharpness[0] *= firmness
    for option in range(options):
        for temper in range(MAX_TEMPERS):
            weights[option][temper] = fading(sharpness[temper] * (top - logits[option]))
            totals[temper] += weights[option][temper]
    for temper in range(MAX_TEMPERS):
        sensible = weights[chosen][temper] / totals[temper]
        by_temper[temper] *= sensible + tempers[temper].oddness * (even - sensible)


@cython.final
cdef class Inference:
    """`rapport` is how much more closely a partner follows the policy in the first two tricks."""

    def __cinit__(
        self, TrickInfoSet info_set not None, Policy policy not None, tempers, float rapport
    ):
        cdef TrickGame game = info_set.game
        cdef int seats = info_set.game.seats, seat, step, clues = 0, held = 0
        cdef const Play* known = <const Play*>&info_set.known
        cdef State state
        cdef const Play* play = <const Play*>&state
        cdef uint64_t to_play
        cdef News news
        cdef Rng unused = 0
        self.info_set, self.policy = info_set, policy
        if not 0 < rapport < 100:
            raise ValueError("no such rapport")
        if not 0 < len(tempers) <= MAX_TEMPERS:
            raise ValueError("too many tempers, or none")
        everyone = sum([temper[0] for temper in tempers])
        for share, sharpness, oddness in tempers:
            if not (share > 0 and sharpness >= 0 and 0 < oddness <= 1):
                raise ValueError("no such temper")
            self.tempers[self.temper_count] = Temper(share / everyone, sharpness, oddness)
            self.temper_count += 1
        for seat in range(seats):
            state, to_play = info_set.position.start, info_set.position.played[seat]
            for step in range(info_set.position.length if seat != info_set.seat else 0):
                if play.seat == seat:
                    self.clues[clues].before = state
                    self.clues[clues].played_since = to_play
                    self.clues[clues].move = info_set.position.history[step]
                    self.clues[clues].firmness = rapport if (
                        (seat - info_set.seat) % game.sides == 0
                        and play.phase == PLAYING and play.tricks_left > game.tricks - 2
                    ) else 1
                    clues += 1
                    if play.phase == PLAYING:
                        to_play ^= only(info_set.position.history[step])
                info_set.game.apply(&state, info_set.position.history[step], &unused, &news)
            self.first_clue[seat + 1] = clues
            self.allowed[seat] = info_set.unseen & ~ruled_out(known, seat)
            need = info_set.position.held(seat) - count(known.hands[seat])
            held += need
            if need:
                self.place[self.places] = seat
                self.places += 1
        self.first_clue[seats + 1] = clues
        self.allowed[seats] = info_set.unseen
        if held < count(info_set.unseen):
            self.place[self.places] = seats
            self.places += 1

    cdef double _likelihood(self, int seat, uint64_t hand) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        cdef double by_temper[MAX_TEMPERS]
        cdef double likelihood = 0
        cdef uint64_t key = hand | <uint64_t>(seat + 1) << 60, legal
        cdef Memo* memo = &self.memo[(key * 0x9e3779b97f4a7c15ULL) >> (64 - MEMO_BITS)]
        cdef Clue* clue
        cdef Play* play
        cdef int index, temper, options, chosen
        if self.first_clue[seat] == self.first_clue[seat + 1]:
            return 1
        if memo.key == key:
            return memo.likelihood
        for temper in range(MAX_TEMPERS):
            by_temper[temper] = self.tempers[temper].share
        for index in range(self.first_clue[seat], self.first_clue[seat + 1]):
            clue = &self.clues[index]
            play = <Play*>&clue.before
            play.hands[seat] = hand | clue.played_since
            legal = self.info_set.game.turn(&clue.before).legal
            options = count(legal)
            if options < 2 or not has(legal, clue.move):
                continue
            self.policy.rate(&clue.before, legal, logits)
            chosen = count(legal & below(clue.move))
            weigh_move(self.tempers, clue.firmness, logits, options, chosen, by_temper)
        for temper in range(self.temper_count):
            likelihood += by_temper[temper]
        memo[0] = Memo(key, likelihood)
        return likelihood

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
            likelihoods[seat] = self._likelihood(seat, play.hands[seat])
            likelihood *= likelihoods[seat]
            # The remaining factors are at most 1.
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
        cdef double ours = self._likelihood(first, hand)
        if ours < bar:
            return
        cdef double theirs = self._likelihood(second, both ^ hand)
        if ours * theirs >= bar:
            self.hands[first], self.likelihoods[first] = hand, ours
            self.hands[second], self.likelihoods[second] = both ^ hand, theirs

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        cdef int seats = self.info_set.game.seats, last = self.place[max(self.places - 1, 0)]
        cdef int index, other, _sweep
        for _sweep in range(1 if self.started else WARM_UP):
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
