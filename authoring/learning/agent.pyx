# cython: boundscheck=True, wraparound=True
"""A learned policy at work: for a seat's log, or for the seat that a run of the rules waits for."""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, sqrt

from facedown.authoring.learning.equity cimport CHANCE, LEAD, exp_of
from facedown.authoring.learning.inputs cimport code, join
from facedown.authoring.learning.memory cimport EVERY_SEAT
from facedown.authoring.learning.moves cimport describe_move
from facedown.authoring.learning.network cimport HIDDEN, LOGIT_ROW, MOVE, VALUE_ROWS
from facedown.authoring.learning.notes cimport NOTES, Note, read_notes
from facedown.authoring.learning.position cimport describe_hidden, describe_notes, describe_position
from facedown.authoring.rules.hashes cimport mix, text_hash
from facedown.authoring.rules.journal cimport resized
from facedown.authoring.rules.policy cimport ask_policy

import json

from facedown.authoring.learning import tuning
from facedown.authoring.learning.tally import tally_of
from facedown.authoring.rules.journal import journal_of
from facedown.authoring.rules.policy import read_features

# Stored weights depend on these numbers.
cdef enum:
    SEAT = 81, OFFERED, PROMPT, SCORE, EQUITY, ROUND, ADVISED, FACT

cdef double LEAST_SHARE = tuning.LEAST_SHARE, NOISE = tuning.WIDEST_BIAS / 1024
cdef int LONG_DEAL = tuning.LONG_DEAL, LONG_WAIT = tuning.LONG_WAIT


def key_of(setup):
    """Of its seats and options."""
    return mix(setup.seats, text_hash(json.dumps(setup.options, sort_keys=True, default=str)))


