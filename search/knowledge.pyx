"""The base of each game's knowledge. By itself it knows only the rules."""

from libc.string cimport memset

from facedown.engine.bits cimport count, lowest
from facedown.engine.game cimport MAX_MOVES, MAX_PLACES, News

cdef int GLANCED_DEALS = 4


cdef class Knowledge:
    def __cinit__(self, InfoSet info_set not None, *_settings, **_options):
        self.info_set = info_set
        self.batch = 256
        self.spread = 0.5

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        self.info_set.deal(state, rng)

    cdef void fill_prior(self, uint64_t legal, float* prior) noexcept nogil:
        memset(prior, 0, count(legal) * sizeof(float))

    cdef void evaluate(self, State* state, int move, Rng luck, Outcome* outcome) noexcept nogil:
        cdef News news
        self.info_set.game.apply(state, move, &luck, &news)
        self.info_set.game.playout(state, &luck, outcome)

    cdef void prove(self, int iterations, long long so_far) noexcept nogil:
        pass

    def first_sight(self, Rng seed):
        """How good each legal move looks, lowest first: by the prior, or else on a few deals."""
        cdef uint64_t legal = self.info_set.game.turn(&self.info_set.known).legal, left
        cdef float worth[MAX_MOVES]
        cdef State dealt, state
        cdef Outcome outcome
        cdef int place, _deal
        if legal:
            self.fill_prior(legal, worth)
        for _deal in range(0 if self.trust else GLANCED_DEALS):
            self.deal(&dealt, &seed)
            left = legal
            for place in range(count(legal)):
                state = dealt
                self.evaluate(&state, lowest(left), seed, &outcome)
                worth[place] += outcome.reward[self.info_set.seat]
                left &= left - 1
        return [worth[place] for place in range(count(legal))]

    def drop_caution(self):
        """From now on it deals as it believes, where it would deal the worst more often."""

    def sample_places(self, Rng seed, int deals):
        """For each card, how often it lay in each place over some deals."""
        cdef double tally[MAX_MOVES][MAX_PLACES]
        cdef State state
        cdef int _deal
        memset(tally, 0, sizeof(tally))
        with nogil:
            for _deal in range(deals):
                self.deal(&state, &seed)
                self.info_set.locate(&state, 1.0, &tally[0][0])
        return tally
