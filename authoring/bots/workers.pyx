# cython: boundscheck=True, wraparound=True
"""The two searches that need no training. An iteration is one run of the rules."""

cimport cython
from libc.math cimport log2, sqrt

from facedown.authoring.bots.evaluator cimport Ending
from facedown.authoring.bots.playout cimport Playouts
from facedown.authoring.bots.worker cimport Worker
from facedown.authoring.dealing.script cimport allocate
from facedown.authoring.rules.run cimport Run
from facedown.engine.rng cimport Rng, draw
from facedown.search.account cimport Account, scatter
from facedown.search.worker cimport Sums, add_result

from facedown.authoring.bots import tuning
from facedown.authoring.bots.styles import Styles
from facedown.authoring.rules.policy import PolicyGuesser
from facedown.search.estimate import Estimate, Mean, Standing


cdef class _PlayoutWorker(Worker):
    cdef Playouts playouts

    cdef int play(self) except -1:
        cdef Ending ending
        if self.playouts.run is None:
            self.sampler.keeps_journals = self.playouts.policy is not None
            self.begin()
        elif self.playouts.go_on(&ending):
            self.record(&ending)
            self.iterations += 1
        return 0

    cdef int begin(self) except -1:
        raise NotImplementedError

    cdef int record(self, const Ending* ending) except -1:
        raise NotImplementedError

    cdef double reward(self, const Ending* ending) noexcept:
        return self.playouts.evaluator.reward(ending, self.side) - self.base

    cdef double margin(self, const Ending* ending) noexcept:
        return self.playouts.evaluator.margin(ending, self.side)


@cython.final
cdef class TreeWorker(_PlayoutWorker):
    """Textbook ISMCTS: a new deal for each iteration, UCB, and uniform playouts."""

    cdef dict numbers
    cdef Sums* sums

    def __init__(self, view, _seed, memory):
        self.playouts = Playouts(view, None, 0, tuning.ISMCTS_EXPLORATION, memory)
        self.numbers, self.resolution = {move: n for n, move in enumerate(self.moves)}, 1e-6
        self.sums = <Sums*>allocate(self.blocks, len(self.moves) * sizeof(Sums))

    cdef int begin(self) except -1:
        return self.playouts.begin(self.sampler.deal(), None, draw(&self.rng))

    cdef int record(self, const Ending* ending) except -1:
        cdef int move = self.numbers[self.playouts.first]
        add_result(&self.sums[move], self.reward(ending), self.margin(ending))
        return 0

    def _estimates(self):
        cdef Sums sums
        for move in range(len(self.moves)):
            sums = self.sums[<int>move]
            if sums.visits:
                yield Estimate(
                    move, int(sums.visits), sums.visits, sums.visits,
                    Mean.of(sums.visits, sums.reward, sums.reward_squares),
                    Mean.of(sums.visits, sums.margin, sums.margin_squares),
                )


@cython.final
cdef class RaceWorker(_PlayoutWorker):
    """Races the moves, and leaves the policy's, which is option 0, only on evidence."""

    cdef Account account
    cdef list options           # the number of each one's move
    cdef Ending* endings        # of the present deal
    cdef int played
    cdef int focus              # the option that the caller asks about, or -1
    cdef Rng luck
    cdef Sums results           # of all moves
    cdef double finals          # the playouts that ended the match

    def __init__(self, view, _seed, memory):
        cdef int size = len(self.moves)
        self.playouts = Playouts(
            view, view.setup.policy, tuning.EXPANSION_VISITS, tuning.EXPLORATION, memory
        )
        self.guesser = view.setup.policy and PolicyGuesser(view.setup.policy)
        self.endings = <Ending*>allocate(self.blocks, size * sizeof(Ending))
        self.account = Account(size)
        self.account.deals_per_review = tuning.DEALS_PER_REVIEW

    cdef int begin(self) except -1:
        if self.options is None:
            self._enter_moves()
        if not self.played:
            self.account.open_deal()
            self.luck = draw(&self.rng)
        move = self.moves[self.options[self.account.playing[self.played]]]
        # The chain moves slowly, and a deal that came twice would count as twice the evidence.
        cdef Run run = self.sampler.again() if self.played else self.sampler.shuffle_undealt()
        run.pairing = self.luck
        return self.playouts.begin(run, move, self.luck)

    cdef int _enter_moves(self) except -1:
        # In case the budget does not reach them all, none is favoured by its name.
        advice = self.view.advice
        keys = [(move != advice, draw(&self.rng), move) for move in range(len(self.moves))]
        self.options = [move for _, _, move in sorted(keys)]
        names = [self.moves[move] for move in self.options]
        self.focus = names.index(self.view.focus) if self.view.focus in names else -1
        if advice is not None:
            doublings = log2(max(len(keys) - 1, 1))
            self.account.evidence = tuning.EVIDENCE + tuning.EVIDENCE_PER_DOUBLING * doublings
        else:
            self.playouts.styles = Styles(self.sampler.script.lexicon)
        return 0

    cdef int record(self, const Ending* ending) except -1:
        self.endings[self.played] = ending[0]
        self.played += 1
        if self.played < self.account.playing_count:
            return 0
        # Only now are they valued, so that all get the same idea of what a point is worth.
        for place in range(self.played):
            ending = &self.endings[<int>place]
            self.account.record(self.reward(ending), self.margin(ending))
            add_result(&self.results, self.reward(ending), self.margin(ending))
            self.finals += ending.over
        self.account.close_deal()
        self._set_scales()
        self.account.review()
        if self.focus >= 0:
            self.account.entries[self.focus].awake = True
        self.played = 0
        self.skips = 1
        if self.playouts.policy is not None:
            self.skips = min(self.account.playing_count, tuning.MOST_STEPS_A_DEAL)
        return 0

    cdef int _set_scales(self) except -1:
        cdef double count = self.results.visits, finals = self.finals / count
        cdef double rewards = sqrt(scatter(&self.results) / count)
        cdef double leads = self.results.margin_squares / count - (self.results.margin / count) ** 2
        leads = sqrt(leads) if leads > 1e-12 else 0
        if self.playouts.evaluator.for_score:
            self.account.spread = 2 * rewards or 1
            return 0
        cdef double worth = finals * tuning.LEAD_WORTH * tuning.LEAD_DEALS
        worth /= tuning.LEAD_DEALS + self.account.deals
        self.account.margin_weight = leads and worth / 2 / leads
        # A win may be lost on the next deal, however alike the results have been so far.
        self.account.spread = max(2 * rewards + worth * (leads > 0), 0.5 * finals, 0.02)
        return 0

    def _estimates(self):
        cdef int option, best
        if self.account.deals:
            best = self.account.best()
            return [
                self.account.estimate(option, best, self.options[option], Standing.OPEN)
                for option in range(self.account.size)
            ]
        # One playout is no evidence, but without a policy it is all that there is.
        return [
            Estimate(
                self.options[option], 1, 1.0, -1.0 * (option > 0 < self.account.evidence),
                Mean(self.reward(&self.endings[option]), 0.0), Mean(0.0, 0.0),
            )
            for option in range(self.played)
        ]
