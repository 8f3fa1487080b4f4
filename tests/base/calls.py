"""What the tests run in a supervised process."""

import ctypes
import itertools
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from facedown.base.child import limit_memory, pulse

LOOP = "import sys, time\nwhile time.process_time() < float(sys.argv[1]): pass"
BUSY = [sys.executable, "-c", LOOP]


def spins():
    while True: pass  # fmt: skip  # noqa: E701


def sleeps():
    time.sleep(600)


def polls():
    while True: time.sleep(0.01)  # fmt: skip  # noqa: E701


def spins_with_the_gil():
    sum(itertools.count())


def sleeps_with_the_gil():
    ctypes.PyDLL(None).sleep(600)


def recurses(depth=200):
    return recurses(depth - 1) if depth else time.sleep(600)


def pulses():
    while True:
        pulse()
        time.sleep(0.001)


def waits(seconds):
    pulse(waiting=True)
    time.sleep(seconds)
    return "done"


def computes(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return "done"


def awaits(file):
    while not Path(file).exists():
        time.sleep(0.01)
    return "done"


def hoards(limit):
    limit_memory(limit)
    heap = b"x" * 2 * limit
    time.sleep(600)
    return heap


def gets(size):
    try:
        return bool(bytes(size))
    except MemoryError:
        return False


def in_a_thread(seconds):
    with ThreadPoolExecutor(1) as threads:
        threads.submit(computes, seconds).result()


def in_a_process(seconds):
    subprocess.run([*BUSY, str(seconds)], check=True)


def starts_a_rival():
    """It is no descendant, but the keeper still ends it."""
    subprocess.run(["sh", "-c", '"$@" &', "sh", *BUSY, "20"], check=True)


def forks_and_hangs(file):
    if not (child := os.fork()):  # noqa: TID251
        time.sleep(60)
        os._exit(0)
    Path(file).write_text(str(child))
    spins_with_the_gil()
