"""An entrant whose budget is processor time, so that a busy machine favours nobody.

With `python`, the bot is that of another installation, such as an earlier release. With
`iterations`, those are its budget.
"""

import subprocess
import sys
import time
import zlib
from functools import cache

from facedown import best_move
from facedown.engine.registry import open_view
from facedown.search.driver import Search
from facedown.search.weights import SHIPPED, Weights
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.game_pb2 import Observation


def run_until(search: Search, due: float) -> None:
    """By `time.thread_time`. Even a search that is late gets as far as an answer."""
    while not search.run(pause_at=time.monotonic() + due - time.thread_time()):
        if time.thread_time() >= due:
            return


def begin(observation: Observation, bot: str, seed: int, weights: Weights = SHIPPED) -> Search:
    budget = Bot(name=bot, iterations=10**8, seed=seed)
    return Search(open_view(observation), budget, weights=weights)


def play(
    observation: Observation,
    bot: str = "expert",
    ms: float = 10,
    python: str = "",
    iterations: int = 0,
) -> str:
    if python:
        other = _installation(python)
        assert other.stdin
        assert other.stdout
        data = observation.SerializeToString().hex()
        print(data, bot, ms, iterations, file=other.stdin, flush=True)
        return str(other.stdout.readline()).strip()
    if iterations:
        return best_move(observation, bot, iterations=iterations, seed=_seed_of(observation)).move
    return play_with(SHIPPED, observation, bot, ms)


def play_with(weights: Weights, observation: Observation, bot: str, ms: float) -> str:
    search = begin(observation, bot, _seed_of(observation), weights)
    run_until(search, time.thread_time() + ms / 1000)
    return search.answer().move


def _seed_of(observation: Observation) -> int:
    return zlib.crc32(observation.SerializeToString(deterministic=True))


@cache
def _installation(python: str) -> "subprocess.Popen[str]":
    pipe = subprocess.PIPE
    return subprocess.Popen([python, __file__], stdin=pipe, stdout=pipe, text=True)


if __name__ == "__main__":
    for line in sys.stdin:
        data, name, ms, iterations = line.split()
        seen = Observation.FromString(bytes.fromhex(data))
        print(play(seen, name, float(ms), iterations=int(iterations)), flush=True)
