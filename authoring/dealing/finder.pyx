# cython: boundscheck=True, wraparound=True
"""Finds a first deal that gives a seat its log, by local search with learned constraints.

Each step repairs the trace until it meets its constraints, and replays the rules along it. A
mismatch with the log becomes a new constraint. If it cannot, the next step is a random change,
which is kept if it gets as far (simulated annealing).
"""

cimport cython
from libc.math cimport exp

from facedown.authoring.dealing.learner cimport Learner
from facedown.authoring.dealing.repair cimport construct, perturb, repair
from facedown.authoring.dealing.replay cimport SEARCHING, Mismatch, Replay, replay_of
from facedown.authoring.dealing.script cimport NO_CARD, Script, pick
from facedown.authoring.dealing.trace cimport Trace
from facedown.authoring.rules.run cimport ASKED, Card
from facedown.engine.rng cimport Rng, draw, draw_fraction

from facedown.authoring.dealing import tuning
from facedown.authoring.dealing.lexicon import distance
from facedown.authoring.dealing.sampler import Sampler

cdef enum:
    HOPS_A_STEP = 64


@cython.final
cdef class Finder:
    """`events` come from a `LogReader`. `without` names heuristics to leave out."""

    cdef readonly bint found, finished
    cdef readonly bint refuted      # it has shown that no deal fits
    cdef readonly long long effort
    cdef readonly int line          # the furthest that any deal has got
    cdef readonly object error      # if the rules failed there
    cdef Script script
    cdef Rng rng
    cdef tuple record               # the most lines matched, and then the fewest wrong texts
    cdef long long record_at, restart_after
    cdef Mismatch obstacle          # at `line`
    cdef int arrivals               # at the seat's own question there, with the same choices

    # Of the present attempt.
    cdef Trace trace
    cdef Learner learner
    cdef int constructed            # hops
    cdef Replay current
    cdef tuple best
    cdef long long best_at
    cdef bytes before               # the trace before a random change, or None after none
    cdef set redrawn                # the secrets that such a change draws anew

    def __cinit__(self, setup, int seat, list events not None, without=()):
        self.script, self.record = Script(setup, seat, events, frozenset(without)), (-1, 0)
        self.restart_after = tuning.FIRST_RESTART + tuning.RESTART_PER_EVENT * len(events)

    def step(self):
        """Searches for about as long as one run of the rules takes, unless it has finished."""
        if self.finished:
            return
        if self.trace is None:
            self._start()
        if self.constructed < self.trace.hops and "construction" not in self.script.without:
            construct(self.trace, &self.rng, self.constructed, self.constructed + HOPS_A_STEP)
            self.constructed += HOPS_A_STEP
            return
        cdef Replay replay = self._replay()
        self.found = replay.lost is None and not replay.mismatches
        self.refuted = self.arrivals >= tuning.ARRIVALS and not self.found
        self.finished = self.found or self.refuted or self.effort - self.record_at > tuning.PATIENCE
        if self.found:
            self.current = replay
        elif self.effort - self.best_at < self.restart_after or "restarts" in self.script.without:
            self._move_on(replay)
        else:
            self.trace, self.restart_after = None, self.restart_after * tuning.RESTART_GROWTH

    def instead(self):
        """The event that the rules gave at `line`. None if they did not offer the logged move."""
        return self.obstacle.event

    def sampler(self, unplaced, seed, guesser=None):
        """The deals that follow the one found. `unplaced` are the names of the loose cards."""
        if not self.found:
            raise ValueError("no deal has been found")
        return Sampler(self.trace, self.learner, self.current.answers, unplaced, seed, guesser)

    cdef int _start(self) except -1:
        self.trace = Trace(self.script, draw(&self.rng))
        self.learner = Learner(self.trace, draw(&self.rng))
        self.constructed, self.current, self.before, self.redrawn = 0, None, None, set()
        self.best, self.best_at = (-1, 0), self.effort
        return 0

    cdef Replay _replay(self):
        if self.before is None:
            steps = repair(self.trace, &self.rng, tuning.REPAIR_STEPS)
            self.effort += steps * (8 + self.trace.hops // 8)
        answers = {} if self.current is None else self.current.answers
        cdef Rng seed = draw(&self.rng)
        cdef Replay replay = replay_of(self.trace, answers, SEARCHING, self.redrawn, seed)
        replay.fits()
        replay.close()
        cdef Mismatch wrong = replay.mismatches[0] if replay.mismatches else replay.lost
        cdef int line = replay.events if wrong is None else wrong.line
        self.trace.drop_unmet(line, replay.events)
        self.effort += tuning.REPLAY_EFFORT + replay.events + self.learner.effort
        self.learner.effort = 0
        progress = (replay.events, -len(replay.mismatches))
        if progress > self.best:
            self.best, self.best_at = progress, self.effort
        if progress > self.record:
            self.record, self.record_at = progress, self.effort
            self.line, self.obstacle, self.arrivals = line, wrong, 0
            self.error = replay.error if wrong is replay.lost else None
        if wrong is not None and line == self.line and not replay.mismatches:
            is_own = wrong.kind == ASKED and self.script.events[line][:3] == wrong.event[:3]
            is_same = is_own and self.obstacle.kind == ASKED
            is_same = is_same and set(wrong.text) == set(self.obstacle.text)
            # One deal that gives anything else shows that the hidden cards matter.
            self.arrivals = self.arrivals + 1 if is_same else -(1 << 30)
        return replay

    cdef int _move_on(self, Replay replay) except -1:
        cdef bint guided = self.learner.learn(replay)
        if self.before is None or self._is_better(replay):
            self.current = replay
        else:
            self.trace.restore(<const Card*><const char*>self.before)
            guided = False
        self.before, self.redrawn = None, set()
        if not guided:
            self.before = self.trace.save()
            self._change_at_random()
        return 0

    cdef bint _is_better(self, Replay replay) except -1:
        cdef int shorter = self.current.events - replay.events
        if shorter:
            return shorter < 0 or not pick(&self.rng, 8 * (2 + shorter))
        cdef double loss = self._wrongness(replay) - self._wrongness(self.current)
        return loss <= 0 or draw_fraction(&self.rng) < exp(-loss / tuning.TEMPERATURE)

    cdef double _wrongness(self, Replay replay) except -1:
        cdef Mismatch wrong
        return sum([
            distance(str(self.script.texts[wrong.line]), str(wrong.text))
            for wrong in replay.mismatches
        ])

    cdef int _change_at_random(self) except -1:
        # A secret, one time in three, or else some cards that may have caused a mismatch.
        cdef Mismatch wrong = self.current.lost
        if wrong is None or self.current.mismatches and pick(&self.rng, 2):
            wrong = self.current.mismatches[pick(&self.rng, len(self.current.mismatches))]
        secrets = [line for line in self.current.offers if line <= wrong.line]
        if secrets and not pick(&self.rng, 3):
            secrets = secrets[-1 - self._recent(len(secrets)):]
            self.redrawn = set(secrets[:1] if pick(&self.rng, 6) else secrets)
            return 0
        suspects = [] if "suspects" in self.script.without else self.learner.suspects(wrong)
        for _ in range(1 + (not pick(&self.rng, 4)) * pick(&self.rng, 4)):
            self._perturb(self.script.lines[wrong.line].hop, suspects)
        return 0

    cdef int _perturb(self, int hop, list suspects) except -1:
        # Of eight times: five a card of a suspect pile, two one that moved lately, and one any.
        cdef Trace trace = self.trace
        cdef int index = 0, way = pick(&self.rng, 8), back = hop - 1 - self._recent(hop), card
        while index + 1 < len(suspects) and draw_fraction(&self.rng) < 0.1 + 0.4 * (
            suspects[index + 1][0] / suspects[index][0]
        ):
            index += 1
        held = self.learner.held(suspects[index][1], hop) if suspects else []
        if back >= 0 and (way < 2 or not held) and trace.movers[back] != NO_CARD:
            card, hop = trace.movers[back], back + 1
        elif held and way > 2:
            card = held[pick(&self.rng, len(held))]
        else:
            card = pick(&self.rng, trace.cards)
        return trace.cards and perturb(trace, &self.rng, card, hop - 1, 24)

    cdef int _recent(self, int count) noexcept:
        # How far to go back among so many: most often a little.
        return pick(&self.rng, min(count, 2 << pick(&self.rng, 1 + pick(&self.rng, 10))))
