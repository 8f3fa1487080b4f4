# cython: boundscheck=True, wraparound=True
"""Shows that a log is impossible, without looking for a deal.

The rules are run with a stand-in for each card that the seat has not seen. Until they look at one,
what they do is what they would do in every deal, so a difference from the log is a proof.
"""

cimport cython

from facedown.authoring.rules.run cimport ASKED, FINISHED, LAID, ROLLED, SHOWN, Happening, Run
from facedown.authoring.rules.stack cimport Stack

import sys

from facedown.errors import RulesError


class _Stop(BaseException):
    """Nothing more can be shown. It is no `Exception`, so that the rules seldom catch it."""


class _Refuted(BaseException):
    pass


def _stop(*_):
    raise _Stop


_USES = "getattribute eq hash bool str repr format len iter getitem contains".split()
_Unseen = type("_Unseen", (), {f"__{use}__": lambda *_: _stop() for use in _USES})


def refute(setup, int seat, list events not None):
    """The first line that the rules surely do not give, and their event in its place. Or None."""
    if _try(setup, seat, events) is None:
        return None
    # The rules may catch the error that a stand-in causes, and go another way. So watch them.
    errors, tracer = [], sys.gettrace()

    def watch(_frame, event, argument):
        if event == "exception" and argument[0] not in (_Refuted, StopIteration, GeneratorExit):
            errors.append(argument[0])
        return watch

    sys.settrace(watch)
    try:
        refutation = _try(setup, seat, events)
    finally:
        sys.settrace(tracer)
    return None if errors else refutation


cdef _try(setup, int seat, list events):
    cdef _Blindfold run = _Blindfold.__new__(_Blindfold, setup)
    run.seat, run.logged = seat, events
    try:
        run.advance(None)
        while run.events < len(events):
            answer = events[run.events].text
            if answer is None:
                break
            if answer not in run.question.moves:
                return run.events, None
            run.answer(answer)
    except (_Stop, _Refuted):
        pass
    except RulesError:
        if not run.has_hidden and run.refutation is None:
            raise
    finally:
        run.close()
    return run.refutation


@cython.final
cdef class _Blindfold(Run):
    cdef int seat
    cdef list logged
    cdef bint has_hidden
    cdef tuple refutation

    cdef _line(self):
        if self.refutation is not None:
            raise _Refuted
        if self.events >= len(self.logged):
            raise _Stop
        return self.logged[self.events]

    cdef int check(self, Happening* event, text) except -1:
        cdef Stack pile
        cdef int i
        line = self._line()
        cdef bint same = line[:4] == (event.kind, event.first, event.second, event.count)
        if same and line.cards:
            for i in range(event.count):
                if type(self.names[event.cards[i]]) is _Unseen:
                    self.names[event.cards[i]] = line.cards[i]
                    for pile in self.piles:
                        pile.snapshot = None
                same &= self.names[event.cards[i]] == line.cards[i]
        if same and event.kind == ASKED:
            same = line.text is None or line.text == frozenset(text)
        elif same and not LAID < event.kind <= SHOWN:
            same = line.text == text
        if same:
            return 0
        instead = self._event(event, self.question if event.kind == ASKED else text)
        if any([type(card) is _Unseen for card in instead.cards]):
            instead = instead._replace(seen=0)
        self.refutation = (self.events, instead)
        raise _Refuted

    cdef tuple given_round(self):
        line = self._line()
        return line.text if line.kind == FINISHED else None

    cdef int shuffle(self, Stack pile) except -1:
        cdef int place
        for place in range(pile.size if pile.size > 1 else 0):
            self.names[pile.cards[place]], self.has_hidden = _Unseen(), True
        return 0

    cdef int roll(self, int sides) except -1:
        line = self._line()
        return line.second if line.kind == ROLLED and line.first == sides else 1

    cdef int choose_copy(self, Stack pile, int place) except -1:
        # An unseen card might be another copy, and lie above this one.
        if any([type(card) is _Unseen for card in pile.names()[place:]]):
            raise _Stop
        return place
