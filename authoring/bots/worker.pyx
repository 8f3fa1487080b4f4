# cython: boundscheck=True, wraparound=True
"""What every search of an author's game does around its playouts: deals, the clock and errors."""

from facedown.engine.rng cimport draw

from time import monotonic

from facedown.authoring.bots import tuning
from facedown.errors import FacedownError
from facedown.search.estimate import Mean


cdef class Worker:
    """It works in short steps, so that the clock can stop it anywhere, even before a first deal."""

    def __cinit__(self, view, Rng seed, *_settings, **_options):
        self.view, self.rng, self.side = view, seed, view.setup.sides[view.seat]
        self.moves, self.blocks, self.skips = list(view.moves.values()), [], tuning.BURN_IN
        self.resolution = -1
        if view.setup.plays_for_score:
            self.base = view.layout.scores[self.side] * (-1 if view.setup.lowest_wins else 1)

    def run(self, long long total, double seconds, cancel):
        cdef double stop = monotonic() + seconds
        try:
            while self.iterations < total and not self.proved:
                self._step()
                if cancel.is_set() or monotonic() >= stop:
                    break
        except FacedownError as error:
            # This may be a thread that nobody listens to.
            self.error, self.iterations = error, total

    def estimates(self):
        if self.error is not None:
            raise self.error
        return [
            e._replace(reward=Mean(self.base + e.reward.value, e.reward.variance))
            for e in self._estimates()
        ]

    cdef int _step(self) except -1:
        if self.sampler is None:
            if not self.view.look_for_deal():
                self.proved = not self.view.finder.found
                if not self.proved:
                    self.sampler = self.view.sampler(draw(&self.rng), self.guesser)
        elif self.skips:
            self.sampler.skip()
            self.skips -= 1
        else:
            self.play()
        return 0

    cdef int play(self) except -1:
        raise NotImplementedError
