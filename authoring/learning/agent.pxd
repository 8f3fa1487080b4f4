cimport cython
from libc.stdint cimport uint64_t

from facedown.authoring.learning.equity cimport Equity, Standing
from facedown.authoring.learning.inputs cimport Inputs, Key
from facedown.authoring.learning.keys cimport KeyMap
from facedown.authoring.learning.memory cimport Memory
from facedown.authoring.learning.network cimport Network, Pass
from facedown.authoring.learning.phrases cimport Phrase, Phrasebook
from facedown.authoring.learning.scene cimport Scene
from facedown.authoring.rules.journal cimport Journal, Question
from facedown.authoring.rules.policy cimport Guesser
from facedown.authoring.rules.run cimport SEATS, Run

cdef enum:
    CHOICES = 1000


# What the critic expects, by worth and by side.
cdef struct Forecast:
    double worth[2][SEATS]


@cython.final
cdef class Agent(Guesser):
    cdef readonly object setup, habits
    cdef Network network
    cdef Phrasebook book
    cdef Equity equity
    cdef Scene scene
    cdef list memories          # by seat, and last the critic's
    cdef Key setup_key
    cdef list option_keys
    cdef KeyMap solution        # the chances of a solved round's moves, or None
    cdef bint solved_by_standing
    cdef object adviser         # the author's policy, if its move is a feature
    cdef object describer       # the author's own features, if it has learned from them

    # Training keeps these for a whole round, and playing only for one decision.
    cdef bint keeps_passes
    cdef Inputs inputs
    cdef Pass* passes
    cdef int pass_count, pass_room
    cdef KeyMap unknown         # counts the features that the network lacks, or None
    cdef Key noise              # unless it is 0, this seeds a bias for each wording of a move

    # Of the present decision.
    cdef tuple moves            # each one once
    cdef Phrase phrases[CHOICES]
    cdef double chances[CHOICES]
    cdef readonly bint is_solved
    cdef Standing standing
    cdef list scores            # from which that was judged
    cdef Standing baseline      # of the last forecast: the same, or else by the rules' own tally
    cdef bint reads_tally, counts_deals
    cdef int rounds
    cdef float contexts[128]

    # Takes the question that a run waits at, and says how many moves there are.
    cdef int read_moves(self, Run run) except -1
    # After that, each fills in `chances`.
    cdef int consider(self, Run run) except -1
    cdef bint look_up(self, Run run) except -1
    # The critic's view, after `consider`. It reads hidden cards, so the run must not be a real one.
    cdef int forecast(self, Run run, Forecast* forecast) except -1
    # One of `moves`, by its chance. Each step of `blur` takes the square root of the chances.
    cdef int draw(self, uint64_t luck, int blur) noexcept
    # Where a run stands that has stopped after a round, or has ended.
    cdef int judge(self, Run run, Standing* standing) except -1
    # Without rounds: which deal of its match a run is in, as a number that grows. Otherwise 0.
    cdef int deal_of(self, Run run) except -1
    cdef int stand(self, scores, int rounds) except -1
    cdef Key sight(self, Memory memory, bint by_standing) except? 0

    cdef _points(self, Run run)
    cdef int _read(self, Question question) except -1
    cdef Memory _memory(self, Journal journal, int seat)
    cdef int _consider(self, Memory memory, Question question, source) except -1
    cdef bint _look_up(self, Memory memory) except -1
    cdef int _describe_match(self, const Phrase* prompt) except -1
    cdef int _describe_facts(self, facts) except -1
    cdef Pass* _new_pass(self) except NULL
