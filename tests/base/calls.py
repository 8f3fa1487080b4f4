"""What the tests run in a supervised process."""

import ctypes
import itertools
import os
import time
from pathlib import Path

from facedown.base.child import limit_memory, pulse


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


def starts_a_rival():
    if not os.fork():  # noqa: TID251
        computes(20)
        os._exit(0)


def forks_and_hangs(file):
    if not (child := os.fork()):  # noqa: TID251
        time.sleep(60)
        os._exit(0)
    Path(file).write_text(str(child))
    spins_with_the_gil()
