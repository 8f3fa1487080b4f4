cimport cython

from facedown.authoring.dealing.script cimport Script
from facedown.authoring.dealing.trace cimport Trace
from facedown.authoring.rules.policy cimport Guesser
from facedown.authoring.rules.run cimport Happening, Run
from facedown.authoring.rules.stack cimport Stack
from facedown.engine.rng cimport Rng


# What a replay does where the rules and the trace part ways.
cdef enum:
    SEARCHING       # mends the trace, and finds a secret answer that will do
    LOOSE           # mends the trace in a way that can be undone, and draws some secrets anew
    STRICT          # gives up; a secret answer that names cards goes along with the trace
    AGAIN           # gives up
    PROBING         # renames some cards on the way, to see whether a line then comes out as logged


# An event that is not the logged one.
@cython.final
cdef class Mismatch:
    cdef int line
    cdef int kind, first        # of the event that came instead; -1 if the rules failed
    cdef list cards
    cdef object text
    cdef object event           # that came instead, in SEARCHING
    cdef list reads             # by pile: its `read_at`


@cython.final
cdef class Replay(Run):
    cdef Script script
    cdef Trace trace
    cdef int mode
    cdef dict answers           # by line: the other seats' secrets
    cdef dict offers            # by such a line: what that seat could choose from
    cdef set changing           # the secrets to draw anew, or in STRICT those that go along
    cdef double log_copies      # of the ways to say which copy made each hop
    cdef Guesser guesser
    cdef int reads_from         # the line from which the others' moves are put to it
    cdef double log_likelihood  # of those moves
    cdef list surprises         # (hop, the card planned, the card that the rules named)
    cdef Mismatch lost              # where it had to stop, or None
    cdef list mismatches             # in SEARCHING: the texts that differed before that
    cdef object error           # if the rules failed
    cdef int goal, last         # in PROBING: the first and last line in question
    cdef int renames_after      # and the line after which the cards change
    cdef dict renames

    # Runs to the end of the log, and says whether every event was as logged.
    cdef bint fits(self) except -1
    cdef str _answer(self)
    cdef int _read(self, str answer) except -1
    cdef bint redraws(self, int line)
    cdef int _follow(self, Happening* event) except -1
    cdef Mismatch _mismatch(self, Happening* event, text)
    cdef int _rename(self) except -1
    cdef int _differ(self, Happening* event, text) except -1


cdef Replay replay_of(Trace trace, dict answers, int mode, set changing, Rng seed)
# Where some lines leave the log, or None, if cards get these names just after an earlier line.
cdef Mismatch probe(Trace trace, dict answers, int goal, int last, int after, dict renames)
# The move that names the cards that leave next, among those with this wording unless it is None.
cdef str foreseen(Trace trace, int line, tuple moves, str wording)