@cython.final
cdef class Agent(Guesser):
    """It holds what it has worked out, so each thread needs its own."""

    def __cinit__(self, model, setup):
        self.setup, self.setup_key, self.habits = setup, key_of(setup), model.header.habits
        self.network, self.book, self.inputs = <Network?>model.network, model.book, Inputs()
        self.scene = Scene(self.book, self.inputs, setup.sides)
        self.equity = Equity(self.network, setup, self.setup_key, model.header.units)
        self.equity.running_sign *= -1 if self.habits.scores_penalties else 1
        self.counts_deals = not self.habits.has_rounds
        self.reads_tally = self.counts_deals and not self.habits.keeps_score
        self.memories = [None] * (setup.seats + 1)
        self.option_keys = [
            text_hash(json.dumps(option, sort_keys=True, default=str))
            for option in sorted(setup.options.items())
        ]
        self.solution, self.solved_by_standing = model.solution, model.header.solved_by_standing
        self.adviser = setup.policy if model.header.policy else None
        self.describer = setup.features if model.header.own_features else None

    def __dealloc__(self):
        PyMem_Free(self.passes)

    def weigh(self, view):
        """The chance of each of the view's moves. It needs no deal."""
        cdef Journal journal = journal_of(view.live, view.seat)
        cdef Question question = journal.texts[-1]
        cdef Memory memory = self._memory(journal, view.seat)
        self._read(question)
        self.stand(view.layout.scores, len(view.layout.sheet))
        if not self._look_up(memory):
            self._consider(memory, question, view)
        return {move: self.chances[place] for place, move in enumerate(self.moves)}

    def pick(self, uint64_t luck, int blur=0):
        """One of the moves that were last weighed."""
        return self.moves[self.draw(mix(luck, 0), blur)]

    cpdef double chance_of(self, Run run, str move) except -1:
        if self.read_moves(run) > 1 and not self.look_up(run):
            self.consider(run)
        return self.chances[self.moves.index(move)]

    cdef int draw(self, uint64_t luck, int blur) noexcept:
        cdef double weights[CHOICES]
        cdef double most = 0, total = 0
        cdef int count = len(self.moves), place, chosen = 0, _step
        # Seats that keep to their best moves may go round in circles.
        cdef Memory memory = self.scene.memory
        cdef bint is_stuck = not luck % 8 and (
            memory.turn > LONG_DEAL or memory.turn - memory.drew_at > LONG_WAIT
        )
        for place in range(count):
            weights[place] = 1 if is_stuck else self.chances[place]
            for _step in range(blur):
                weights[place] = sqrt(weights[place])
            most = max(most, weights[place])
        # The unlikely moves of a network are its mistakes, but those of a solution are its bluffs.
        most *= 0 if self.is_solved else LEAST_SHARE
        for place in range(count):
            if weights[place] >= most and weights[place]:
                total += weights[place]
                # Each move has its own luck, so that paired playouts choose alike where they can.
                if (mix(luck, self.phrases[place].whole) >> 32) * total < weights[place] * 2.0**32:
                    chosen = place
        return chosen

    cdef int judge(self, Run run, Standing* standing) except -1:
        cdef Standing points
        cdef bint over = run.scores is not None
        self.equity.judge(run.scores if over else self._points(run), run.rounds, over, standing)
        if not (self.equity.for_score or self.habits.returns_points):
            self.equity.judge(run.totals, run.rounds, False, &points)
            standing.worth[LEAD] = points.worth[LEAD]
        return 0

    cdef _points(self, Run run):
        return self.reads_tally and tally_of(run.generator, run.side_count) or run.totals

    cdef int deal_of(self, Run run) except -1:
        return self._memory(run.journal, EVERY_SEAT).dealt_at if self.counts_deals else 0

    cdef int read_moves(self, Run run) except -1:
        if run.question is None or run.journal is None:
            raise ValueError("no seat is asked, or the run keeps no journal")
        return self._read(run.question)

    cdef int _read(self, Question question) except -1:
        cdef int count = len(question.moves), place, other
        cdef bint repeats = count > 16
        self.moves, self.chances[0] = question.moves, 1
        for place in range(0 if repeats else count):
            self.book.read(self.moves[place], &self.phrases[place])
            for other in range(place):
                repeats |= self.phrases[other].whole == self.phrases[place].whole
        if repeats:
            self.moves = tuple(dict.fromkeys(self.moves))
            if len(self.moves) > CHOICES:
                raise ValueError("too many moves")
            for place in range(len(self.moves)):
                self.book.read(self.moves[place], &self.phrases[place])
        return len(self.moves)

    cdef Memory _memory(self, Journal journal, int seat):
        cdef Memory memory = self.memories[seat]
        if memory is None:
            memory = Memory(self.book, seat, self.scene.seats, self.solution is not None)
            self.memories[seat] = memory
        memory.follow(journal)
        if seat != EVERY_SEAT:
            self.scene.set(memory)
        return memory

    cdef int stand(self, scores, int rounds) except -1:
        if rounds != self.rounds or scores != self.scores:
            self.scores, self.rounds = list(scores), rounds
            self.equity.judge(scores, rounds, False, &self.standing)
        return 0

    cdef bint look_up(self, Run run) except -1:
        if self.solution is None:
            return False
        self.stand(run.totals, run.rounds)
        return self._look_up(self._memory(run.journal, run.question.seat))

    cdef Key sight(self, Memory memory, bint by_standing) except? 0:
        cdef Key key = mix(mix(self.setup_key, memory.seat), memory.sight.key)
        cdef int side
        for side in range(self.equity.sides if by_standing else 0):
            key = mix(mix(key, <long long>(1024 * self.standing.scores[side])), self.rounds)
        return key

    cdef bint _look_up(self, Memory memory) except -1:
        if self.solution is None:
            return False
        cdef Key sight = self.sight(memory, self.solved_by_standing)
        cdef double total = 0
        cdef int place
        for place in range(len(self.moves)):
            self.chances[place] = self.solution.get(mix(sight, self.phrases[place].whole))
            total += self.chances[place]
        self.is_solved = total > 0
        for place in range(len(self.moves) if total else 0):
            self.chances[place] /= total
        return self.is_solved

    cdef int consider(self, Run run) except -1:
        self.stand(run.totals, run.rounds)
        return self._consider(self._memory(run.journal, run.question.seat), run.question, run)

    cdef int _consider(self, Memory memory, Question question, source) except -1:
        cdef Inputs inputs = self.inputs
        cdef Phrase prompt
        cdef Pass* layer
        cdef int count = len(self.moves), place, first
        cdef double top = -INFINITY, total = 0
        cdef dict facts = None
        if self.describer is not None:
            facts = read_features(self.describer, source)
        advice = None if self.adviser is None else ask_policy(self.adviser, source)
        if not self.keeps_passes:
            inputs.count = self.pass_count = 0
        self.book.read(question.prompt, &prompt)
        cdef Key asked = join(prompt.wording, question.secret)

        first = inputs.open()
        describe_position(self.scene)
        self._describe_match(&prompt)
        if facts:
            self._describe_facts(facts.get(None))
        self.network.position(inputs, first, self._new_pass(), self.contexts, self.unknown)
        for place in range(count):
            first, layer = inputs.open(), self._new_pass()
            describe_move(self.scene, asked, &self.phrases[place])
            if advice is not None and advice == self.moves[place]:
                inputs.put(ADVISED, 0)
                inputs.put(ADVISED, join(asked, self.phrases[place].wording))
            if facts:
                self._describe_facts(facts.get(self.moves[place]))
            self.network.tower(MOVE, inputs, first, layer, self.contexts, self.unknown)
            self.chances[place] = self.network.output(layer, LOGIT_ROW)
            if self.noise:
                self.chances[place] += (mix(self.noise, self.phrases[place].wording) >> 54) * NOISE
            top = max(top, self.chances[place])
        for place in range(count):
            self.chances[place] = exp_of(self.chances[place] - top)
            total += self.chances[place]
        for place in range(count):
            self.chances[place] /= total
        self.is_solved = False
        return 0

    cdef int _describe_match(self, const Phrase* prompt) except -1:
        cdef Inputs inputs = self.inputs
        cdef Scene scene = self.scene
        cdef const double* scores = self.standing.scores
        cdef int ours = scene.sides[scene.seat], step, side, place, other
        cdef double chance
        cdef Key key, wordings = 0
        inputs.put(SEAT, code(0, scene.seats, 0))
        inputs.put(SEAT, code(1, scene.seats, scene.seat))
        for key in self.option_keys:
            inputs.put(SEAT, key)
        inputs.put(PROMPT, prompt.wording)
        for place in range(min(prompt.number_count, 2)):
            inputs.amount(join(prompt.wording, place), prompt.numbers[place])
        # A sum of the different wordings does not depend on the order of the moves.
        for place in range(len(self.moves)):
            for other in range(place + 1):
                if self.phrases[other].wording == self.phrases[place].wording:
                    break
            wordings += self.phrases[place].wording * (other == place)
        inputs.put(OFFERED, wordings)
        inputs.amount(OFFERED, len(self.moves))
        inputs.amount(ROUND, self.rounds)
        for step in range(scene.side_count):
            side = (ours + step) % scene.side_count
            inputs.amount(join(SCORE, step), scores[side])
            if not self.equity.for_score:
                chance = self.standing.worth[CHANCE][side]
                inputs.put(join(EQUITY, step), <int>(10 * chance))
                inputs.weigh(join(EQUITY, step), 2 * chance - 1)
        return 0

    cdef int _describe_facts(self, facts) except -1:
        cdef Note notes[NOTES]
        cdef int count
        for name, value in facts or ():
            count = read_notes(self.book, text_hash(name), -1, 0, value, notes, NOTES)
            describe_notes(self.scene, FACT, notes, count)
        return 0

    cdef int forecast(self, Run run, Forecast* forecast) except -1:
        cdef Scene scene = self.scene
        cdef Memory truth = self._memory(run.journal, EVERY_SEAT)
        cdef int first = self.inputs.open(), step, side, worth, done = 0
        cdef Pass* layer = self._new_pass()
        self.baseline = self.standing
        if self.reads_tally:
            self.judge(run, &self.baseline)
        describe_hidden(scene, truth)
        self.network.tower(HIDDEN, self.inputs, first, layer, self.contexts, self.unknown)
        for step in range(scene.seats):
            side = scene.sides[(scene.seat + step) % scene.seats]
            for worth in range(2 if done >> side & 1 else self.equity.for_score, 2):
                forecast.worth[worth][side] = self.baseline.worth[worth][side] + (
                    self.equity.units[worth]
                    * self.network.output(layer, VALUE_ROWS + 2 * step + worth)
                )
            done |= 1 << side
        return 0

    cdef Pass* _new_pass(self) except NULL:
        if self.pass_count == self.pass_room:
            self.passes = <Pass*>resized(self.passes, 2 * (self.pass_room + 16) * sizeof(Pass))
            self.pass_room = 2 * (self.pass_room + 16)
        self.pass_count += 1
        return &self.passes[self.pass_count - 1]
