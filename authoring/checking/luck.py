"""Finds luck that does not come from the table: by its calls, or by where two runs part."""

import gc
import operator
import random
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count, islice, pairwise
from types import CodeType, FrameType, FunctionType, GeneratorType, ModuleType
from typing import Any, NamedTuple

from facedown.authoring.checking.faults import Fault
from facedown.authoring.checking.source import Line, Source
from facedown.authoring.rules.pile import Pile

_WHY = "A bot plays the rules again from their start, and must get the same game. "
_MEND_LUCK = _WHY + (
    "Take all luck from pile.shuffle() and table.roll(sides). To pick a card at random, shuffle "
    "its pile and deal one. A policy has no luck at all."
)
_MEND_STATE = _WHY + (
    "Many games run at once in one process, so keep all that changes in the function's own "
    "variables, and copy a list from outside before you change it."
)
_MEND_ORDER = _WHY + (
    "The order of a set, and hash(), differ from one process to the next: use sorted(...). Luck "
    "that is drawn as the file is imported differs too: take it from the table."
)
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time")
_OUTSIDE = {
    *(("time", clock + unit) for clock in _CLOCKS for unit in ("", "_ns")),
    *((system, name) for system in ("posix", "nt") for name in ("urandom", "getrandom", "getpid")),
    *((kind, name) for kind in ("date", "datetime") for name in ("now", "utcnow", "today")),
}
_HOMES = (ModuleType, type)
_SHARED_DICE = random.random.__self__  # type: ignore[attr-defined]
_MOST_STEPS, _MOST_ITEMS, _DEEPEST = 20_000, 200, 4
_GLOBAL = "global "


