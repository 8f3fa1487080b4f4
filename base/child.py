"""The inside of a supervised process. It runs its supervisor's calls, and reports its progress."""

import faulthandler
import math
import os
import pickle
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from facedown.errors import FacedownError

# A report for every pulse would cost more than many a move.
_PULSE_SECONDS = 0.02


@dataclass
class Report:
    pid: int
    """Not the one that `Popen` gives, which is a keeper's or a launcher's."""
    pulses: int = 0
    waiting: bool = False
    most_bytes: float = math.inf


_report = Report(os.getpid())
_replies: IO[bytes] | None = None
_next_pulse = math.inf


def in_child() -> bool:
    return _replies is not None


def pulse(*, waiting: bool = False) -> None:
    """Starts a supervised call's time anew. While `waiting` for another's code, none counts."""
    global _next_pulse
    now = time.monotonic()
    if _next_pulse < math.inf and (now > _next_pulse or waiting != _report.waiting):
        _report.pulses, _report.waiting = _report.pulses + 1, waiting
        _next_pulse = now + _PULSE_SECONDS
        write_message(_replies, _report)


def limit_memory(growth: float) -> None:
    """The supervisor ends a process that grows by more bytes. `math.inf` lifts the limit."""
    # A browser has none, and imports this module for `pulse`.
    import psutil

    process = psutil.Process()
    _report.most_bytes = process.memory_info().rss + growth
    write_message(_replies, _report)
    # Only Linux can refuse the allocation itself, and the `MemoryError` names the line.
    if sys.platform == "linux":
        _, hard = process.rlimit(psutil.RLIMIT_DATA)
        soft = min(process.memory_info().data + growth, math.inf if hard < 0 else hard)
        process.rlimit(psutil.RLIMIT_DATA, (hard if soft == math.inf else int(soft), hard))


def serve(stack_file: str) -> None:
    """The main loop. Whatever the calls print goes to stderr."""
    global _replies, _next_pulse
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    stacks = os.open(stack_file or os.devnull, os.O_WRONLY)
    if stack_file:
        with suppress(OSError):
            Path(stack_file).unlink()
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, stacks, all_threads=False)
    calls: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        for call in read_messages(incoming):
            if call is None:
                faulthandler.dump_traceback(stacks)
            else:
                calls.put(call)
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    write_message(_replies, _report)
    while True:
        function, arguments, timed = calls.get()
        _next_pulse = 0.0 if timed else math.inf
        outcome: tuple[object, FacedownError | None]
        try:
            outcome = function(*arguments), None
        except FacedownError as refusal:
            outcome = None, refusal
        if _report.waiting:
            pulse()
        write_message(_replies, outcome)


def write_message(pipe: IO[bytes] | None, message: object) -> None:
    """If the reader has gone, the other pipe says so."""
    data = pickle.dumps(message)
    with suppress(OSError, ValueError):
        if pipe:
            pipe.write(data)
            pipe.flush()


def read_messages(pipe: IO[bytes]) -> Iterator[Any]:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
