"""A server on loopback for the benchmarks, and ways to call and time it."""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psutil

import facedown
from facedown.v1.game_pb2 import Observation

# The fastest bot leaves the server the least time to hide in.
BOT = "ismcts"
BOTS = (BOT, "expert")
CLIENTS = 64


def first_lead_of_hasp() -> Observation:
    match = facedown.new_match("hasp", seed=1)
    match.play("trump:Y")
    match.play("predict:pass")
    return match.observation(match.turn)


POSITION = first_lead_of_hasp()


@dataclass(frozen=True)
class Target:
    address: str
    process: psutil.Process
    cores: int
    scale: float

    def count(self, full: int) -> int:
        return max(round(full * self.scale), 10)

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system


@contextmanager
def serving(cores: int, scale: float, *flags: str) -> Iterator[Target]:
    command = [sys.executable, "-c", "from facedown._cli import main; main()", "serve", *flags]
    command += ["--host=127.0.0.1", "--port=0", f"--cores={cores}", "--log-level=warning"]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FACEDOWN_")}
    with (
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            [*command, f"--data-dir={data}"], stdout=subprocess.PIPE, text=True, env=environment
        ) as server,
    ):
        try:
            assert server.stdout
            address = server.stdout.readline().split()[-1]
            yield Target(address, psutil.Process(server.pid), cores, scale)
        finally:
            server.kill()


def report(what: str, figure: str) -> None:
    print(f"{what:<58}{figure}", flush=True)


def milliseconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - began)


def spread(times: list[float]) -> str:
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    return f"median {statistics.median(times):.2f}, p99 {p99:.2f} ms"


async def in_parallel(calls: range, call: Callable[[int], Awaitable[object]]) -> None:
    numbers = iter(calls)

    async def caller() -> None:
        for number in numbers:
            await call(number)

    await asyncio.gather(*(caller() for _ in range(CLIENTS)))


async def abandon(tasks: Sequence[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
