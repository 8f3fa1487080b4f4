"""Runs code that may hang, eat memory or crash, in a process that never outlives this one.

`multiprocessing` runs the user's main script again, and a Dask worker may not use it. Its children
and loky's stay behind after `kill -9`, and one that dies fails every task of a loky pool.
"""

import json
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

import psutil

from facedown.base.child import Report, read_messages, write_message
from facedown.base.clocks import TICK_SECONDS, ProcessClock

_Result = TypeVar("_Result")
Stack = list[tuple[str, int]]
"""Files and lines, the innermost last."""

_PYTHON = [sys.executable, "-P"]
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop()); "
    "from facedown.base.child import serve; serve(sys.argv.pop())"
)
_FRAME = re.compile(r'File "(.*)", line (\d+) in ')
# The main thread's stack, once it is written to its end or to its hundredth frame.
_DUMP = re.compile(r"(?:  File .*\n)+?(?:  File .*child\.py.* in serve|  \.\.\.)\n")


class StoppedError(Exception):
    """The process is gone. `stacks` say where it last was, if the supervisor ended it."""

    stacks: Sequence[Stack] = ()


class DiedError(StoppedError):
    """Its text is the signal or the exit code."""


class HungError(StoppedError):
    """Its text is the limit that was passed, in seconds."""


class MemoryLimitError(StoppedError):
    pass


class Supervisor:
    """Of one process. Only the time in which that computes or blocks counts against a limit."""

    def __init__(
        self, *, stacks: int = 0, most_bytes: float = math.inf, hash_seed: int | None = None
    ) -> None:
        """`stacks` is how many to sample from a process before it is ended for passing a limit."""
        self._stacks, self._most_bytes = stacks, most_bytes
        self._stack_file = tempfile.mkstemp(prefix="facedown-") if stacks else (-1, "")
        keeper = [*_PYTHON, str(Path(__file__).with_name("keeper.py")), str(os.getpid())]
        path = json.dumps(list(map(str, sys.path)))
        self._keeper = subprocess.Popen(
            [*keeper, *_PYTHON, "-c", _START, self._stack_file[1], path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=None if hash_seed is None else os.environ | {"PYTHONHASHSEED": str(hash_seed)},
            process_group=0,
        )
        self._replies: SimpleQueue[Any] = SimpleQueue()
        self._process: psutil.Process | None = None
        self._report = Report(0)
        self._paused = False
        self._start_clock(math.inf, math.inf)
        Thread(target=self._listen, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._keeper.poll() is None

    @property
    def seconds(self) -> float:
        """What the call has taken since it began, or since its last pulse."""
        return self._clock.seconds - self._pulsed_at

    def call(
        self, function: Callable[..., _Result], *arguments: object, seconds: float = math.inf
    ) -> _Result:
        self.send(function, *arguments, seconds=seconds)
        result: _Result = self.receive()
        return result

    def send(
        self,
        function: Callable[..., object],
        *arguments: object,
        seconds: float = math.inf,
        total: float = math.inf,
    ) -> None:
        """It may take `seconds` from one `child.pulse` to the next, and `total` in all."""
        self._start_clock(seconds, total)
        write_message(self._keeper.stdin, (function, arguments, seconds < math.inf))

    def receive(self, timeout: float = math.inf) -> Any:
        """The result, or the `FacedownError` or `StoppedError`. After `TimeoutError`, ask again."""
        self.pause(False)
        until, timed = time.monotonic() + timeout, self._limits[0] < math.inf
        while True:
            began = time.monotonic()
            wait = max(min(until - began, TICK_SECONDS if timed else 1.0), 0)
            with suppress(Empty):
                reply = self._replies.get(timeout=wait)
                break
            # A wait that took far longer than was asked for held a stall.
            self._enforce_limits(min(time.monotonic() - began, 2 * wait))
            if time.monotonic() >= until:
                raise TimeoutError
        if reply is None:
            self._replies.put(None)
            self.close()
            code = self._keeper.returncode
            raise DiedError(f"signal {-code}" if code < 0 else f"exit code {code}")
        result, refusal = reply
        if refusal:
            raise refusal
        return result

    def pause(self, paused: bool = True) -> None:
        """Until the next `receive`."""
        # Windows counts suspensions, so each gets exactly one resumption.
        if self._process and paused != self._paused:
            self._paused = paused
            with suppress(psutil.Error):
                (self._process.suspend if paused else self._process.resume)()

    def close(self) -> None:
        """Ends the process, and whatever it has started."""
        self._keeper.terminate()
        self._keeper.wait()
        # The keeper may have been killed before it could act, as it always is on Windows.
        with suppress(psutil.Error):
            if self._process:
                self._process.kill()
        assert self._keeper.stdin
        with suppress(OSError):
            self._keeper.stdin.close()
        (descriptor, name), self._stack_file = self._stack_file, (-1, "")
        if name:
            os.close(descriptor)
            with suppress(OSError):
                Path(name).unlink()

    def _start_clock(self, seconds: float, total: float) -> None:
        self._limits, self._clock = (seconds, total), ProcessClock()
        self._pulses, self._pulsed_at = self._report.pulses, 0.0

    def _enforce_limits(self, waited: float) -> None:
        if not self._process or self._limits[0] == math.inf:
            return
        try:
            with self._process.oneshot():
                self._clock.sample(self._process, waited)
                resident = self._process.memory_info().rss
        except psutil.Error:
            return
        report, (seconds, total) = self._report, self._limits
        if report.waiting or report.pulses != self._pulses:
            self._pulses, self._pulsed_at = report.pulses, self._clock.seconds
        error: StoppedError
        if resident > min(self._most_bytes, report.most_bytes):
            error = MemoryLimitError()
        elif self._replies.empty() and (self.seconds > seconds or self._clock.seconds > total):
            error = HungError(f"{seconds if self.seconds > seconds else total:g}")
        else:
            return
        error.stacks = self._sample_stacks(self._process)
        self.close()
        raise error

    def _sample_stacks(self, process: psutil.Process) -> list[Stack]:
        text = b""
        dumps: list[str] = []
        for _ in range(200):
            if len(dumps) >= self._stacks:
                break
            # A signal reaches even a call that never lets another thread run.
            if hasattr(signal, "SIGUSR1"):
                with suppress(psutil.Error):
                    process.send_signal(signal.SIGUSR1)
            else:
                write_message(self._keeper.stdin, None)
            time.sleep(0.01)
            text += os.read(self._stack_file[0], 1 << 20)
            dumps = _DUMP.findall(text.decode(errors="replace").replace("\r", ""))
        return [
            [(_unescape(file), int(line)) for file, line in reversed(_FRAME.findall(dump))]
            for dump in dumps
        ]

    def _listen(self) -> None:
        assert self._keeper.stdout
        for message in read_messages(self._keeper.stdout):
            if isinstance(message, Report):
                with suppress(psutil.Error):
                    self._process = self._process or psutil.Process(message.pid)
                self._report = message
            else:
                self._replies.put(message)
        self._replies.put(None)


def _unescape(file: str) -> str:
    """A dump escapes what is not ASCII, but not the backslashes of a Windows path."""
    escape = r"\\(?:x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})"
    return re.sub(escape, lambda found: chr(int(found[0][2:], 16)), file)
