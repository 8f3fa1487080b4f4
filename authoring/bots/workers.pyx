# cython: boundscheck=True, wraparound=True
"""The two searches for a game in plain Python. An iteration is one run of its rules."""

cimport cython
from libc.math cimport sqrt

from facedown.engine.rng cimport Rng, draw
from facedown.authoring.dealing.sampler cimport Sampler
from facedown.authoring.bots.playout cimport Ending, Player
from facedown.authoring.dealing.replay cimport Replay

from array import array
from itertools import islice
from operator import sub
from time import monotonic

from facedown.errors import RulesError
from facedown.authoring.bots.playout import ask_policy
from facedown.search.estimate import Estimate, Mean

# A lead tells good moves from bad ones sooner than wins do, but is not what the game is played for.
# So a typical lead counts as this much of a win at first, and half as much after so many deals.
cdef double LEAD_WORTH = 0.5
cdef double LEAD_DEALS = 60
# The policy's own move starts so many wins ahead, which keeps noise from overruling it. Among more
# than four moves it starts further ahead, as some rival is then sure to be lucky.
cdef double HEAD_START = 2


cdef object mean_of(values):
    cdef double total = 0, squares = 0, value
    cdef int samples = 0
    for value in values:
        samples, total, squares = samples + 1, total + value, squares + value * value
    return Mean.of(samples, total, squares)


cdef class _Worker:
    cdef readonly long long iterations
    cdef readonly double resolution
    cdef object view, error
    cdef Sampler sampler
    cdef Player player
    cdef Rng rng
    cdef int seat
    cdef list moves, wins, margins

    def __cinit__(self, view, Rng seed, size_t _memory_bytes):
        self.view, self.rng, self.seat = view, seed, view.seat
        self.moves = list(view.moves.values())
        self.wins = [array("f") for _ in self.moves]
        self.margins = [array("f") for _ in self.moves]
        self.resolution = 1e-6

    def run(self, long long total, double seconds, cancel):
        cdef double stop = monotonic() + seconds
        try:
            if self.sampler is None:
                self.sampler = self.view.sampler(draw(&self.rng))
            while self.iterations < total:
                self.iterate()
                self.iterations += 1
                if cancel.is_set() or monotonic() >= stop:
                    break
        except RulesError as error:
            # This may be a thread that nobody listens to.
            self.error, self.iterations = error, total

    def estimates(self):
        if self.error is not None:
            raise self.error
        # Of several workers on one core, the later ones may get none of a time budget.
        return self._estimates() if self.iterations else []

    cdef int iterate(self) except -1:
        raise NotImplementedError

    cdef int note(self, int option, const Ending* ending) except -1:
        self.wins[option].append(ending.wins[self.seat])
        self.margins[option].append(ending.margins[self.seat])
        return 0


@cython.final
cdef class TreeWorker(_Worker):
    """Textbook ISMCTS: a new deal for each iteration, UCB, and uniform playouts."""

    cdef dict options

    def __init__(self, view, _seed, memory_bytes):
        self.player = Player(view.setup, None, 0, 0.7, memory_bytes)
        self.options = {move: option for option, move in enumerate(self.moves)}

    cdef int iterate(self) except -1:
        cdef Ending ending
        first = self.player.play(self.sampler.deal(), None, draw(&self.rng), &ending)
        return self.note(self.options[first], &ending)

    def _estimates(self):
        # With one side every game is won, and the margins decide.
        return [
            Estimate(option, len(wins), len(wins), len(wins), mean_of(wins), mean_of(margins))
            for option, (wins, margins) in enumerate(zip(self.wins, self.margins))
            if wins
        ]


@cython.final
cdef class RaceWorker(_Worker):
    """Plays each move on the same deal with the same luck, and drops those that fall behind."""

    cdef list running
    cdef int waiting, deals, next_review, advised
    cdef Rng luck

    def __init__(self, view, _seed, memory_bytes):
        self.player = Player(view.setup, view.setup.policy, 12, 0.4, memory_bytes)
        # In case the budget does not reach them all, none is favoured by its name.
        keys = [draw(&self.rng) for _ in self.moves]
        self.running = sorted(range(len(keys)), key=keys.__getitem__)
        self.next_review, self.advised = 6, -1

    cdef int iterate(self) except -1:
        cdef Ending ending
        cdef Replay run = self.sampler.again() if self.waiting else self.sampler.deal()
        if self.advised < 0 and self.player.policy is not None:
            self.advised = self.moves.index(ask_policy(self.player.policy, run))
            self.running.sort(key=(<object>self.advised).__ne__)
        cdef int option = self.running[self.waiting]
        if not self.waiting:
            self.luck = draw(&self.rng)
        self.player.play(run, self.moves[option], self.luck, &ending)
        self.note(option, &ending)
        self.waiting = (self.waiting + 1) % len(self.running)
        self.deals += not self.waiting
        if self.deals == self.next_review:
            self.next_review += 1 + self.deals // 4
            self._review()
        return 0

    def _merits(self):
        """For each move and deal: its win, with a fading part of its lead."""
        leads = self.margins[self.running[0]]
        cdef double spread = sqrt(len(leads) * mean_of(leads).variance), win, margin
        spread = max(spread, (self.player.highest - self.player.lowest) / 8, 1e-9)
        cdef double weight = LEAD_WORTH / 2 / spread
        if not self.player.alone:
            weight *= LEAD_DEALS / (LEAD_DEALS + self.deals)
        merits = [
            [win + weight * margin for win, margin in islice(zip(wins, margins), self.deals or 1)]
            for wins, margins in zip(self.wins, self.margins)
        ]
        if self.advised >= 0:
            share = HEAD_START * max(len(merits) / 4.0, 1) / (self.deals or 1)
            merits[self.advised] = [merit + share for merit in merits[self.advised]]
        return merits

    def _leader(self, merits):
        tried = [option for option in self.running if merits[option]]
        return max(tried, key=[sum(merit) for merit in merits].__getitem__)

    def _review(self):
        merits = self._merits()
        leader = self._leader(merits)
        hopes = []
        for option in self.running:
            gap = mean_of(map(sub, merits[option], merits[leader]))
            # One supposed deal of a typical gap keeps a run of equal results from looking sure.
            hopes.append((gap.value + 2 * sqrt(gap.variance + 0.25 / self.deals ** 2), option))
        hopes.sort(reverse=True)
        self.running = [o for place, (hope, o) in enumerate(hopes) if hope > 0 or place < 2]

    def _estimates(self):
        merits = self._merits()
        leader = self._leader(merits)
        base = mean_of(self.wins[leader])
        estimates = []
        for option, wins in enumerate(self.wins):
            if wins:
                gap = mean_of(map(sub, wins, self.wins[leader]))
                merit = mean_of(map(sub, merits[option], merits[leader])).value
                # A move that was dropped stays behind, whatever the leader's luck was until then.
                merit = merit if option in self.running else min(merit, -1e-3)
                estimates.append(Estimate(
                    option, len(wins), len(wins), merit * max(self.deals, 1),
                    Mean(base.value + gap.value, base.variance + gap.variance),
                    mean_of(map(sub, self.margins[option], self.margins[leader])),
                ))
        return estimates
