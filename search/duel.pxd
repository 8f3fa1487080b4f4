# A move that looks wrong against one that does not, on the same deals. In its sums, the margin is
# 1 for each deal on which the first does better, and -1 for each on which it does worse.

from facedown.search.worker cimport Sums, add_result


cdef inline void add_deal(Sums* duel, float gap) noexcept nogil:
    add_result(duel, gap, (gap > 0) - (gap < 0))


cdef inline bint is_decided(const Sums* results) noexcept nogil:
    # So little is left to win or to lose that a mean turns on the rarest deals.
    return 100 * min(results.reward, results.visits - results.reward) < results.visits


cdef inline bint shows_promise(const Sums* duel, const Sums* base, double least) noexcept nogil:
    # `base` has the second move's own results.
    return duel.reward > least * duel.visits or is_decided(base) and duel.margin >= 0


cdef inline bint is_clear_gain(const Sums* duel, const Sums* base, double least) noexcept nogil:
    # By `least` and two standard errors. Once all is decided, six deals won for one lost will do.
    if duel.reward > least * duel.visits and duel.reward * duel.reward > 4 * duel.reward_squares:
        return True
    return is_decided(base) and duel.reward > 0 and duel.margin >= max(0.7 * duel.margin_squares, 8)
