# cython: boundscheck=True, wraparound=True
"""What an author's policy and features are given, from a run or a log, and how they are asked."""

cimport cython

from facedown.authoring.rules.arguments cimport checked_name
from facedown.authoring.rules.run cimport ANNOUNCED, ANSWERED, Run
from facedown.authoring.rules.stack cimport Stack

import re
from collections.abc import Mapping

from facedown.authoring.rules.blame import MisuseError, rules_error
from facedown.authoring.rules.events import write_log
from facedown.authoring.rules.values import plain


@cython.final
cdef class PolicyObservation:
    """One seat's observation, in a form that is quick to read."""

    cdef Run run
    cdef object view
    cdef tuple offered
    cdef readonly int seat
    cdef readonly int seats
    cdef readonly list moves

    def __init__(self, *_):
        raise TypeError("a policy is given its observation")

    @property
    def options(self):
        return dict(self.run.options if self._runs() else self.view.setup.options)

    @property
    def prompt(self):
        return self.run.question.prompt if self._runs() else self.view.live[-1].prompt

    @property
    def scores(self):
        return list(self.run.totals if self._runs() else self.view.layout.scores)

    @property
    def notes(self):
        notes = self.run.notes if self._runs() else self.view.layout.notes
        return {key: plain(value, "a note") for key, value in notes.items()}

    @property
    def announcements(self):
        if self._runs():
            return tuple(self.run.announcements)
        return tuple([event.text for event in self.view.live if event.kind == ANNOUNCED])

    @property
    def history(self):
        if self._runs():
            return tuple(self.run.history)
        return tuple([
            (answer.first, answer.text)
            for question, answer in zip(self.view.live, self.view.live[1:])
            if answer.kind == ANSWERED and not question.second
        ])

    @property
    def log(self):
        """All that the seat has seen, as `OwnEvent` messages. Reading it slows a search."""
        events = self.run.events_so_far() if self._runs() else self.view.live
        return write_log(events, self.seat).log

    def pile(self, name):
        """The newest pile of that name, with None for each card that the seat does not see."""
        cdef Stack pile
        if self._runs():
            pile = self.run.newest[name]
            return list(pile.names()) if pile.seen >> self.seat & 1 else [None] * pile.size
        for heap in reversed(self.view.layout.heaps):
            if name in (heap.name, re.sub(r" #\d+$", "", heap.name)):
                return list(heap.known) if heap.seen_by >> self.seat & 1 else [None] * heap.size
        raise KeyError(name)

    cdef bint _runs(self) except -1:
        if self.run is None and self.view is None:
            raise MisuseError("an observation can be read only until its policy returns")
        return self.run is not None

    cdef _ask(self, function, check):
        try:
            return check(function(self), self.offered)
        except (Exception, SystemExit) as error:
            raise rules_error(function, error) from error
        finally:
            self.run = self.view = None


cdef PolicyObservation observe(source):
    # Of a view, or of the seat that a run waits for.
    cdef PolicyObservation seen = PolicyObservation.__new__(PolicyObservation)
    if isinstance(source, Run):
        seen.run = <Run>source
        if seen.run.question is None:
            raise ValueError("no seat is asked")
        seen.seat, seen.seats = seen.run.question.seat, seen.run.seats
        seen.offered = seen.run.question.moves
    else:
        seen.view, seen.seat, seen.seats = source, source.seat, source.setup.seats
        seen.offered = tuple(source.moves.values())
    seen.moves = sorted(set(seen.offered))
    return seen


cpdef str ask_policy(policy, source):
    """The policy's move in a view, which needs no deal, or for the seat that a run waits for."""
    cdef PolicyObservation seen = observe(source)
    return seen.offered[0] if len(seen.moves) == 1 else seen._ask(policy, _checked_move)


def read_features(function, source):
    """The author's own features, as names and values, by their move or else by None."""
    return observe(source)._ask(function, _checked_features)


def _checked_move(move, tuple offered):
    if move not in offered:
        raise MisuseError("it must return one of the observation's moves", repr(move))
    return offered[offered.index(move)]


def _checked_features(features, tuple offered):
    if not isinstance(features, Mapping):
        raise MisuseError(f"it must return a dict, not {type(features).__name__}")
    by_move = {}
    for key, value in features.items():
        name, move = key if type(key) is tuple and len(key) == 2 else (key, None)
        if move is not None and move not in offered:
            raise MisuseError("a key must be a name, or a name and one of the moves", repr(key))
        feature = (checked_name(name, "a feature's name"), plain(value, "a feature"))
        by_move.setdefault(move, []).append(feature)
    return by_move


cdef class Guesser:
    """What a search takes the other seats to play by."""

    cpdef double chance_of(self, Run run, str move) except -1:
        raise NotImplementedError


@cython.final
cdef class PolicyGuesser(Guesser):
    cdef object policy

    def __cinit__(self, policy):
        self.policy = policy

    cpdef double chance_of(self, Run run, str move) except -1:
        return ask_policy(self.policy, run) == move
