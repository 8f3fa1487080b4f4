# The chance of winning a match from the score, between equal players. It is cheap enough to end
# every playout: what is still to be scored is taken for noise, which makes the chances a softmax.

from libc.math cimport sqrtf

from facedown.engine.game cimport MAX_SEATS


# By side: a reward is a chance, stretched over what this round can do to it.
cdef struct Scale:
    float floor[MAX_SEATS]
    float span[MAX_SEATS]


cdef inline void win_chances(
    const float* totals, int sides, float variance, float* chances
) noexcept nogil:
    # The highest total wins. `variance` is of what each has still to gain. Once it is zero, the
    # totals must be whole numbers, and level leaders share the win.
    cdef float best = totals[0], whole = 0, weight
    # (1 - x/16)**16 stands in for exp(-x): it is quicker, and the same on every platform.
    cdef float slope = 1 / (<float>(16 * 0.85) * sqrtf(variance)) if variance else 1
    cdef int side
    for side in range(sides):
        best = max(best, totals[side])
    for side in range(sides):
        weight = max(1 - (best - totals[side]) * slope, <float>0)
        weight *= weight
        weight *= weight
        weight *= weight
        chances[side] = weight * weight
        whole += chances[side]
    for side in range(sides):
        chances[side] /= whole


cdef inline void set_scale(
    Scale* scale, float* totals, int sides, float swing, float least, float most
) noexcept nogil:
    # The round moves a total by at most `swing` against the others, and leaves a variance from
    # `least` to `most`. If it can end the match, anything can happen.
    cdef float chances[MAX_SEATS]
    cdef float low, high, total
    cdef int side, corner
    for side in range(sides):
        low, high, total = least != 0, least == 0, totals[side]
        for corner in range(4):
            totals[side] = total + (swing if corner & 1 else -swing)
            win_chances(totals, sides, most if corner & 2 else least, chances)
            low, high = min(low, chances[side]), max(high, chances[side])
        totals[side] = total
        scale.floor[side], scale.span[side] = low, max(high - low, <float>1e-6)


cdef inline float stake_of(
    float* totals, int sides, int side, float swing, float variance
) noexcept nogil:
    # The chance that lies between a good round and a bad one, which are `swing` apart.
    cdef float chances[2][MAX_SEATS]
    cdef float total = totals[side]
    cdef int good
    for good in range(2):
        totals[side] = total + (good - <float>0.5) * swing
        win_chances(totals, sides, variance, chances[good])
    totals[side] = total
    return max(chances[1][side] - chances[0][side], <float>0.04)


cdef inline float stretched(const Scale* scale, int side, float chance) noexcept nogil:
    return min(max((chance - scale.floor[side]) / scale.span[side], <float>0), <float>1)
