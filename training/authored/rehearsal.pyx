"""A match in training, in *episodes*: each is a round, a deal, or the whole match."""

cimport cython

from facedown.authoring.rules.hashes cimport mix
from facedown.authoring.rules.run cimport Journal

from facedown.authoring.rules.blame import TooLongError
from facedown.base.child import pulse
from facedown.errors import RulesError

cdef enum:
    LEAST_PATIENCE = 500


cdef Rehearsal rehearse(Agent agent, Rng seed, list sheet):
    cdef Rehearsal run = Rehearsal.__new__(Rehearsal, agent.setup)
    habits = agent.habits
    run.journal, run.seed, run.rng, run.sheet = Journal(run.names), seed, seed, sheet
    run.by_rounds = habits.by_rounds
    run.most_moves = max(3 * habits.longest_round, LEAST_PATIENCE)
    run.most_moves *= 10 if habits.has_rounds and not run.by_rounds else 1
    return run


@cython.final
cdef class Rehearsal(Run):
    """Each round has its own luck, so two runs with one seed get the same deals."""

    cdef bint begin(self) except -1:
        if self.scores is not None or self.is_cut_off:
            return False
        pulse()
        self.moves, self.opening = 0, None
        if self.by_rounds:
            self.stop_after = max(self.rounds, len(self.sheet)) + 1
        if self.question is None:
            self._resume(None)
        return True

    cdef int play(self, str move) except -1:
        self.moves += 1
        if not self.moves & 15:
            pulse()
        self._resume(move)
        self.is_cut_off |= self.moves > self.most_moves and self.question is not None
        return 0

    cdef bint only_gave_result(self, set scoring) except -1:
        kind = getattr(self.round_function, "__code__", None)
        if self.totals != self.opening:
            scoring.add(kind)
        goes_on = self.scores is None and not self.is_cut_off
        return goes_on and self.result is not None and kind not in scoring

    cdef int _resume(self, str move) except -1:
        try:
            return self.advance(None) if move is None else self.answer(move)
        except RulesError as error:
            if not isinstance(error.__cause__, TooLongError):
                raise
            self.is_cut_off = True
        return 0

    cdef int begin_round(self) except -1:
        self.rng = mix(self.seed, 2 * self.rounds + 2)
        self.opening = list(self.totals)
        return Run.begin_round(self)

    cdef int end_round(self) except -1:
        self.rng = mix(self.seed, 2 * self.rounds + 3)
        return Run.end_round(self)

    cdef tuple given_round(self):
        self.rng = mix(self.seed, 2 * self.rounds + 3)
        return self.sheet[self.rounds] if self.rounds < len(self.sheet) else None
