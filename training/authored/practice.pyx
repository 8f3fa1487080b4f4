"""Self-play with an actor and a critic: a policy gradient with generalised advantages.

The critic sees every hand, which takes most of the luck of the deal out of the advantages. Each
decision is learned from once, by the weights that made it, so its passes need not be made again.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport logf, sqrt

from facedown.authoring.learning.agent cimport Agent, Forecast
from facedown.authoring.learning.equity cimport CHANCE, LEAD, Standing, equity_feature
from facedown.authoring.learning.keys cimport KeyMap
from facedown.authoring.learning.network cimport (
    EQUITY_ROW, HIDDEN, LOGIT_ROW, MOVE, VALUE_ROWS, Pass,
)
from facedown.authoring.rules.journal cimport resized
from facedown.authoring.rules.policy cimport ask_policy
from facedown.engine.rng cimport Rng, draw, draw_fraction
from facedown.training.authored.gradient cimport Gradient
from facedown.training.authored.rehearsal cimport Rehearsal, rehearse

from time import monotonic

from facedown.training.authored import tuning

cdef enum:
    MOST_INPUTS = 1 << 22       # kept at once. A longer episode is learned from in parts
    MOST_STANDINGS = 64         # of one match, that its result teaches the equity
    LARGEST_ERROR = 3           # in units: the critic's loss is Huber's

cdef float SLIGHT = 0.1


cdef struct Decision:
    int first_pass, count       # the position's pass, those of so many moves, and the critic's
    int seat, chosen
    int taught                  # the move to imitate, or -1
    int advised                 # the move to lean to while it learns by itself, or -1
    Forecast forecast


@cython.final
cdef class Practice:
    """One leg's learning. It changes the model's network, and `squares`."""

    cdef Gradient gradient
    cdef list agents            # by setup
    cdef Rng rng
    cdef float rate, entropy, decay, damping, trace, lead_worth, critic_worth, barrier
    cdef int batch, waiting     # decisions whose slopes have not been applied
    cdef double guidance
    cdef Decision* decisions
    cdef int count, room
    cdef Standing standings[MOST_STANDINGS]
    cdef int standing_count
    cdef set scoring
    cdef double barren          # the share of the latest episodes that changed nothing

    cdef readonly KeyMap unknown
    cdef public double spread   # the running mean square of an advantage
    cdef readonly long long made, episodes
    cdef readonly bint keeps_score      # the rules have called `table.score`
    cdef readonly double swings[2]      # over the episodes: the squares of each worth's change

    def __cinit__(self, model, squares, setups, Rng seed):
        cdef Agent agent
        self.gradient, self.unknown = Gradient(model.network, squares), KeyMap()
        self.rng, self.scoring = seed, set()
        agents = {id(setup): Agent(model, setup) for setup in setups}
        self.agents = [agents[id(setup)] for setup in setups]
        for agent in self.agents:
            agent.keeps_passes, agent.unknown = True, self.unknown
        self.decay, self.damping, self.batch = tuning.DECAY, tuning.DAMPING, tuning.BATCH
        self.trace, self.barrier = tuning.TRACE, tuning.BARRIER
        self.lead_worth, self.critic_worth = tuning.LEAD_WORTH, tuning.CRITIC_WORTH

    def __dealloc__(self):
        PyMem_Free(self.decisions)

    def run(self, double seconds, double decisions, float rate, float entropy, double guidance):
        """Plays matches until it has taken so long, or made so many decisions. See `Leg`."""
        cdef double stop = monotonic() + seconds
        cdef int idle = 0
        cdef long long before
        self.rate, self.entropy, self.guidance = rate, entropy, guidance
        while self.made < decisions and monotonic() < stop and idle < 1000:
            before = self.made
            self._play_match(self.agents[draw(&self.rng) % len(self.agents)], stop + seconds)
            idle = (idle + 1) * (self.made == before)
        rate *= min(<float>self.waiting / self.batch, 1)
        self.gradient.step(rate, self.decay, self.damping)

    cdef int _play_match(self, Agent agent, double latest) except -1:
        cdef Rehearsal run = rehearse(agent, draw(&self.rng), [])
        cdef Standing start, end
        cdef int worth, side, deal, played = 0, last_round = tuning.LONGEST_MATCH
        self.standing_count = 0
        if not agent.equity.own_row:
            self.unknown.entry(equity_feature(agent.setup_key))[0] += 10
        agent.judge(run, &start)
        # Where aimless play never scores, there is no slope. A match with a bias may find one.
        agent.noise = draw(&self.rng) if draw_fraction(&self.rng) < self.barren**4 else 0
        agent.noise *= not self.guidance
        while played < last_round and run.begin():
            deal, played = agent.deal_of(run), played + 1
            while run.asks() and agent.deal_of(run) == deal:
                run.play(self._decide(agent, run))
            agent.judge(run, &end)
            if played < last_round and self._goes_on(run, &start, &end):
                continue
            # Otherwise a side that is losing would learn to stall.
            for side in range(run.side_count if run.is_cut_off else 0):
                end.worth[LEAD][side] -= agent.equity.units[LEAD]
            self._learn(agent, <Forecast*>end.worth)
            for worth in range(2):
                for side in range(run.side_count):
                    self.swings[worth] += (
                        (end.worth[worth][side] - start.worth[worth][side]) ** 2 / run.side_count
                    )
            self.barren += ((end.worth[LEAD][0] == start.worth[LEAD][0]) - self.barren) / 16
            start, self.episodes = end, self.episodes + 1
            if monotonic() > latest:
                break
        if run.scores is not None and not agent.equity.for_score:
            self._learn_equity(agent, end.worth[CHANCE])
        self.keeps_score |= any(run.totals)
        run.close()
        return 0

    cdef bint _goes_on(self, Rehearsal run, const Standing* start, const Standing* end) except -1:
        # A round that only gives a result, such as an auction, is judged with the next one. So is
        # a deal that is no round, if nothing shows what it has brought.
        cdef int side
        if not run.asks():
            return run.only_gave_result(self.scoring)
        for side in range(run.side_count):
            if start.scores[side] != end.scores[side]:
                return False
        self.barren += (1 - self.barren) / 16
        return True

    cdef str _decide(self, Agent agent, Rehearsal run):
        cdef int count = agent.read_moves(run), taught = -1, advised = -1, chosen, place, room
        cdef Forecast forecast
        if count == 1:
            return agent.moves[0]
        if agent.look_up(run):
            taught = agent.draw(draw(&self.rng), 0)
        elif self.guidance and draw_fraction(&self.rng) < self.guidance:
            advised = agent.moves.index(ask_policy(agent.setup.policy, run))
            taught = advised if self.guidance == 1 else -1
        cdef int first_pass = agent.pass_count
        agent.consider(run)
        agent.forecast(run, &forecast)
        cdef double luck = draw_fraction(&self.rng)
        for chosen in range(count):
            luck -= agent.chances[chosen]
            if luck < 0:
                break
        if taught >= 0:
            if agent.solution is not None or draw_fraction(&self.rng) > tuning.STRAYING:
                chosen = taught
        self.made += 1
        if agent.inputs.count > MOST_INPUTS:
            self._learn(agent, &forecast)
            return agent.moves[chosen]
        for place in range(count):
            agent.passes[first_pass + 1 + place].chance = agent.chances[place]
        if self.count == self.room:
            room = 2 * self.room + 64
            self.decisions = <Decision*>resized(self.decisions, room * sizeof(Decision))
            self.room = room
        cdef Decision* decision = &self.decisions[self.count]
        decision.first_pass, decision.count, decision.seat = first_pass, count, run.question.seat
        decision.chosen, decision.taught, decision.forecast = chosen, taught, forecast
        decision.advised = advised
        self.count += 1
        self._keep_standing(agent)
        return agent.moves[chosen]

    cdef int _keep_standing(self, Agent agent) except -1:
        cdef const Standing* standing = &agent.baseline
        cdef const Standing* last = &self.standings[max(self.standing_count - 1, 0)]
        if not self.standing_count or last.round != standing.round or (
            last.worth[LEAD][0] != standing.worth[LEAD][0] and not agent.habits.has_rounds
        ):
            self.standings[min(self.standing_count, MOST_STANDINGS - 1)] = standing[0]
            self.standing_count = min(self.standing_count + 1, MOST_STANDINGS)
        return 0

    cdef int _learn(self, Agent agent, const Forecast* end) except -1:
        cdef Forecast target = end[0]
        cdef const Decision* decision
        cdef const Pass* passes
        cdef double errors[2]
        cdef double advantage, surprise
        cdef int number, step, side, worth, done
        for number in range(self.count - 1, -1, -1):
            decision, done = &self.decisions[number], 0
            passes = agent.passes + decision.first_pass
            for step in range(agent.scene.seats):
                side = agent.scene.sides[(decision.seat + step) % agent.scene.seats]
                errors[CHANCE] = 0
                for worth in range(2 if done >> side & 1 else agent.equity.for_score, 2):
                    surprise = target.worth[worth][side] - decision.forecast.worth[worth][side]
                    errors[worth] = surprise / agent.equity.units[worth]
                    target.worth[worth][side] -= (1 - self.trace) * surprise
                    self.gradient.output(
                        passes + 1 + decision.count, VALUE_ROWS + 2 * step + worth,
                        self.critic_worth * max(min(errors[worth], LARGEST_ERROR), -LARGEST_ERROR),
                    )
                done |= 1 << side
                if not step:
                    advantage = errors[CHANCE] + self.lead_worth * errors[LEAD]
            self.gradient.tower(HIDDEN, passes + 1 + decision.count, agent.inputs.items)
            self._learn_moves(agent, decision, advantage)
            self.gradient.position(passes, agent.inputs.items)
        self.waiting += self.count
        self.count = agent.pass_count = agent.inputs.count = 0
        if self.waiting >= self.batch:
            self.gradient.step(self.rate, self.decay, self.damping)
            self.waiting = 0
        return 0

    cdef int _learn_moves(self, Agent agent, const Decision* decision, double advantage) except -1:
        cdef const Pass* moves = agent.passes + decision.first_pass + 1
        cdef float logs[1000]
        cdef float entropy = 0, even = 1.0 / decision.count, chance, slope, smoothing = 0
        cdef int place
        self.spread += (advantage * advantage - self.spread) / 20_000
        advantage = max(min(advantage / sqrt(self.spread + 1e-12), 30.0), -30.0)
        if decision.taught >= 0 and agent.solution is None:
            smoothing = tuning.SMOOTHING
        for place in range(decision.count):
            logs[place] = logf(moves[place].chance + <float>1e-20)
            entropy -= moves[place].chance * logs[place]
        for place in range(decision.count):
            chance = moves[place].chance
            if decision.taught >= 0:
                slope = (1 - smoothing) * (place == decision.taught) + smoothing * even - chance
            else:
                slope = self.barrier * (even - chance) - chance * (logs[place] + entropy)
                slope = self.entropy * slope + advantage * ((place == decision.chosen) - chance)
                if decision.advised >= 0:
                    slope += (place == decision.advised) - chance
            # Most moves have next to no slope. Taking those only now and then comes to the same.
            if -SLIGHT < slope < SLIGHT:
                if draw_fraction(&self.rng) * SLIGHT >= abs(slope):
                    continue
                slope = SLIGHT if slope > 0 else -SLIGHT
            self.gradient.output(moves + place, LOGIT_ROW, slope)
            self.gradient.tower(MOVE, moves + place, agent.inputs.items)
        return 0

    cdef void _learn_equity(self, Agent agent, const double* wins) noexcept:
        # Uphill in the likelihood of the result.
        cdef const Standing* standing
        cdef double slope
        cdef int number, side, row
        cdef int[2] rows = [EQUITY_ROW, agent.equity.own_row]
        for number in range(self.standing_count):
            standing, slope = &self.standings[number], 0
            for side in range(agent.equity.sides):
                slope += (wins[side] - standing.worth[CHANCE][side]) * standing.scores[side]
            slope = max(min(slope * standing.steepness, 10.0), -10.0)
            for row in rows:
                if row:
                    self.gradient.add(row, standing.round, slope)
                    self.gradient.add(row, standing.mark, slope * (1 - standing.beyond))
                    self.gradient.add(row, standing.mark + 1, slope * standing.beyond)
