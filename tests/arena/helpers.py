import json
import sys
import time

import psutil

from tests.support import REPOSITORY

BOTS = REPOSITORY / "tests/arena/bots.py"
RULES = BOTS.with_name("own_rules.py")
COMMAND = [sys.executable, "-c", "from facedown._cli import main; main()"]
SHORT = {"tricks": 3}


def records(folder):
    return [json.loads(line) for line in (folder / "matches.jsonl").read_text().splitlines()]


def without_timings(folder):
    lines = records(folder)
    for line in lines:
        del line["tournament"]["timings"]
    return lines


def recorded(folder):
    file = folder / "matches.jsonl"
    return file.read_bytes().count(b"\n") if file.exists() else 0


def row(results, name):
    return next(row for row in results["standings"] if row["name"] == name)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
