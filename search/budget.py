"""What one search may be asked for, and its defaults."""

import secrets
from typing import NamedTuple

from facedown.engine.checks import option
from facedown.v1.bot_service_pb2 import Bot

MAX_ITERATIONS = 100_000_000
MAX_TIME_MS = 60_000
MAX_THREADS = 64
DEFAULT_TIME_MS = 100
DEFAULT_MEMORY_MB = 256
_LEAST_SHARE_A_MOVE = 16


class Budget(NamedTuple):
    iterations: int
    time_ms: int | None
    threads: int
    seed: int

    def among(self, moves: int) -> "Budget":
        """With no more workers than can each try every move several times."""
        most = max(self.iterations // (_LEAST_SHARE_A_MOVE * moves), 1)
        return self if self.threads <= most else self._replace(threads=most)

    def share(self, worker: int) -> int:
        """One worker's part of the iterations."""
        return (self.iterations + self.threads - 1 - worker) // self.threads


def read_budget(bot: Bot, fixed_iterations: int | None = None) -> Budget:
    """A bot with `fixed_iterations` can be given less, but never more, nor more threads."""
    iterations = option(bot, "iterations", MAX_ITERATIONS, 1, MAX_ITERATIONS, "bot.iterations")
    time_ms = option(bot, "time_ms", DEFAULT_TIME_MS, 1, MAX_TIME_MS, "bot.timeMs")
    threads = option(bot, "threads", 1, 1, MAX_THREADS, "bot.threads")
    timed = bot.HasField("time_ms") or not (bot.HasField("iterations") or fixed_iterations)
    iterations = min(iterations, fixed_iterations or iterations)
    return Budget(
        iterations=iterations,
        time_ms=time_ms if timed else None,
        threads=1 if fixed_iterations else threads,
        # Below 2**53, so that JavaScript holds it exactly.
        seed=bot.seed if bot.HasField("seed") else secrets.randbits(53),
    )
