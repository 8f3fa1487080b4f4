# cython: boundscheck=True, wraparound=True
"""Finds a first deal that gives a seat its log: it plans, replays, and learns why not."""

cimport cython

from facedown.engine.rng cimport Rng, draw
from facedown.games.own.repair cimport first_unmet, settle, stir, sweep
from facedown.games.own.replay cimport SEARCHING, Replay, replay_of
from facedown.games.own.script cimport Script, pick
from facedown.games.own.sleuth cimport Sleuth
from facedown.games.own.table cimport ANNOUNCED, ENDED, SHUFFLED
from facedown.games.own.trace cimport Trace

from os.path import commonprefix

# Effort is counted, not timed, so that the outcome is the same on every machine. A unit is about
# one replayed event, and a million of them about half a second.
cdef enum:
    PATIENCE = 3000000          # without getting any further
    FIRST_PATIENCE = 60000      # before it starts afresh; then half as much again each time
    REPLAY_EFFORT = 80
    STEPS = 24


cdef double progress(Replay replay):
    # The lines that a replay matched, and a part for one that it nearly matched.
    cdef int kind = replay.script.lines[replay.events].kind
    logged, got = replay.script.texts[replay.events], replay.got_text
    if kind != replay.got.kind or kind not in (ANNOUNCED, ENDED):
        return replay.events
    if kind == ANNOUNCED:
        logged, got = logged.split(), got.split()
    alike = len(commonprefix([logged, got])) + sum([a == b for a, b in zip(logged, got)])
    return replay.events + <double>alike / (2 * max(len(logged), len(got)) + 1)


@cython.final
cdef class Finder:
    """After `find`, `trace` and `answers` fit, or `line` is the furthest that a deal got."""

    cdef Script script
    cdef readonly Trace trace
    cdef readonly dict answers
    cdef readonly int line
    cdef readonly object error
    cdef readonly long long effort, replays
    cdef long long improved_at
    cdef int first_hidden
    cdef Rng rng

    def __cinit__(self, Script script not None):
        cdef int line
        self.script, self.line = script, -1
        self.first_hidden = min(script.secrets, default=script.length)
        for line in reversed(range(self.first_hidden)):
            if script.lines[line].kind == SHUFFLED and script.hides(script.lines[line].first):
                self.first_hidden = line

    def find(self):
        cdef long long patience = FIRST_PATIENCE + 200 * self.script.length
        while self.effort - self.improved_at < PATIENCE:
            if self._attempt(patience):
                return True
            if self.line <= self.first_hidden and self.replays > 8:
                break
            patience += patience // 2
        return False

    cdef bint _attempt(self, long long patience) except -1:
        cdef Script script = self.script
        cdef Trace trace = Trace(script, draw(&self.rng))
        cdef Sleuth sleuth = Sleuth(trace, draw(&self.rng))
        cdef Replay replay, failed = None
        cdef double reached = -1, further
        cdef int best = -1, steps = STEPS
        cdef long long since = self.effort
        cdef bytes saved = None
        sweep(trace, &self.rng)
        answers, changing, troubles = {}, set(), {}
        while self.effort - since < patience and self.effort - self.improved_at < PATIENCE:
            self.effort += settle(trace, &self.rng, steps) * (8 + trace.hops // 8)
            replay = replay_of(trace, answers, SEARCHING, changing, draw(&self.rng))
            self.replays += 1
            if replay.fits():
                replay.close()
                trace.drop_unmet(script.length)
                self.trace, self.answers = trace, replay.answers
                return True
            self.effort += REPLAY_EFFORT + replay.events
            if replay.events > best:
                best, since = replay.events, self.effort
            if replay.events > self.line:
                self.line, self.error, self.improved_at = replay.events, replay.error, self.effort
            if replay.events <= self.first_hidden and script.hop_count == 0:
                since -= patience // 4
            further = progress(replay)
            trace.drop_unmet(replay.events)
            explained = first_unmet(trace, 0) <= script.lines[replay.events + 1].hop - (
                script.lines[replay.events].count > 0
            )
            if further > reached or not explained and replay.events == <int>reached:
                sleuth.judge(further > reached)
            troubles[replay.events] = troubles.get(replay.events, 0) + (not explained)
            if further < reached and troubles[replay.events] > 3 and pick(&self.rng, 8):
                # That line was hard to pass, so the step that lost it again is taken back.
                sleuth.judge(False)
                trace.restore(<const unsigned short*><const char*>saved)
                replay.close()
                explained = False
            else:
                if failed is not None:
                    failed.close()
                failed, reached, answers = replay, further, replay.answers
                sleuth.learn_hops(replay)
                saved = trace.save()
            changing = set()
            steps = min(2 * steps, 16 * STEPS) if explained and not replay.surprises else STEPS
            if explained and not (failed.offers and pick(&self.rng, 2)):
                sleuth.hunch = None
            elif explained or not sleuth.guess(failed):
                changing = self._try_blindly(trace, sleuth, failed)
        return False

    cdef set _try_blindly(self, Trace trace, Sleuth sleuth, Replay failed):
        # Changes a card of a suspect pile, or gives secrets to draw anew, most often late ones.
        cdef int hop = self.script.lines[failed.events].hop, card, index = 0, _turn
        suspects, secrets = sleuth.suspects(failed), sorted(failed.offers)
        if secrets and (not suspects or pick(&self.rng, 2)):
            index = pick(&self.rng, 1 + pick(&self.rng, min(len(secrets), 2 << pick(&self.rng, 8))))
            return set(secrets[-1 - index:] if not pick(&self.rng, 6) else [secrets[-1 - index]])
        for _turn in range(1 + (not pick(&self.rng, 4)) * pick(&self.rng, 6)):
            index = 0
            while index + 1 < len(suspects) and pick(&self.rng, 100) < 20 + 30 * (
                suspects[index + 1][0] / suspects[index][0]
            ):
                index += 1
            held = [
                card for card in range(trace.cards)
                if suspects and trace.path(card)[hop] == suspects[index][1]
            ]
            if held and pick(&self.rng, 8):
                stir(trace, &self.rng, held[pick(&self.rng, len(held))], hop - 1, 24)
            elif trace.cards:
                stir(trace, &self.rng, pick(&self.rng, trace.cards), hop - 1, 8)
        return set()
