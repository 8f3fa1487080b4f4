"""A Python process that runs calls for its parent, can be killed, and never outlives it.

`multiprocessing` runs the user's main script again, and a Dask worker may not use it. Its children
and loky's stay behind after `kill -9`, and one that dies fails every task of a loky pool.
"""

import contextlib
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
from collections.abc import Callable
from threading import Thread
from typing import IO, Any, TypeVar

from facedown.errors import FacedownError

_Result = TypeVar("_Result")
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop()); "
    "from facedown.base.child import serve; serve()"
)
_is_child = False


class ChildDiedError(Exception):
    pass


class Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            self._command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the parent alone, or it would count as a bot's crash. The session stays
            # the same, so that the system ends a paused child whose parent has gone.
            process_group=0,
        )
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._closed = False
        Thread(target=self._listen, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return not self._closed and self._process.poll() is None

    def call(
        self, function: Callable[..., _Result], *arguments: object, timeout: float | None = None
    ) -> _Result:
        """After `TimeoutError` or `ChildDiedError` the process is gone."""
        self.send(function, *arguments)
        try:
            result: _Result = self.receive(timeout)
        except TimeoutError:
            self.close()
            raise
        return result

    def send(self, function: Callable[..., object], *arguments: object) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            _send(self._process.stdin, (function, arguments))

    def receive(self, timeout: float | None) -> Any:
        """The result of the oldest call sent. After `TimeoutError` it may still come."""
        try:
            reply = self._replies.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError from None
        if reply is None:
            self._replies.put(None)
            self.close()
            code = self._process.returncode
            raise ChildDiedError(f"signal {-code}" if code < 0 else f"exit code {code}")
        result, refusal = reply
        if refusal:
            raise refusal
        return result

    def pause(self, paused: bool) -> None:
        """Windows has no signal for this, so there the process runs on."""
        if sys.platform != "win32":
            self._process.send_signal(signal.SIGSTOP if paused else signal.SIGCONT)

    def close(self) -> None:
        if not self._closed and self._process.returncode is None:
            with contextlib.suppress(OSError):
                self._kill()
        self._closed = True
        self._process.wait()
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _command(self) -> list[str]:
        return [sys.executable, "-P", "-c", _START, json.dumps(list(map(str, sys.path)))]

    def _kill(self) -> None:
        if sys.platform == "win32":
            self._process.kill()
        else:
            os.killpg(self._process.pid, signal.SIGKILL)

    def _listen(self) -> None:
        assert self._process.stdout
        _receive(self._process.stdout, self._replies)
        self._replies.put(None)


def in_child() -> bool:
    return _is_child


def serve() -> None:
    """The child's main loop. Whatever the calls print goes to stderr."""
    global _is_child
    _is_child = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        _receive(incoming, calls)
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        function, arguments = calls.get()
        reply: tuple[object, FacedownError | None]
        try:
            reply = function(*arguments), None
        except FacedownError as refusal:
            reply = None, refusal
        try:
            _send(outgoing, reply)
        except OSError:
            os._exit(0)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _receive(pipe: IO[bytes], messages: queue.SimpleQueue[Any]) -> None:
    with pipe, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))
