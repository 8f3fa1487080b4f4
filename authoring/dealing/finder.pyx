# cython: boundscheck=True, wraparound=True
"""Finds a first deal that gives a seat its log: it plans, replays, and learns why not."""

cimport cython
from libc.math cimport exp

from facedown.engine.rng cimport Rng, draw, draw_fraction
from facedown.authoring.dealing.repair cimport settle, stir, sweep
from facedown.authoring.dealing.replay cimport SEARCHING, Replay, Slip, replay_of
from facedown.authoring.dealing.script cimport NO_CARD, Line, Script, pick
from facedown.authoring.dealing.sleuth cimport Sleuth
from facedown.authoring.rules.table cimport ASKED, MOVED, SHUFFLED, Card
from facedown.authoring.dealing.trace cimport Demand, Trace, shortfall

from facedown.authoring.dealing.lexicon import distance

# Effort is counted, not timed, so that the outcome is the same on every machine. A unit is about
# one replayed event, and a million of them about half a second.
cdef enum:
    PATIENCE = 4000000          # without getting any further
    # A log that no deal fits stops many replays at one line. Fewer earn twice the patience.
    ARRIVALS = 40
    FIRST_PATIENCE = 60000      # before it starts afresh; then half as much again each time
    REPLAY_EFFORT = 80
    STEPS = 24
    DOUBTFUL = 500              # a demand's weight

