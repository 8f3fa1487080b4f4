"""The base of every trick game's policy."""

from libc.math cimport log

from facedown.engine.bits cimport count, lowest
from facedown.engine.game cimport MAX_MOVES
from facedown.engine.tricks.play cimport PLAYING
from facedown.engine.tricks.position cimport MAX_OPTIONS
from facedown.search.network cimport MAX_WIDTH, Unit
from facedown.search.tricks.equals cimport lowest_of_equals

cdef enum:
    NOISE_BITS = 10

# The best of logits plus Gumbel noise is a draw from their softmax.
cdef float GUMBEL[1 << NOISE_BITS]
GUMBEL = [-log(-log((i + 0.5) / (1 << NOISE_BITS))) for i in range(1 << NOISE_BITS)]


cdef inline float gumbel(uint64_t luck, int key) noexcept nogil:
    cdef uint64_t word = (luck + key) * 0x9e3779b97f4a7c15ULL
    return GUMBEL[((word ^ (word >> 32)) * 0xbf58476d1ce4e5b9ULL) >> (64 - NOISE_BITS)]


cdef inline int most_appealing(
    const Play* play, uint64_t legal, const float* logits, uint64_t luck, float noise
) noexcept nogil:
    cdef float best = -1e30, appeal
    cdef int move = lowest(legal), option
    cdef int key = MAX_MOVES * (play.tricks_left if play.phase == PLAYING else 32 + play.seat)
    for option in range(count(legal)):
        appeal = logits[option] + noise * gumbel(luck, key + lowest(legal))
        move += (lowest(legal) - move) & -<int>(appeal > best)
        best = max(best, appeal)
        legal &= legal - 1
    return move


cdef class Policy:
    heads = 0

    def __cinit__(self, TrickGame game not None, Network network not None, *_others):
        if network.rows < self.heads * HEAD_ROWS:
            raise ValueError("the weights are of another policy")
        self.game = game
        self.network, self.noise = network, 1

    @classmethod
    def output_rows(cls):
        return [head * HEAD_ROWS for head in range(cls.heads)]

    @classmethod
    def rows(cls):
        return cls.heads * HEAD_ROWS

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        features.head = features.shared_count = features.rows_each = 0

    cdef bint is_decided(self, const Play* play) noexcept nogil:
        return False

    cdef bint has_kept_bid(self, const Play* play, int seat) noexcept nogil:
        return True

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        return 0

    cdef float stake(self, const Play* play) noexcept nogil:
        return 1

    cdef void rate(self, const State* state, uint64_t legal, float* logits) noexcept nogil:
        cdef Features features
        cdef Unit shared[MAX_WIDTH]
        self.describe(<const Play*>state, legal, &features)
        self.network.add_rows(shared, self.network.zeros, features.shared, features.shared_count)
        self.network.score(
            logits, shared, features.head, features.rows, features.rows_each, count(legal)
        )

    cdef int choose(self, const State* state, uint64_t legal, uint64_t luck) noexcept nogil:
        cdef float logits[MAX_OPTIONS]
        cdef const Play* play = <const Play*>state
        if play.phase == PLAYING:
            legal = lowest_of_equals(legal, self.plain, play.gone & ~play.trick)
        if not legal & (legal - 1):
            return lowest(legal)
        self.rate(state, legal, logits)
        return most_appealing(play, legal, logits, luck, self.noise)

    cdef int pick(
        self, const State* state, uint64_t legal, const float* logits, uint64_t luck
    ) noexcept nogil:
        return most_appealing(<const Play*>state, legal, logits, luck, self.noise)
