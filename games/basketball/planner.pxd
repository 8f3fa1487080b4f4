# Values one attack exactly, by the learned value of each position that it can lead to.
# It is told both hands, but of the face-down cards only how many there are of each kind.

cimport cython
from libc.stdint cimport uint64_t

from facedown.games.basketball.court cimport (
    ALL_ATTACKS, SLOT_BITS, Court, Laws, bring_on, finish_attack, shoot, throws_made,
)
from facedown.games.basketball.rules cimport Basketball
from facedown.engine.bits cimport has
from facedown.games.basketball.features cimport Pool, Scene, change_pool
from facedown.search.network cimport MAX_WIDTH, Network, Unit


# An attack, and the best answer to it.
cdef struct Plan:
    float value             # the attacker's chance of winning
    int card                # to attack with: 0 is the attack card, and 1 and 2 are the hand
    int slot
    int block

cdef enum:
    GAINS = 4               # a shot has at most so many results, counting a block's 0
    FACES = 6

# What a shot at one number can gain, and the chance of each gain.
cdef struct Prospect:
    int size
    int gains[GAINS]        # the first is 0
    float plain[GAINS]      # without a block
    float fouled[GAINS]     # with a block that fails

# The numbers that a slot may hold.
cdef struct Faces:
    int count
    int numbers[FACES + 1]
    const Prospect* prospects[FACES]
    Unit sums[FACES][MAX_WIDTH]     # the hidden layer, but for the score and the tokens


@cython.final
cdef class Planner:
    cdef Basketball game
    cdef Network network
    cdef float value_weight                # how much of the learned value counts, beside the score
    cdef uint64_t cones[SLOT_BITS]      # the slots that must go before each one is free
    cdef float slopes[ALL_ATTACKS]      # log odds for a point, by the attacks done
    cdef float drifts[ALL_ATTACKS][2]   # the points that better free throws will bring, by seat
    cdef Prospect prospects[2][FACES][FACES]    # by seat, attack number and chosen number

    # The attacker's chance after each block that the defender has. Returns how many there are.
    cdef int rate_blocks(
        self, const Court* court, const Pool* pool, int slot, float* values
    ) noexcept nogil
    cdef Plan plan(self, const Court* court, const Pool* pool) noexcept nogil
    # The learned chance of the seat that is to attack, as `rate_blocks` foresaw it.
    cdef float value(self, const Court* court, const Pool* pool) noexcept nogil
    # Adds the gradient that moves `value` up by `push`.
    cdef void teach(
        self, const Court* court, const Pool* pool, float push, Network gradient
    ) noexcept nogil

    cdef int _list(self, const Court* court, const Pool* pool, int* rows) noexcept nogil
    cdef void _take(self, const Court* court, int slot, Scene* scene, Unit* sum) noexcept nogil
    cdef void _list_faces(
        self, const Court* court, const Pool* pool, const Scene* scene, const Unit* sum,
        int card, int slot, Faces* faces,
    ) noexcept nogil
    cdef void _rate_gains(
        self, const Court* court, const Scene* scene, const Faces* faces, int spent,
        float* chances,
    ) noexcept nogil
    cdef int _rate(
        self, const Court* court, const Pool* pool, const Scene* scene, const Unit* sum,
        int card, int slot, float floor, float* values,
    ) noexcept nogil


cdef inline int best_block(const float* values, int blocks) noexcept nogil:
    cdef int best = 0, block
    for block in range(1, blocks):
        best = block if values[block] < values[best] else best
    return best


cdef inline void carry_out(
    const Laws* laws, Court* court, Pool* pool, Plan plan, uint64_t luck
) noexcept nogil:
    # It stops short of laying out the last minute, which is where `value` judges that position.
    bring_on(court, court.cards[court.attacker][plan.card])
    court.target = plan.slot
    if not has(court.face_up, plan.slot):
        change_pool(pool, court.pile[plan.slot], -1)
    shoot(laws, court, plan.block)
    finish_attack(court, throws_made(laws, court.attacker, court.throws, luck))