class CallWatch:
    """Notes the first call from the author's code to a source of luck.

    A `random.Random` that the run itself has seeded, say from a die, is no such source.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._seeded: list[object] = []
        self.fault: Fault | None = None
        self.returns: dict[CodeType, int] = {}
        """The line at which each function last returned, which no traceback tells."""

    def __enter__(self) -> None:
        self._before = sys.getprofile()
        # The collector would close the generators of earlier games, which looks like a return.
        gc.disable()
        sys.setprofile(self._notice)

    def __exit__(self, *_: object) -> None:
        sys.setprofile(self._before)
        gc.enable()

    def _notice(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "return":
            self.returns[frame.f_code] = frame.f_lineno
        elif event == "c_call":
            owner = called.__self__
            if isinstance(owner, random.Random):
                self._blame(frame, f"random.{called.__name__}", owner)
            elif isinstance(owner, _HOMES) and (owner.__name__, called.__name__) in _OUTSIDE:
                self._blame(frame, f"{called.__name__}()")
        elif event == "call" and frame.f_globals.get("__name__") in ("random", "secrets", "uuid"):
            name, values = frame.f_code.co_name, frame.f_locals
            dice = values.get("self")
            if name == "seed" and values.get("a") is not None and dice is not _SHARED_DICE:
                self._seeded.append(dice)
            elif name != "__init__" and frame.f_back:
                self._blame(frame.f_back, f"{frame.f_globals['__name__']}.{name}", dice)

    def _blame(self, frame: FrameType, what: str, dice: object = None) -> None:
        file = frame.f_code.co_filename
        if not self.fault and self._source.owns(file) and dice not in self._seeded:
            problem = f"Luck that does not come from the table: it calls {what}"
            self.fault = Fault(problem, [(Line(file, frame.f_lineno), "")], _MEND_LUCK)


class Step(NamedTuple):
    line: Line
    """That is about to run."""
    events: int
    values: dict[str, int]
    """A digest of each variable."""


class Trace(NamedTuple):
    importing: list[Step]
    steps: list[Step]
    transcript: list[object]


@contextmanager
def tracing(
    source: Source, steps: list[Step], events: Callable[[], int], since: int = 0
) -> Iterator[None]:
    def follow(frame: FrameType, event: str, result: object) -> Any:
        code = frame.f_code
        if len(steps) >= _MOST_STEPS or not source.owns(code.co_filename):
            return None
        if events() < since:
            return follow
        values = {name: value for name, value in frame.f_locals.items() if name[:2] != "__"}
        if code.co_name != "<module>":
            shared = frame.f_globals
            values |= {_GLOBAL + name: shared[name] for name in code.co_names if name in shared}
        if event == "return":
            values["the result"] = result
            if frame.f_back and source.owns(frame.f_back.f_code.co_filename):
                frame = frame.f_back
        if event in ("line", "return"):
            digests = {name: fingerprint(value) for name, value in values.items()}
            steps.append(Step(Line(frame.f_code.co_filename, frame.f_lineno), events(), digests))
        return follow

    before = sys.gettrace()
    sys.settrace(follow)
    try:
        yield
    finally:
        sys.settrace(before)


def digest(value: object) -> int:
    return zlib.crc32(ascii(value).encode())


def fingerprint(value: object) -> int:
    """Of what a variable holds."""
    return digest(_plain(value, _DEEPEST))


def first_difference(one: Sequence[object], other: Sequence[object]) -> int | None:
    pairs = zip(one, other, strict=False)
    return next((place for place, (a, b) in enumerate(pairs) if a != b), None)


def beyond_the_steps(one: Trace, other: Trace) -> int | None:
    """The event at which the runs differ, if the steps gave out before they parted."""
    event = first_difference(one.transcript, other.transcript)
    is_full = len(one.steps) >= _MOST_STEPS and one.steps[-1].events <= (event or 0)
    is_alike = (one.importing, one.steps) == (other.importing, other.steps)
    return event if is_full and is_alike else None


def unexplained() -> Fault:
    problem = "Luck that does not come from the table: the same cards and moves gave another game"
    return Fault(problem, [], f"{_MEND_LUCK} Keep nothing from one game to the next.", is_luck=True)


def explain(one: Trace, other: Trace, *, across_processes: bool) -> Fault | None:
    """None if the two runs gave the same game."""
    event = first_difference(one.transcript, other.transcript)
    if event is None:
        return None
    fault = unexplained()
    fault.advice = _MEND_ORDER if across_processes else _MEND_LUCK
    fault.problem += " in another process" * across_processes
    steps, other_steps = one.importing + one.steps, other.importing + other.steps
    for place, (a, b) in enumerate(zip(steps, other_steps, strict=False)):
        if a == b:
            continue
        names = [name for name in a.values if a.values[name] != b.values.get(name)]
        kept = [name for name in names if name.startswith(_GLOBAL) or place == len(one.importing)]
        if a.line == b.line and (change := _first_change(one.steps, kept)):
            fault.lines.append(change)
            fault.advice = _MEND_STATE
        else:
            what = f": {names[0]} differs after it" if names and a.line == b.line else ""
            fault.lines.append((steps[max(place - 1, 0)].line, f"two runs part here{what}"))
        break
    is_reached = len(one.steps) < _MOST_STEPS or one.steps[-1].events > event
    shown = [step.line for step in one.steps if step.events <= event and is_reached][-1:]
    fault.lines += [(line, "it shows here") for line in shown if line not in dict(fault.lines)]
    return fault


def _first_change(steps: Sequence[Step], names: Sequence[str]) -> tuple[Line, str] | None:
    for name in names:
        for before, after in pairwise(step for step in steps if name in step.values):
            if before.values[name] != after.values[name]:
                return before.line, f"this changes {name.removeprefix(_GLOBAL)}, which games share"
    return None


def _plain(value: Any, depth: int) -> object:
    """What a value holds, without addresses or the order of a set."""
    if value is None or isinstance(value, str | bytes | int | float):
        return value
    if not depth or isinstance(value, ModuleType):
        return None
    if isinstance(value, Pile):
        # Only its own round may read it.
        return value.name
    if isinstance(value, random.Random):
        return hash(value.getstate()[1])
    if isinstance(value, GeneratorType) and value.gi_frame:
        return value.gi_frame.f_lasti, _plain(value.gi_frame.f_locals, depth - 1)
    if isinstance(value, Iterator):
        return repr(value) if isinstance(value, count) else operator.length_hint(value)
    if isinstance(value, FunctionType):
        return _plain((vars(value), value.__defaults__, value.__kwdefaults__), depth - 1)
    if isinstance(value, set | frozenset):
        return sorted(ascii(_plain(item, depth - 1)) for item in value)
    if isinstance(value, Mapping):
        return [_plain(item, depth) for item in islice(value.items(), _MOST_ITEMS)]
    if isinstance(value, Sequence):
        return [_plain(item, depth - 1) for item in islice(value, _MOST_ITEMS)]
    if type(value).__module__ == "numpy" and not isinstance(value, type):
        return repr(value)
    slots = {name: getattr(value, name, None) for name in getattr(type(value), "__slots__", ())}
    return _plain(getattr(value, "__dict__", slots), depth - 1)
