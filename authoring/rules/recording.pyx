# cython: boundscheck=True, wraparound=True
"""The run of the rules behind a real match."""

cimport cython

from facedown.authoring.rules.run cimport (
    ASKED, ENDED, FINISHED, LAID, MOVED, NOTED, SCORED, Happening, Run,
)
from facedown.authoring.rules.stack cimport Stack

from sys import intern

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError
from facedown.authoring.rules.values import encode


@cython.final
cdef class Recording(Run):
    """It takes its luck from a `Chance`, and keeps the events. A finished round is one of them."""

    cdef object chance, observer
    cdef dict draws             # how many of each kind of luck there have been, by its name's stem
    cdef readonly list last_round
    cdef readonly int last_round_at
    cdef bint last_round_asked

    def __init__(self, _setup, chance, observer=None):
        self.observer = observer
        self.chance, self.draws, self.log, self.last_round = chance, {}, [], []
        self.advance(None)

    def play(self, str move not None):
        if self.question is None or move not in self.question.moves:
            raise ValueError("illegal move")
        self.last_round_asked = False
        self.answer(intern(move))

    cdef int check(self, Happening* event, text) except -1:
        # A message cannot hold half of a surrogate pair.
        cdef int i, most = limits.MAX_TEXT if event.kind == NOTED else limits.MAX_RESULT
        if event.kind == LAID:
            "".join([self.names[event.cards[i]] for i in range(event.count)]).encode()
        if event.kind in (SCORED, NOTED, FINISHED):
            encode(list(text)).encode()
        elif text is not None and event.kind not in (MOVED, ENDED):
            "".join(text).encode()
        if event.kind == ASKED:
            self.question.prompt.encode()
        if event.kind in (NOTED, FINISHED) and len(encode(text[event.kind == NOTED])) > most:
            what = "a note" if event.kind == NOTED else "a round's result"
            raise MisuseError(f"{what} may have {most:,} characters at most, as JSON")
        if self.observer is not None:
            told = self.question if event.kind == ASKED else text
            self.observer.log.append(self._event(event, told))
        return 0

    cdef tuple given_round(self):
        return None if self.observer is None else self.observer.before_round()

    cdef int end_round(self) except -1:
        # One move may end several rounds. The first is the one that a seat has played.
        if not self.last_round_asked:
            self.last_round_at = self.before.events
            self.last_round = self.log[self.last_round_at:]
            self.last_round_asked = any([event.kind == ASKED for event in self.last_round])
        Run.end_round(self)
        if self.observer is not None:
            self.observer.after_round()
        return 0

    cdef str _name_of_draw(self, str kind):
        # Each round counts anew, so that a reshuffle in one leaves the deals of the next alone.
        stem = f"round/{self.rounds}/{kind}" if self.round else kind
        self.draws[stem] = self.draws.get(stem, -1) + 1
        return f"{stem}/{self.draws[stem]}"

    cdef int shuffle(self, Stack pile) except -1:
        cdef int place
        copies = {}
        for place in range(pile.size):
            copies.setdefault(self.names[pile.cards[place]], []).append(pile.cards[place])
        order = self.chance.shuffle(self._name_of_draw("shuffle"), pile.names())
        for place in range(pile.size):
            pile.cards[place] = copies[order[place]].pop()
        pile.snapshot = None
        return 0

    cdef int roll(self, int sides) except -1:
        return 1 + self.chance.pick(self._name_of_draw("roll"), sides)
