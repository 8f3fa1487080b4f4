# cython: boundscheck=True, wraparound=True
"""What the end of a playout is worth. If the match is over, that is exact.

Otherwise the scores are taken for a random walk: a lead is measured against a typical round's
swing, times the root of the rounds that are left. The swing comes from the score sheet and the
playouts. To count the rounds, the game's outer function is fed such rounds until it returns.
"""

cimport cython
from libc.math cimport INFINITY, exp, sqrt

from facedown.engine.rng cimport draw

from facedown.authoring.bots import tuning
from facedown.errors import RulesError

# The logistic curve with this slope is closest to the normal one.
cdef double SLOPE = 1.7


@cython.final
cdef class Evaluator:
    def __cinit__(self, view):
        setup = view.setup
        self.sides, self.sign = setup.side_count, -1 if setup.lowest_wins else 1
        self.for_score, self.keeps_score = setup.plays_for_score, view.layout.keeps_score
        self.endings, self.direction = set(), 1
        self.lowest, self.highest = INFINITY, -INFINITY
        self.start, self.rounds, before = view.layout.opening, [], [0] * self.sides
        for result, scores in view.layout.sheet:
            self.rounds.append((result, self._learn(before, scores)))
            before = scores

    cdef int judge(self, Run run, Rng luck, Ending* ending) except -1:
        cdef int side
        ending.over = run.scores is not None
        for side, score in enumerate(run.scores if ending.over else run.totals):
            ending.scores[side] = self.sign * score
        self.keeps_score |= any(run.totals)
        if not ending.over:
            gains = self._learn(self.start, run.totals)
            if self.forecasts < tuning.FORECASTS and run.question is None and run.rounds:
                self.rounds.append((run.result, gains))
                self._forecast(run, luck)
        for side in range(self.sides):
            self.lowest = min(self.lowest, self.reward(ending, side))
            self.highest = max(self.highest, self.reward(ending, side))
        return 0

    cdef list _learn(self, list before, list after):
        cdef list gains = [now - then for now, then in zip(after, before)]
        cdef double mean = <double>sum(gains) / self.sides, gain
        # This is the mean square of the difference between two sides' gains.
        for gain in gains:
            self.swing_squares += 2 * (gain - mean) ** 2 / max(self.sides - 1, 1)
        self.swings += 1
        return gains

    cdef int _forecast(self, Run run, Rng luck) except -1:
        cdef int left = 0
        run.stop_after, run.hashing = 0, False
        try:
            while run.scores is None and left < tuning.LONGEST_FORECAST:
                if run.question is not None:
                    run.answer(run.question.moves[draw(&luck) % len(run.question.moves)])
                    left += run.question is not None
                    continue
                result, gains = self.rounds[draw(&luck) % len(self.rounds)]
                # Who gains is a matter of luck, whatever these few rounds say.
                turn = draw(&luck) % self.sides
                gains = gains[turn:] + gains[:turn]
                run.advance((result, [total + gain for total, gain in zip(run.totals, gains)]))
                left += 1
        except RulesError:
            # The rules may rightly choke on a round that could not happen.
            pass
        if run.scores is not None:
            self.ended += 1
            for side in range(self.sides):
                self.points[<int>side] += self.sign * run.totals[side]
                self.returned[<int>side] += self.sign * run.scores[side]
            # Nothing looser will do, since made-up points need not fit a made-up round's result.
            self.endings.update(zip(run.totals, run.scores))
            sums = {round(points + score, 6) for points, score in self.endings}
            self.direction = -1 if len(sums) == 1 < len(self.endings) else 1
        self.rounds_left, self.forecasts = self.rounds_left + max(left, 1), self.forecasts + 1
        return 0

    cdef double reward(self, const Ending* ending, int side) noexcept:
        cdef double ours = ending.scores[side], total = 0, scale = 0
        cdef int direction = 1 if ending.over else self.direction, other
        if self.for_score:
            return ours if ending.over or not self.ended else (
                direction * (ours - self.points[side] / self.ended)
                + self.returned[side] / self.ended
            )
        if not ending.over and self.swings:
            scale = self.rounds_left / self.forecasts if self.forecasts else 1
            scale = sqrt(scale * self.swing_squares / self.swings) / SLOPE
        for other in range(self.sides):
            if scale:
                total += exp(min(direction * (ending.scores[other] - ours) / scale, 50.0))
            elif direction * (ending.scores[other] - ours) > 0:
                return 0
            else:
                total += ending.scores[other] == ours
        return 1 / total

    cdef double utility(self, const Ending* ending, int side) noexcept:
        if not self.for_score:
            return self.reward(ending, side)
        return (self.reward(ending, side) - self.lowest) / max(self.highest - self.lowest, 1e-9)

    cdef double margin(self, const Ending* ending, int side) noexcept:
        cdef double best = -INFINITY
        cdef int direction = 1 if ending.over else self.direction, other
        for other in range(self.sides):
            if other != side:
                best = max(best, direction * ending.scores[other])
        return 0 if self.for_score else direction * ending.scores[side] - best
