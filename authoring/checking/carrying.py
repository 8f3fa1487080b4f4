"""Finds a round that carries over more than its result and the scores.

A bot does not run a finished round: the game's function is just given what came of it. So the game
is played again with some rounds skipped in that way, and must be the same game.
"""

import random
import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from facedown.authoring.checking import faults
from facedown.authoring.checking.faults import Fault, with_callers
from facedown.authoring.checking.luck import fingerprint
from facedown.authoring.checking.playthrough import Playthrough, Rerun, stack_at
from facedown.authoring.checking.source import Line, Stack
from facedown.authoring.rules.blame import MisuseError

_MOST_NAMED = 3
_MEND = (
    "A bot skips each finished round, and is given only its result and the scores. Return what "
    "must carry over, and let the game's function store it. Points go to table.score."
)
_Variable = tuple[int | str, str]
"""The depth of a function that waits for the round, or a module's file. And a name."""


class Inspector:
    def __init__(self, game: Playthrough) -> None:
        self._game = game
        self._changes: dict[_Variable, int] = {}

    def inspect(self) -> Fault | None:
        game, count = self._game, len(self._game.rounds)
        if not count:
            return None
        # A bot plays one round after skipping all before it. A few runs stand for all of those.
        every, some = set(range(count)), random.Random(game.seed).randrange(count)
        played = [(), (count - 1,), (some,), range(0, count, 2), range(1, count, 2)]
        self._play_another_game()
        for numbers in dict.fromkeys(map(tuple, played)):
            rerun = _Watcher(game, every.difference(numbers))
            if (place := rerun.follow()) is not None:
                return self._explain(rerun, place)
            self._changes = rerun.changes | self._changes
        return None

    def notes(self) -> Iterator[Fault]:
        for variable, number in list(self._changes.items())[:1]:
            problem = (
                f"A round changes {variable[1]}, which belongs to the game outside it. That made "
                "no difference in these games"
            )
            yield Fault(problem, self._culprits({variable: number}), _MEND)

    def _play_another_game(self) -> None:
        """What this game's rounds have left in a global would hide that they are skipped."""
        game = self._game
        plan = game.plan._replace(seed=game.seed + 1, most_moves=len(game.questions))
        Playthrough(game.source, game.setup, plan, game.pulse).play()

    def _explain(self, rerun: Rerun, place: int) -> Fault:
        self._play_another_game()
        game, watcher = self._game, _Watcher(self._game, with_globals=True)
        watcher.follow(place + 1)
        changes = {key: n for key, n in watcher.changes.items() if game.rounds[n].stop <= place}
        # A global that changes is often a mere cache.
        changes = {key: n for key, n in changes.items() if isinstance(key[0], int)} or changes
        changes = dict(list(changes.items())[:_MOST_NAMED])
        what = " and ".join(dict.fromkeys(name for _, name in changes))
        effect, stack = "goes another way", stack_at(game, place)
        if rerun.error and place == len(rerun.log):
            effect, stack = f"raises {type(rerun.cause).__name__}", rerun.stopped_at()
        problem = (
            "A round carries over more than its result and the scores"
            + f": it changes {what}" * bool(what)
            + f". With finished rounds skipped, the game {effect}"
        )
        lines = self._culprits(changes)
        if not lines:
            last = game.rounds[max(len(game.rounds_before(place)) - 1, 0)]
            lines = [(line, "the round before") for line in stack_at(game, last.start)[-1:]]
        lines += [(line, "it shows here") for line in stack[-1:] if line not in dict(lines)]
        return Fault(problem, lines, _MEND)

    def _culprits(self, changes: dict[_Variable, int]) -> list[tuple[Line, str]]:
        lines = []
        for variable, number in changes.items():
            if isinstance(variable[0], str):
                self._play_another_game()
            tracer = _ChangeTracer(self._game, variable, number)
            with _tracing(tracer.trace):
                tracer.follow(self._game.rounds[number].stop)
            lines += [(line, f"this changes {variable[1]}") for line in tracer.culprit[-1:]]
        return lines


