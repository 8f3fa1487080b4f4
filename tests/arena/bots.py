"""Function entrants that misbehave, each in one way."""

import ctypes
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from google.protobuf.json_format import MessageToJson

import facedown


def first(observation):
    return facedown.legal_moves(observation)[0]


def any_move(observation):
    return random.choice(facedown.legal_moves(observation))


def shouts(observation):
    print("a print")
    os.write(1, b"a raw write\n")
    assert sys.stdin.read() == ""
    return f" {first(observation).upper()} "


def boasts(observation):
    return SimpleNamespace(move=first(observation), iterations=10**400)


def raises(observation):
    raise RuntimeError("[bold]oops\x1b[2J")


def exits(observation):
    sys.exit(3)


def dies(observation):
    os._exit(7)


def segfaults(observation):
    ctypes.string_at(0)


def sleeps(observation):
    time.sleep(600)


def holds_the_gil(observation):
    re.match(r"(a*)*b", "a" * 99)


def plays_illegally(observation):
    return "bid:17"


def returns_nothing(observation):
    pass


def kills_its_worker_once(observation):
    mark = Path(os.environ["BOT_SCRATCH"])
    if not mark.exists():
        mark.touch()
        os.kill(os.getppid(), 9)
    return first(observation)


def nth(observation, place=0, backwards=False):
    moves = facedown.legal_moves(observation)[:: -1 if backwards else 1]
    return moves[place % len(moves)]


def breeds(observation, log, then="first"):
    """Leaves an orphan in a session of its own, with nothing in its environment."""
    start = "import os, time\nif not os.fork(): print(os.getpid(), flush=True); time.sleep(120)"
    if not Path(log).exists():
        with Path(log).open("w") as file:
            subprocess.run(
                [sys.executable, "-c", start], stdout=file, start_new_session=True, env={}
            )
        while not Path(log).read_text():
            time.sleep(0.01)
    return globals()[then](observation)


def logs(observation):
    with Path(os.environ["BOT_SCRATCH"]).open("a") as log:
        print(MessageToJson(observation, indent=None), file=log)
    return first(observation)
