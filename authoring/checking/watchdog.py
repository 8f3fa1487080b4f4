"""A process for the author's code, which is stopped if it hangs or eats memory."""

import faulthandler
import itertools
import mmap
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import psutil

from facedown.authoring.checking import faults
from facedown.authoring.checking.faults import Fault
from facedown.authoring.checking.source import Source, Stack
from facedown.authoring.checking.workbench import Workbench
from facedown.base.child import Child, ChildDiedError

_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")
_MOST_BYTES = 1 << 30
_POLL_SECONDS = 0.05
_SAMPLES = 8
# For a game whose moves get ever slower.
_MOST_STRETCHES = 20
_FRAME = re.compile(r'File "(.*)", line (\d+) in ')

_workbench: Workbench


class FaultFoundError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Watched(Child):
    """Time that it spends waiting for a processor does not count, so load gives no false alarm."""

    def __init__(self, source: Source, hash_seed: int) -> None:
        self._source = source
        self._folder = tempfile.TemporaryDirectory()
        self._stacks = Path(self._folder.name, "stacks")
        self._pulse = Path(self._folder.name, "pulse")
        self._pulse.write_bytes(bytes(8))
        before = os.environ.get("PYTHONHASHSEED", "")
        os.environ["PYTHONHASHSEED"] = str(hash_seed)
        try:
            super().__init__()
        finally:
            os.environ["PYTHONHASHSEED"] = before
        self._usage = psutil.Process(self._process.pid)
        self.call(_start, str(source.path), self._stacks, self._pulse)

    def close(self) -> None:
        super().close()
        self._folder.cleanup()

    def run(
        self,
        seconds: float,
        step: Callable[Concatenate[Workbench, _Arguments], _Result | Fault],
        *arguments: _Arguments.args,
        **_: _Arguments.kwargs,
    ) -> _Result:
        """Raises `FaultFoundError` for a fault that the step returns, or that stops it.

        `seconds` are for each stretch between two questions.
        """
        self.send(_take, step, arguments)
        try:
            result: _Result | Fault = self._wait(seconds)
        except (ChildDiedError, psutil.NoSuchProcess) as error:
            problem = f"The rules ended their whole process: {error}"
            result = Fault(problem, advice="End the game with `return scores`.")
        if isinstance(result, Fault):
            raise FaultFoundError(result)
        return result

    def _wait(self, seconds: float) -> Any:
        started, moved, asleep, beats = None, 0.0, 0.0, b""
        while True:
            try:
                return self.receive(_POLL_SECONDS)
            except TimeoutError:
                asleep += _POLL_SECONDS * (self._usage.status() == psutil.STATUS_SLEEPING)
            now = sum(self._usage.cpu_times()[:2]) + asleep
            started = now if started is None else started
            if beats != (beats := self._pulse.read_bytes()):
                moved = now
            if self._usage.memory_info().rss > _MOST_BYTES:
                problem = f"The rules took more than {_MOST_BYTES >> 20:,} MB of memory"
                return faults.endless(problem, self._sample(), faults.MEND_MEMORY)
            if now - moved > seconds or now - started > seconds * _MOST_STRETCHES:
                limit = seconds if now - moved > seconds else seconds * _MOST_STRETCHES
                problem = f"The game never ends: its code was still running after {limit:g} seconds"
                return faults.endless(problem, self._sample())

    def _sample(self) -> list[Stack]:
        """Where the code is, even inside a call that never lets another thread run."""
        if sys.platform != "win32":
            for _ in range(_SAMPLES):
                self._process.send_signal(signal.SIGUSR1)
                time.sleep(0.01)
            for _ in range(200):
                if self._stacks.read_bytes().count(b" in serve\n"):
                    break
                time.sleep(0.01)
        dumps = self._stacks.read_text(encoding="unicode_escape").split("most recent call first")
        stacks = (
            self._source.stack((file, int(line)) for file, line in reversed(_FRAME.findall(dump)))
            for dump in dumps
            if " in serve\n" in dump
        )
        return [stack for stack in stacks if stack]


def _start(file: str, stacks: Path, pulse: Path) -> None:
    global _workbench
    shared, beats = mmap.mmap(os.open(pulse, os.O_RDWR), 8), itertools.count(1)

    def beat() -> None:
        shared[:] = next(beats).to_bytes(8)

    _workbench = Workbench(file, beat)
    # Hundreds of games would bury the report under what the rules print.
    sys.stdout = Path(os.devnull).open("w", encoding="utf-8", errors="replace")  # noqa: SIM115
    dumps = os.open(stacks, os.O_WRONLY | os.O_CREAT)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, dumps, all_threads=False)


def _take(step: Callable[..., object], arguments: tuple[object, ...]) -> object:
    return step(_workbench, *arguments)