def by_exception(game: Playthrough) -> Fault | None:
    """A round that an exception leaves stays open. That is harmless only if the game ends there."""
    if game.open_round is None:
        return None
    tracer = _EscapeTracer(game)
    with _tracing(tracer.trace):
        tracer.follow()
    if tracer.escaped is None:
        return None
    is_refused = isinstance(tracer.cause, MisuseError) and tracer.cause is not tracer.escaped
    if not is_refused and max(game.questions, default=-1) < tracer.place:
        return None
    problem = (
        f"A round is left by {type(tracer.escaped).__name__}, which the game catches and plays on "
        "from. So the round never finishes, and has no result"
    )
    return Fault(problem, with_callers(tracer.stack), faults.MEND_EXCEPTION)


@contextmanager
def _tracing(trace: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


class _Watcher(Rerun):
    """Compares the variables from outside a round, before it and after."""

    def __init__(
        self, game: Playthrough, skips: Container[int] = (), with_globals: bool = False
    ) -> None:
        super().__init__(game, skips)
        self._modules = game.source.namespaces() if with_globals else {}
        self._before: dict[_Variable, int] = {}
        self.changes: dict[_Variable, int] = {}
        """The first round that changed each."""

    def before_round(self) -> tuple[Any, Any] | None:
        if (given := super().before_round()) is None:
            self._before = self._fingerprints()
        return given

    def after_round(self) -> None:
        for variable, value in self._fingerprints().items():
            if self._before.get(variable) != value:
                self.changes.setdefault(variable, len(self.rounds))
        super().after_round()

    def _fingerprints(self) -> dict[_Variable, int]:
        scopes: list[tuple[int | str, dict[str, Any]]]
        scopes = [(depth, frame.f_locals) for depth, frame in enumerate(self.source.frames())]
        return {
            (scope, name): fingerprint(value)
            for scope, values in [*scopes, *self._modules.items()]
            for name, value in list(values.items())
            if not name.startswith("__")
        }


class _ChangeTracer(Rerun):
    """Finds the line of a round that first changes a variable."""

    def __init__(self, game: Playthrough, variable: _Variable, number: int) -> None:
        super().__init__(game)
        self._variable, self._number = variable, number
        self._read: Callable[[], Any] | None = None
        self._before, self._last = 0, Stack()
        self.culprit: Stack = ()

    def before_round(self) -> tuple[Any, Any] | None:
        if len(self.rounds) == self._number:
            scope, name = self._variable
            if isinstance(scope, int):
                frame = self.source.frames()[scope]
                self._read = lambda: frame.f_locals.get(name)
            else:
                module = self.source.namespaces()[scope]
                self._read = lambda: module.get(name)
            self._before = fingerprint(self._read())
        return super().before_round()

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        if self.culprit or not self._read or not self.source.owns(frame.f_code.co_filename):
            return None
        if fingerprint(self._read()) != self._before:
            self.culprit = self._last
        # After a call, the rest of the caller's line runs.
        at = frame.f_back if event == "return" and frame.f_back else frame
        self._last = self.source.stack([(at.f_code.co_filename, at.f_lineno)])
        return self.trace


class _EscapeTracer(Rerun):
    """Finds an exception that passes from a round to a function that waits for it."""

    def __init__(self, game: Playthrough) -> None:
        super().__init__(game)
        self._outer: list[FrameType] = []
        self.escaped: BaseException | None = None
        self.stack, self.place = Stack(), 0

    def before_round(self) -> tuple[Any, Any] | None:
        self._outer = self.source.frames()
        return super().before_round()

    def trace(self, frame: FrameType, event: str, raised: Any) -> Any:
        if self.escaped is not None or not self.source.owns(frame.f_code.co_filename):
            return None
        frame.f_trace_lines = False
        if event == "exception" and self.open_round is not None and frame in self._outer:
            self.escaped, self.place = raised[1].with_traceback(raised[2]), len(self.log)
            self.stack = faults.stack_of(self.source, self.escaped)
        return self.trace
