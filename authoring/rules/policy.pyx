# cython: boundscheck=True, wraparound=True
"""What an author's policy is given, from a run of the rules or from a log, and how it is asked."""

cimport cython

from facedown.authoring.rules.run cimport ANNOUNCED, ANSWERED, Pile, Run

import re

from facedown.authoring.rules.blame import MisuseError, rules_error
from facedown.authoring.rules.events import write_log
from facedown.authoring.rules.values import plain


@cython.final
cdef class PolicyObservation:
    """One seat's observation, in a form that is quick to read."""

    cdef Run run
    cdef object view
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
        cdef Pile pile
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

    cdef str _choose(self, policy, tuple moves):
        self.moves = sorted(set(moves))
        try:
            move = moves[0] if len(self.moves) == 1 else policy(self)
            if move not in moves:
                raise MisuseError("it must return one of the observation's moves", repr(move))
        except (Exception, SystemExit) as error:
            raise rules_error(policy, error) from error
        finally:
            self.run = self.view = None
        return moves[moves.index(move)]


cpdef str ask_policy(policy, Run run):
    """The policy's move for the seat that a run waits for."""
    cdef PolicyObservation seen = PolicyObservation.__new__(PolicyObservation)
    if run is None or run.question is None:
        raise ValueError("no seat is asked")
    seen.run, seen.seat, seen.seats = run, run.question.seat, run.seats
    return seen._choose(policy, run.question.moves)


def policy_move(view):
    """The policy's move in a view. It needs no deal."""
    cdef PolicyObservation seen = PolicyObservation.__new__(PolicyObservation)
    seen.view, seen.seat, seen.seats = view, view.seat, view.setup.seats
    return seen._choose(view.setup.policy, tuple(view.moves.values()))
