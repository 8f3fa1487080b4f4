"""The server under load, as its clients measure it.

It starts its own server on loopback. Every part is bounded in calls and in time.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, aclosing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import psutil

import facedown
from facedown.base.cores import usable_cores
from facedown.v1.bot_service_pb2 import STOPPED_BY_DEADLINE
from facedown.v1.game_pb2 import Observation

# The fastest bot leaves the server the least time to hide in.
BOT = "ismcts"
BOTS = (BOT, "expert")
CLIENTS = 64
LONGEST_PART_SECONDS = 600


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


def report(what: str, figure: str, goal: str = "") -> None:
    print(f"{what:<58}{figure:<34}{goal and f'goal: {goal}'}".rstrip(), flush=True)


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


async def idle(target: Target, client: facedown.AsyncClient) -> None:
    report("idle server", f"{target.megabytes():.0f} MB", "under 100")
    with serving(target.cores, target.scale, "--http-port=0") as both:
        report("idle server with the HTTP port", f"{both.megabytes():.0f} MB", "under 100")


async def overhead(target: Target, client: facedown.AsyncClient) -> None:
    added, beyond_search = [], []
    with facedown.Client(target.address) as remote:
        for seed in range(target.count(2000)):
            began = time.perf_counter()
            facedown.best_move(POSITION, BOT, iterations=1000, seed=seed)
            between = time.perf_counter()
            answer = remote.best_move(POSITION, BOT, iterations=1000, seed=seed)
            remote_ms = 1000 * (time.perf_counter() - between)
            added.append(remote_ms - 1000 * (between - began))
            beyond_search.append(remote_ms - answer.elapsed_ms)
    report("a gRPC call beyond its search", spread(beyond_search), "median 2")
    report("a gRPC call beyond the same call in-process", spread(added))


async def punctuality(target: Target, client: facedown.AsyncClient) -> None:
    with facedown.Client(target.address) as remote:
        for bot in BOTS:
            ask = partial(remote.best_move, POSITION, bot, time_ms=20)
            late = [milliseconds(ask) - 20 for _ in range(target.count(500))]
            report(f"{bot} answers after timeMs = 20 by", spread(late), "p99 10")


async def throughput(target: Target, client: facedown.AsyncClient) -> None:
    for bot in BOTS:
        for iterations, goal in ((10_000, "70%"), (1000, "")):
            ask = partial(facedown.best_move, POSITION, bot, iterations=iterations)
            one_ms = min(milliseconds(ask) for _ in range(3))
            calls = target.count(min(round(2000 * target.cores / one_ms), 4000))
            rounds = [await _rates(target, bot, iterations, calls) for _ in range(3)]
            local, remote, server_ms, client_ms = map(statistics.median, zip(*rounds, strict=True))
            figure = f"{remote:,.0f} of {local:,.0f} calls/s: {remote / local:.0%}"
            report(
                f"{CLIENTS} clients v in-process, {bot}, {iterations:,} iterations", figure, goal
            )
            report(
                "  CPU a call: in-process, server, client",
                f"{one_ms:.2f}, {server_ms:.2f}, {client_ms:.2f} ms",
            )


async def _rates(target: Target, bot: str, iterations: int, calls: int) -> tuple[float, ...]:
    """Calls a second in-process and remotely, and the server's and the clients' CPU for each."""

    def share(core: int) -> None:
        for seed in range(core, calls, target.cores):
            facedown.best_move(POSITION, bot, iterations=iterations, seed=seed)

    with ThreadPoolExecutor(target.cores) as pool:
        local_ms = milliseconds(lambda: list(pool.map(share, range(target.cores))))
    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(facedown.AsyncClient(target.address))
            for _ in range(CLIENTS)
        ]
        await asyncio.gather(*(client.legal_moves(POSITION) for client in clients))
        began, server_cpu, client_cpu = (
            time.perf_counter(),
            target.cpu_seconds(),
            time.process_time(),
        )
        await in_parallel(
            range(calls),
            lambda n: clients[n % CLIENTS].best_move(POSITION, bot, iterations=iterations, seed=n),
        )
        return (
            1000 * calls / local_ms,
            calls / (time.perf_counter() - began),
            1000 * (target.cpu_seconds() - server_cpu) / calls,
            1000 * (time.process_time() - client_cpu) / calls,
        )


async def deadlines(target: Target, client: facedown.AsyncClient) -> None:
    outcomes: Counter[bool] = Counter()

    async def call(_: int) -> None:
        try:
            answer = await client.best_move(POSITION, BOT, time_ms=10_000, timeout=0.3)
            outcomes[answer.stopped_by == STOPPED_BY_DEADLINE] += 1
        except facedown.DeadlineExceededError:
            outcomes[False] += 1

    await in_parallel(range(target.count(640)), call)
    figure = f"{outcomes[True]} of {outcomes.total()}"
    report(f"{CLIENTS} clients get a move by a deadline of 300 ms", figure, "all")


async def fairness(target: Target, client: facedown.AsyncClient) -> None:
    async def analyse() -> None:
        async for _ in client.analyze(POSITION, BOT, time_ms=60_000):
            pass

    analyses = [asyncio.create_task(analyse()) for _ in range(8 * target.cores)]
    await asyncio.sleep(0.5)
    times = []
    for _ in range(target.count(300)):
        began = time.perf_counter()
        await client.best_move(POSITION, BOT, iterations=1000)
        times.append(1000 * (time.perf_counter() - began))
    await abandon(analyses)
    report(f"1,000 iterations beside {len(analyses)} analyses", spread(times))


async def abandon(tasks: Sequence[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def abandonment(target: Target, client: facedown.AsyncClient) -> None:
    calls = [
        asyncio.create_task(client.best_move(POSITION, BOT, time_ms=60_000)) for _ in range(400)
    ]
    await asyncio.sleep(1.5)
    began = last_busy = time.perf_counter()
    await abandon(calls)
    while time.perf_counter() < began + 1.5:
        used = target.cpu_seconds()
        await asyncio.sleep(0.05)
        # The system counts in ticks of 10 ms, so one tick can be next to nothing.
        if target.cpu_seconds() - used > 0.015:
            last_busy = time.perf_counter()
    report(
        "after 400 abandoned calls, idle within",
        f"{max(1000 * (last_busy - began), 50):.0f} ms",
        "300",
    )
    began = time.perf_counter()
    await client.best_move(POSITION, BOT, iterations=1000)
    report("the next call of 1,000 iterations", f"{1000 * (time.perf_counter() - began):.1f} ms")


async def memory(target: Target, client: facedown.AsyncClient) -> None:
    async def call(number: int) -> None:
        match number % 10:
            case 0:
                task = asyncio.create_task(client.best_move(POSITION, BOT, time_ms=500))
                await asyncio.sleep(0.005)
                await abandon([task])
            case 1:
                async with aclosing(client.analyze(POSITION, BOT, iterations=300)) as updates:
                    await anext(updates)
            case 2 | 3:
                with suppress(facedown.InvalidArgumentError):
                    await client.best_move({"hasp": {"seat": number}})
            case _:
                await client.best_move(POSITION, BOT, iterations=200)

    step, sizes = target.count(20_000), []
    for _ in range(5):
        await in_parallel(range(step), call)
        await asyncio.sleep(0.3)
        sizes.append(f"{target.megabytes():.0f}")
    report(
        f"memory after each {step:,} good, bad and cancelled calls",
        " ".join(sizes) + " MB",
        "level",
    )


PARTS = {
    part.__name__: part
    for part in (idle, overhead, punctuality, throughput, deadlines, fairness, abandonment, memory)
}


async def measure(name: str, cores: int, scale: float) -> None:
    with serving(cores, scale) as target:
        async with (
            asyncio.timeout(LONGEST_PART_SECONDS),
            facedown.AsyncClient(target.address) as client,
        ):
            await client.best_move(POSITION, BOT, iterations=1000)
            await PARTS[name](target, client)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--cores", type=int, default=usable_cores(), help="for the searches")
    parser.add_argument("--scale", type=float, default=1, help="a share of the calls, up to 1")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    if not 0 < arguments.scale <= 1 or not 0 < arguments.cores <= usable_cores():
        parser.error(f"--scale must be above 0 and at most 1, and --cores 1 to {usable_cores()}")
    print(f"Search cores: {arguments.cores}. Server and clients share {usable_cores()}.")
    with asyncio.Runner() as runner:
        for name in arguments.parts or PARTS:
            runner.run(measure(name, arguments.cores, arguments.scale))


if __name__ == "__main__":
    main()
