"""Runs a command, and ends every process that came of it when it ends or its supervisor has gone.

It is run as a script and imports nothing of Facedown, so it starts at once. It runs no supervised
code, so it can still act when that hangs with the GIL held, or crashes.
"""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_POLL_SECONDS = 0.25
_MOST_SWEEPS = 100


def keep(supervisor: psutil.Process, command: list[str]) -> int:
    if sys.platform == "linux":
        # An orphan then comes to this process, whichever session it has moved to.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    endings: SimpleQueue[int] = SimpleQueue()
    signal.signal(signal.SIGTERM, lambda number, _: endings.put(-number))
    child = subprocess.Popen(command, stdin=0, stdout=1, start_new_session=True)
    Thread(target=_wait, args=(child, endings), daemon=True).start()
    try:
        while supervisor.is_running() and supervisor.status() != psutil.STATUS_ZOMBIE:
            with suppress(Empty):
                return endings.get(timeout=_POLL_SECONDS)
        return 0
    finally:
        _sweep(child.pid)


def _wait(child: subprocess.Popen[bytes], endings: SimpleQueue[int]) -> None:
    with suppress(ChildProcessError):
        # Adopted orphans would stay as zombies.
        while psutil.LINUX and (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)):
            if ended.si_pid == child.pid:
                break
            os.waitpid(ended.si_pid, 0)
    endings.put(child.wait())


def _sweep(group: int) -> None:
    # A pass may miss a process that is being started. Its parent is gone by the next.
    for _ in range(_MOST_SWEEPS):
        family, killed = psutil.Process().children(recursive=True), []
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(group, signal.SIGKILL)
        for member in family:
            with suppress(psutil.AccessDenied):
                with suppress(psutil.NoSuchProcess):
                    member.kill()
                killed.append(member)
        if not killed:
            return
        psutil.wait_procs(killed, timeout=0.1)


if __name__ == "__main__":
    # Ctrl-C is for the supervisor alone, or it would count as a crash. The child inherits this.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(psutil.NoSuchProcess):
        if (code := keep(psutil.Process(int(sys.argv[1])), sys.argv[2:])) < 0:
            import resource

            # It ends as the command did, so that the supervisor can name the signal.
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            with suppress(OSError):
                signal.signal(-code, signal.SIG_DFL)
            signal.raise_signal(-code)
        sys.exit(code)
