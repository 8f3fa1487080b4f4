# cython: boundscheck=True, wraparound=True
"""The search of a trained bot: a race in which every seat plays by the learned policy.

It starts from the move that `instinct` draws, and leaves that only for one that the playouts show
to be better by more than the policy doubts it. Where moves are equal the draw stands, and so do its
bluffs. A long playout is cut short, and the critic says what comes after. The cards that the critic
reads are those of the sampled deal.
"""

cimport cython
from libc.math cimport sqrt

from facedown.authoring.bots.worker cimport Worker
from facedown.authoring.learning.agent cimport Agent, Forecast
from facedown.authoring.learning.equity cimport CHANCE, LEAD, Standing
from facedown.authoring.learning.inputs cimport octaves
from facedown.authoring.rules.hashes cimport mix
from facedown.authoring.rules.run cimport SEATS, Run
from facedown.engine.rng cimport Rng, draw
from facedown.search.account cimport Account, scatter

from facedown.authoring.bots import tuning
from facedown.authoring.rules.blame import TooLongError
from facedown.errors import RulesError
from facedown.search import estimate
from facedown.search.seeds import luck_of


@cython.final
cdef class GuidedWorker(Worker):
    """Option 0 is the drawn move. `blur` is as in `Agent.draw`."""

    cdef Agent agent
    cdef Account account
    cdef list options           # the number of each one's move
    cdef int focus              # the option that the caller asks about, or -1
    cdef Rng luck
    cdef double unit            # a typical round's change of the reward
    cdef double fading
    cdef int horizon
    cdef bint by_rounds
    cdef Standing opening       # of the present playout

    def __init__(self, view, _seed, _memory, model, int blur=0, bint reads_moves=True):
        self.guesser = self.agent = Agent(model, view.setup)
        # Even a level that reads nobody must not take a sealed bid to be random.
        self.agent.only_secrets = not reads_moves
        self.unit = self.agent.equity.units[self.agent.equity.for_score]
        self.fading, self.horizon = tuning.FADING, tuning.HORIZON
        self.by_rounds = self.agent.habits.by_rounds
        chances, drawn = self.agent.weigh(view), self.agent.pick(luck_of(view), blur)
        names = sorted(self.moves, key=lambda move: (move != drawn, -chances[move]))
        self.options = [self.moves.index(move) for move in names]
        self.focus = names.index(view.focus) if view.focus in names else -1
        self.account = Account(len(names))
        self.account.deals_per_review = tuning.DEALS_PER_REVIEW
        self.account.evidence, self.account.spread = tuning.GUIDED_EVIDENCE, self.unit / 4
        self.account.trust = tuning.TRUST
        if not self.agent.equity.for_score:
            self.account.margin_weight = tuning.GUIDED_LEAD_WORTH * self.unit
            self.account.margin_weight /= self.agent.equity.units[LEAD]
        for option, move in enumerate(names):
            doubt = octaves(chances[drawn] + 1e-9) - octaves(chances[move] + 1e-9)
            self.account.entries[option].prior = -self.unit * tuning.DOUBT_WORTH * max(doubt, 0)
        if self.agent.is_solved:
            self.fading, self.horizon = 1, tuning.LONGEST_PLAYOUT
            self.account.evidence = tuning.SOLVED_EVIDENCE[model.is_exact(view.setup)]

    cdef int play(self) except -1:
        cdef Account account = self.account
        cdef Run run
        cdef double worth[2]
        if account.played == account.playing_count:
            account.open_deal()
            self.luck, run = draw(&self.rng), self.sampler.shuffle_undealt()
        else:
            run = self.sampler.again()
        self._play_out(run, self.moves[self.options[account.playing[account.played]]], worth)
        self.iterations += 1
        if self.agent.equity.for_score:
            worth[CHANCE], worth[LEAD] = worth[LEAD] - self.base, 0
        if account.record(worth[CHANCE], worth[LEAD]):
            account.close_deal()
            self._set_spread()
            account.review()
            if self.focus >= 0:
                account.entries[self.focus].awake = True
            self.skips = min(account.playing_count, tuning.MOST_STEPS_A_DEAL)
        return 0

    cdef int _play_out(self, Run run, str first, double* worth) except -1:
        # As in TD(lambda), each forecast along the way counts for a fading share.
        cdef Agent agent = self.agent
        cdef Forecast forecast
        cdef Standing end
        cdef double left = 1, share
        cdef Rng luck
        cdef int turns[SEATS]
        cdef int decisions = 0, seat, kind
        for seat in range(SEATS):
            turns[seat] = 0
        worth[CHANCE] = worth[LEAD] = 0
        run.rng = run.pairing = self.luck
        if self.by_rounds:
            run.stop_after = run.rounds + 1
        cdef int deal = agent.deal_of(run)
        agent.judge(run, &self.opening)
        try:
            run.answer(first)
            while run.question is not None and left:
                if agent.deal_of(run) != deal and self._has_scored(run):
                    break
                seat = run.question.seat
                if agent.read_moves(run) == 1:
                    run.answer(agent.moves[0])
                    continue
                decisions, turns[seat] = decisions + 1, turns[seat] + 1
                if not agent.look_up(run) or decisions >= self.horizon:
                    agent.consider(run)
                    agent.forecast(run, &forecast)
                    share = left if decisions >= self.horizon else left * (1 - self.fading)
                    for kind in range(agent.equity.for_score, 2):
                        worth[kind] += share * forecast.worth[kind][self.side]
                    left -= share
                if left:
                    luck = mix(self.luck, SEATS * turns[seat] + seat)
                    run.answer(agent.moves[agent.draw(luck, 0)])
        except RulesError as error:
            if not isinstance(error.__cause__, TooLongError):
                raise
        agent.judge(run, &end)
        for kind in range(2):
            worth[kind] += left * end.worth[kind][self.side]
        run.close()
        return 0

    cdef bint _has_scored(self, Run run) except -1:
        cdef Standing now
        self.agent.judge(run, &now)
        return now.worth[LEAD][self.side] != self.opening.worth[LEAD][self.side]

    cdef void _set_spread(self) noexcept:
        cdef double squares = (self.unit / 4) ** 2, deals = 1
        cdef int option
        for option in range(1, self.account.size):
            squares += scatter(self.account.gap(option, 0))
            deals += self.account.gap(option, 0).visits - 1
        self.account.spread = sqrt(squares / deals)

    def _estimates(self):
        cdef int option, best
        if not self.account.deals:
            # One playout is no evidence. Without any, the search falls back on the same move.
            return [
                estimate.Estimate(
                    self.options[option], 1, 1.0, -1.0 * option,
                    estimate.Mean(self.account.entries[option].reward, 0.0),
                    estimate.Mean(0.0, 0.0),
                )
                for option in range(self.account.played)
            ]
        best = self.account.best()
        return [
            self.account.estimate(option, best, self.options[option], estimate.Standing.OPEN)
            for option in range(self.account.size)
        ]
