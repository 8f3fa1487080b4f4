"""Solves a small round: Monte Carlo counterfactual regret minimisation, with external sampling.

A generator cannot be copied, so each branch runs the round again with the same luck. A *sight* is
a hash of all that a seat has seen in the round, and so names its information set.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY

from facedown.authoring.learning.agent cimport Agent
from facedown.authoring.learning.equity cimport CHANCE, LEAD, Standing
from facedown.authoring.learning.inputs cimport Key
from facedown.authoring.learning.keys cimport KeyMap
from facedown.authoring.rules.hashes cimport mix
from facedown.authoring.rules.journal cimport resized
from facedown.engine.rng cimport Rng, draw, draw_fraction
from facedown.training.authored.rehearsal cimport Rehearsal, rehearse

from time import monotonic

from facedown.training.authored import tuning

cdef enum:
    MOST_ENTRIES = 120_000
    MOST_EPISODES = 200_000     # of random play, to count the sights
    MOST_NODES = 20_000         # of one traversal

# Of equally won matches, it prefers the wider.
cdef double LEAD_WORTH = 0.02
cdef double SLIPS = 0.4


cdef struct Entry:
    Key key, sight              # of a move at a sight
    double regret, weight


class _TooDeepError(Exception):
    pass


def is_small(model, setups, bint by_standing, Rng seed):
    """Whether a round can be solved by itself, and soon.

    Random play must run out of new sights, by Good and Turing's estimate. But it may be that only
    good play gets far, so a few traversals are tried too.
    """
    cdef KeyMap sights = KeyMap()
    cdef Rehearsal run
    cdef Agent agent
    cdef int* visits
    cdef long long episodes = 0, decisions = 0, singles = 0, unjudged = 0
    agents, scoring = [Agent(model, setup) for setup in setups], set()
    while episodes < MOST_EPISODES:
        if episodes >= 1000 and singles <= tuning.UNSEEN_SIGHTS * decisions:
            trial = Solver(model, [], setups, seed)
            trial.run(INFINITY, MOST_NODES)
            return not trial.has_overrun and 20 * unjudged < episodes
        agent = agents[draw(&seed) % len(agents)]
        run = rehearse(agent, draw(&seed), [])
        while run.rounds < tuning.LONGEST_MATCH and run.begin():
            episodes += 1
            while run.asks():
                if agent.read_moves(run) > 1:
                    visits = sights.entry(sight_of(agent, run, by_standing))
                    visits[0] += 1
                    decisions += 1
                    singles += (visits[0] == 1) - (visits[0] == 2)
                run.play(agent.moves[draw(&seed) % len(agent.moves)])
            unjudged += run.only_gave_result(scoring)
        run.close()
        if sights.count > tuning.MOST_SIGHTS or run.is_cut_off:
            return False
    return False


cdef Key sight_of(Agent agent, Rehearsal run, bint by_standing) except? 0:
    agent.stand(run.totals, run.rounds)
    return agent.sight(agent._memory(run.journal, run.question.seat), by_standing)


@cython.final
cdef class Solver:
    """`entries` are a move's key, its sight's, its regret and its weight in the mean strategy."""

    cdef KeyMap numbers         # from 1
    cdef Entry* entries
    cdef list agents
    cdef Rng rng
    cdef readonly long long made
    cdef readonly bint has_overrun

    # Of the present traversal.
    cdef Agent agent
    cdef Rng seed
    cdef list sheet
    cdef int seat
    cdef long long most_made

    def __cinit__(self, model, entries, setups, Rng seed):
        cdef Entry* entry
        self.agents = [Agent(model, setup) for setup in setups]
        self.numbers, self.rng = KeyMap(), seed
        self.entries = <Entry*>resized(NULL, (MOST_ENTRIES + 1) * sizeof(Entry))
        for key, sight, regret, weight in entries:
            entry = self._entry(key, sight)
            entry.regret, entry.weight = regret, weight

    def __dealloc__(self):
        PyMem_Free(self.entries)

    def to_list(self):
        return [
            (entry.key, entry.sight, entry.regret, entry.weight)
            for entry in self.entries[1:self.numbers.count + 1]
        ]

    def run(self, double seconds, double decisions):
        cdef double stop = monotonic() + seconds
        cdef Rehearsal run
        while self.made < decisions and monotonic() < stop:
            self.agent = self.agents[draw(&self.rng) % len(self.agents)]
            self.seed, self.sheet = draw(&self.rng), []
            while len(self.sheet) < tuning.LONGEST_MATCH:
                for seat in range(self.agent.scene.seats):
                    self.seat = seat
                    self._traverse(self._replay([]))
                # The match goes on with some slips, so that it meets the scores that people reach.
                self.seat, run = -1, self._replay([])
                self._traverse(run)
                self.made += 1
                if run.scores is not None or run.is_cut_off or monotonic() > stop:
                    break
                self.sheet.append((run.result, tuple(run.totals)))

    cdef int _traverse(self, Rehearsal run) except -1:
        self.most_made = self.made + MOST_NODES
        try:
            self._walk(run, [])
        except _TooDeepError:
            self.has_overrun = run.is_cut_off = True
        return 0

    cdef Rehearsal _replay(self, list path):
        cdef Rehearsal run = rehearse(self.agent, self.seed, self.sheet)
        run.begin()
        for move in path:
            run.play(move)
        return run

    cdef Entry* _entry(self, Key key, Key sight) except NULL:
        # Once the table is full, entry 0 stands for all the rest, and learns nothing.
        cdef int number = self.numbers.get(key)
        if not number:
            if self.numbers.count < MOST_ENTRIES:
                number = self.numbers.count + 1
                self.numbers.entry(key)[0] = number
            self.entries[number] = Entry(key, sight, 0, 0)
        return &self.entries[number]

    cdef double _walk(self, Rehearsal run, list path) except? -1e300:
        cdef Agent agent = self.agent
        cdef Standing end
        cdef Entry* entry
        cdef Key sight
        cdef double total, luck
        cdef int count, place, chosen
        while run.asks():
            count, chosen = agent.read_moves(run), 0
            if count > 1:
                self.made += 1
                if self.made > self.most_made:
                    raise _TooDeepError
                sight, total = sight_of(agent, run, agent.solved_by_standing), 0
                for place in range(count):
                    entry = self._entry(mix(sight, agent.phrases[place].whole), sight)
                    agent.chances[place] = max(entry.regret, 1e-30)
                    total += agent.chances[place]
                if run.question.seat == self.seat:
                    return self._branch(run, path, sight, total)
                luck = draw_fraction(&self.rng) * total
                for place in range(count):
                    entry = self._entry(mix(sight, agent.phrases[place].whole), sight)
                    if self.seat >= 0 or agent.scene.seats == 1:
                        entry.weight += agent.chances[place] / total
                    chosen = place if luck >= 0 else chosen
                    luck -= agent.chances[place]
                if self.seat < 0 and draw_fraction(&self.rng) < SLIPS:
                    chosen = draw(&self.rng) % count
            path.append(agent.moves[chosen])
            run.play(path[len(path) - 1])
        agent.judge(run, &end)
        run.close()
        place = agent.scene.sides[max(self.seat, 0)]
        total = end.worth[LEAD][place]
        if agent.equity.for_score:
            return total
        return end.worth[CHANCE][place] + LEAD_WORTH * total / agent.equity.units[LEAD]

    cdef double _branch(self, Rehearsal run, list path, Key sight, double total) except? -1e300:
        cdef double value = 0, chance
        cdef int place
        options = [
            (move, mix(sight, self.agent.phrases[place].whole), self.agent.chances[place] / total)
            for place, move in enumerate(self.agent.moves)
        ]
        values = []
        for place, (move, _, chance) in enumerate(options):
            run = self._replay(path) if place else run
            run.play(move)
            values.append(self._walk(run, [*path, move]))
            value += chance * <double>values[place]
        for place, (_, key, _) in enumerate(options):
            self._entry(key, sight).regret += <double>values[place] - value
        return value