# A blind change that makes the texts so much worse is kept one time in e.
cdef double TEMPERATURE = 0.25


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
    cdef int first_hidden, arrivals
    cdef bint stopped_at_choices
    cdef Rng rng
    cdef readonly Sleuth sleuth
    cdef dict stresses          # by line: how much its text counts, which grows while it is wrong
    cdef tuple record           # the most lines matched, and then the fewest wrong texts

    def __cinit__(self, Script script not None):
        cdef int line
        self.script, self.record = script, (-1, 0)
        self.first_hidden = min(script.secrets, default=script.length)
        for line in reversed(range(self.first_hidden)):
            if script.lines[line].kind == SHUFFLED and script.hides(script.lines[line].first):
                self.first_hidden = line

    def find(self):
        cdef long long patience = FIRST_PATIENCE + 200 * self.script.length
        while self._has_hope():
            if self._attempt(patience):
                return True
            if self.line <= self.first_hidden and self.replays:
                break
            patience += patience // 2
        return False

    cdef bint _has_hope(self) noexcept:
        cdef long long patience = PATIENCE * (2 if self.arrivals < ARRIVALS else 1)
        # A seat's own choices should follow from what it has seen, so no other deal will mend them.
        if self.stopped_at_choices:
            patience //= 20
        return self.effort - self.improved_at < patience

    cdef bint _attempt(self, long long patience) except -1:
        cdef Replay replay, current = None
        cdef long long since = self.effort
        cdef bint blind = False, foreseen, surprised, learned
        cdef int steps = STEPS
        cdef bytes saved = None
        self.trace, self.answers, self.stresses = Trace(self.script, draw(&self.rng)), {}, {}
        self.sleuth = Sleuth(self.trace, draw(&self.rng))
        sweep(self.trace, &self.rng)
        changing, best = set(), (-1, 0)
        while self.effort - since < patience and self._has_hope():
            if not blind:
                self._settle(steps)
            replay = self._replay(changing)
            if replay.lost is None and not replay.slips:
                self.answers = replay.answers
                return True
            if self.line <= self.first_hidden and replay.lost is not None and self.replays > 8:
                return False
            if (replay.events, -len(replay.slips)) > best:
                best, since = (replay.events, -len(replay.slips)), self.effort
            foreseen = self._was_foreseen(replay.lost)
            # If the rules picked another card than the planned one, nothing was foreseen.
            surprised = replay.lost is not None and replay.surprises and (
                self.script.hops[<int>replay.surprises[-1][0]].line == replay.lost.line
            )
            learned = self.sleuth.learn_hops(replay) and surprised
            if not learned and (surprised or not foreseen):
                learned = self._explain(replay)
            learned |= foreseen
            if blind and not self._is_better(replay, current):
                self.trace.restore(<const Card*><const char*>saved)
                learned = False
            else:
                current, self.answers = replay, replay.answers
            steps = min(2 * steps, 8 * STEPS) if foreseen and not replay.surprises else STEPS
            # Which card follows from a secret is a matter of trial.
            blind = not learned or foreseen and current.offers and not pick(&self.rng, 3)
            saved = self.trace.save()
            changing = self._try_blindly(current) if blind else set()
        return False

    cdef int _settle(self, int steps) except -1:
        cdef int _round
        for _round in range(6):
            self.effort += settle(self.trace, &self.rng, steps) * (8 + self.trace.hops // 8)
            if not self.sleuth.analogies.tighten():
                break
        return 0

    cdef Replay _replay(self, set changing):
        cdef Rng seed = draw(&self.rng)
        cdef Replay replay = replay_of(self.trace, self.answers, SEARCHING, changing, seed)
        replay.fits()
        replay.close()
        cdef int line = (<Slip>replay.slips[0]).line if replay.slips else replay.events
        self.trace.drop_unmet(line, replay.events)
        self.replays += 1
        self.effort += REPLAY_EFFORT + replay.events + self.sleuth.effort
        self.sleuth.effort = 0
        if (replay.events, -len(replay.slips)) > self.record:
            self.record, self.improved_at = (replay.events, -len(replay.slips)), self.effort
            self.line, self.error, self.arrivals = line, replay.error, 0
            self.stopped_at_choices = replay.lost is not None and (
                replay.lost.kind == self.script.lines[line].kind == ASKED
                and replay.lost.first == self.script.lines[line].first == self.script.seat
            )
        self.arrivals += (replay.events, -len(replay.slips)) == self.record
        return replay

    cdef bint _was_foreseen(self, Slip slip):
        # Whether the trace was known to be wrong there. A demand so borne out gains weight.
        cdef Trace trace = self.trace
        cdef Demand* demand
        cdef int index, hop
        cdef bint found = False
        if slip is None:
            return False
        # The rules may look at all the cards that they are about to move.
        cdef const Line* lines = self.script.lines
        cdef int last = slip.line
        while lines[last].kind == lines[last + 1].kind == MOVED and (
            lines[last].first == lines[last + 1].first
        ):
            last += 1
        for hop in range(lines[last + 1].hop):
            found |= trace.misleads(hop)
        for index in range(trace.demand_count):
            demand = &trace.demands[index]
            if shortfall(demand) and (
                demand.line == slip.line or demand.line < 0 and demand.hop < trace.hops
                and self.script.hops[demand.hop].line <= slip.line
            ):
                demand.weight = min(2 * demand.weight + 2, 1 << 16)
                # A guess that cannot be met, try after try, may be wider than the truth.
                if demand.line >= 0 and demand.weight > DOUBTFUL and not pick(&self.rng, 4):
                    demand.weight, trace.revoked[demand.rule] = 0, True
                    self.sleuth.doubted.add(slip.line)
                found |= demand.weight > 0
        if slip.line in self.sleuth.doubted:
            trace.drop_marked()
        return found

    cdef bint _explain(self, Replay replay) except -1:
        if replay.lost is not None:
            return self.sleuth.explain(replay.lost, replay.answers)
        cdef Slip slip = replay.slips[pick(&self.rng, len(replay.slips))]
        return self._was_foreseen(slip) or self.sleuth.explain(slip, replay.answers)

    cdef double _wrongness(self, Replay replay) except -1:
        cdef Slip slip
        cdef double total = 0
        for slip in replay.slips:
            apart = distance(str(self.script.texts[slip.line]), str(slip.text))
            total += apart * self.stresses.get(slip.line, 1)
        return total

    cdef bint _is_better(self, Replay replay, Replay current) except -1:
        cdef int shorter = current.events - replay.events
        if shorter:
            return shorter < 0 or not pick(&self.rng, 8 * (2 + shorter))
        cdef double loss = self._wrongness(replay) - self._wrongness(current)
        return loss <= 0 or draw_fraction(&self.rng) < exp(-loss / TEMPERATURE)

    cdef set _try_blindly(self, Replay current):
        # Changes a card that may have caused a slip, or gives secrets to draw anew.
        cdef Slip slip = current.lost
        cdef int index, _turn
        if slip is None or current.slips and pick(&self.rng, 2):
            slip = current.slips[pick(&self.rng, len(current.slips))]
            self.stresses[slip.line] = self.stresses.get(slip.line, 1) + 0.02
        secrets = [line for line in current.offers if line <= slip.line]
        if secrets and not pick(&self.rng, 3):
            index = self._recent(len(secrets))
            return set(secrets[-1 - index:] if not pick(&self.rng, 6) else [secrets[-1 - index]])
        suspects = self.sleuth.suspects(slip)
        for _turn in range(1 + (not pick(&self.rng, 4)) * pick(&self.rng, 4)):
            self._stir(slip, suspects)
        return set()

    cdef int _stir(self, Slip slip, list suspects) except -1:
        cdef Trace trace = self.trace
        cdef int hop = self.script.lines[slip.line].hop, index = 0, way = pick(&self.rng, 8), card
        cdef int back = hop - 1 - self._recent(hop)
        while index + 1 < len(suspects) and pick(&self.rng, 100) < 10 + 40 * (
            suspects[index + 1][0] / suspects[index][0]
        ):
            index += 1
        held = self.sleuth.held(suspects[index][1], hop) if suspects else []
        if back >= 0 and (way < 2 or not held) and trace.movers[back] != NO_CARD:
            card, hop = trace.movers[back], back + 1
        elif held and way > 2:
            card = held[pick(&self.rng, len(held))]
        else:
            card = pick(&self.rng, trace.cards)
        return trace.cards and stir(trace, &self.rng, card, hop - 1, 24)

    cdef int _recent(self, int count) noexcept:
        # How far to go back among so many: most often a little.
        return pick(&self.rng, min(count, 2 << pick(&self.rng, 1 + pick(&self.rng, 10))))
