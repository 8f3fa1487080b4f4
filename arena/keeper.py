"""Runs a command, and ends every process that came of it when it ends or stdin hangs up.

It is run as a script and imports nothing of Facedown, so it starts at once. It runs no code of an
entrant's, so it can still act when one hangs or crashes.
"""

import contextlib
import ctypes
import os
import resource
import select
import signal
import subprocess
import sys
import threading

_PR_SET_CHILD_SUBREAPER = 36


def keep(command: list[str]) -> int:
    if sys.platform == "linux":
        # An orphan then comes to this process, whichever session it has moved to.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    signal.signal(signal.SIGTERM, _leave)
    child = None
    try:
        child = subprocess.Popen(command, start_new_session=True)
        threading.Thread(target=_await_hang_up, daemon=True).start()
        while (ended := os.wait())[0] != child.pid:
            pass
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        return os.waitstatus_to_exitcode(ended[1])
    finally:
        _sweep(child.pid if child else None)


def _leave(number: int, _frame: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(128 + number)


def _await_hang_up() -> None:
    watch = select.poll()
    watch.register(0, select.POLLHUP)
    watch.poll()
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _sweep(group: int | None) -> None:
    import psutil

    # Each pass may miss a process that is being started. Its parent is gone by the next.
    while True:
        family, killed = psutil.Process().children(recursive=True), False
        if group:
            with contextlib.suppress(OSError):
                os.killpg(group, signal.SIGKILL)
            group = None
        for member in family:
            with contextlib.suppress(psutil.AccessDenied):
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
                killed = True
        try:
            # Waiting for processes of another user, which cannot be killed, would be for ever.
            if family and not killed:
                return
            os.waitpid(-1, 0 if family else os.WNOHANG)
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        except ChildProcessError:
            return


if __name__ == "__main__":
    code = keep(sys.argv[1:])
    if code < 0:
        # It ends as the command did, so that the parent can name the signal.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        signal.raise_signal(-code)
    sys.exit(code)
