"""The server under load, as its clients measure it.

It starts its own server on loopback. Every part is bounded in calls and in time.
"""

import argparse
import asyncio
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, aclosing, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import grpc
from serving import (
    BOT,
    BOTS,
    CLIENTS,
    POSITION,
    Target,
    abandon,
    in_parallel,
    milliseconds,
    report,
    serving,
    spread,
)

import facedown
from facedown.base.cores import usable_cores
from facedown.base.requests import MAX_BATCH
from facedown.engine.loading import load_file
from facedown.v1.bot_service_pb2 import STOPPED_BY_DEADLINE, Bot
from facedown.v1.table_service_pb2 import CreateTableRequest, Player, WatchEventsRequest
from facedown.v1.table_service_pb2_grpc import TableServiceStub

LONGEST_PART_SECONDS = 600
WHIST = Path(__file__).parent.parent / "examples" / "games" / "whist.py"


async def idle(target: Target, client: facedown.AsyncClient) -> None:
    report("idle server", f"{target.megabytes():.0f} MB")
    with serving(target.cores, target.scale, "--http-port=0") as both:
        report("idle server with the HTTP port", f"{both.megabytes():.0f} MB")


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
    report("a gRPC call beyond its search", spread(beyond_search))
    report("a gRPC call beyond the same call in-process", spread(added))


async def punctuality(target: Target, client: facedown.AsyncClient) -> None:
    with facedown.Client(target.address) as remote:
        for bot in BOTS:
            ask = partial(remote.best_move, POSITION, bot, time_ms=20)
            late = [milliseconds(ask) - 20 for _ in range(target.count(500))]
            report(f"{bot} answers after timeMs = 20 by", spread(late))


async def throughput(target: Target, client: facedown.AsyncClient) -> None:
    for bot in BOTS:
        for iterations in (10_000, 1000):
            ask = partial(facedown.best_move, POSITION, bot, iterations=iterations)
            one_ms = min(milliseconds(ask) for _ in range(3))
            calls = target.count(min(round(2000 * target.cores / one_ms), 4000))
            rounds = [await _rates(target, bot, iterations, calls) for _ in range(3)]
            local, remote, server_ms, client_ms = map(statistics.median, zip(*rounds, strict=True))
            figure = f"{remote:,.0f} of {local:,.0f} calls/s: {remote / local:.0%}"
            report(f"{CLIENTS} clients v in-process, {bot}, {iterations:,} iterations", figure)
            report(
                "  CPU a call: in-process, server, client",
                f"{one_ms:.2f}, {server_ms:.2f}, {client_ms:.2f} ms",
            )


def _local_rate(target: Target, bot: str, iterations: int, calls: int) -> float:
    def share(core: int) -> None:
        for seed in range(core, calls, target.cores):
            facedown.best_move(POSITION, bot, iterations=iterations, seed=seed)

    with ThreadPoolExecutor(target.cores) as pool:
        return 1000 * calls / milliseconds(lambda: list(pool.map(share, range(target.cores))))


async def _rates(target: Target, bot: str, iterations: int, calls: int) -> tuple[float, ...]:
    """Calls a second in-process and remotely, and the server's and the clients' CPU for each."""

    local = _local_rate(target, bot, iterations, calls)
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
            local,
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
    report(f"{CLIENTS} clients get a move by a deadline of 300 ms", figure)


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


async def mixes(target: Target, client: facedown.AsyncClient) -> None:
    """Heavy calls, and then a light one. A refusal that invites a retry counts as lateness."""

    async def keep_asking(budget: dict[str, Any]) -> None:
        while True:
            await client.best_move(POSITION, BOT, **budget)

    for count, heavy, light_ms in (
        (33, {"iterations": 500_000}, 100),
        (6, {"time_ms": 60_000}, 1500),
        (190, {"time_ms": 60_000}, 100),
        (190, {"iterations": 300_000}, 1500),
    ):
        others = [asyncio.create_task(keep_asking(heavy)) for _ in range(count)]
        await asyncio.sleep(1)
        late, size = [], 0.0
        for _ in range(20 if light_ms < 1000 else 3):
            began = time.perf_counter()
            await client.best_move(POSITION, time_ms=light_ms)
            late.append(1000 * (time.perf_counter() - began) - light_ms)
            size = max(size, target.megabytes())
        await abandon(others)
        ((unit, amount),) = heavy.items()
        what = f"{light_ms} ms beside {count} calls of {amount:,} {unit.removeprefix('time_')}"
        report(what, f"at most {max(late):.0f} ms late, {size:.0f} MB")


async def tables(target: Target, client: facedown.AsyncClient) -> None:
    async with grpc.aio.insecure_channel(
        target.address, [("grpc.enable_http_proxy", 0)]
    ) as channel:
        stub = TableServiceStub(channel)  # type: ignore[no-untyped-call]

        async def seat_bots(time_ms: int) -> WatchEventsRequest:
            players = [Player(bot=Bot(name=BOT, time_ms=time_ms))] * 2
            keys = await stub.CreateTable(CreateTableRequest(game="hasp", players=players))
            return WatchEventsRequest(table_id=keys.table_id, seat_token=keys.seat_tokens[0])

        for _ in range(2 * CLIENTS):
            await seat_bots(60_000)
        times = []
        async for update in stub.WatchEvents(await seat_bots(100)):
            times.append(1000 * time.perf_counter())
            if update.event.sequence > 12:
                break
    late = max(after - before - 100 for before, after in pairwise(times))
    report(f"a table's bot of 100 ms beside {2 * CLIENTS} of 60 s", f"at most {late:.0f} ms late")


async def own(target: Target, client: facedown.AsyncClient) -> None:
    """A game in plain Python, which the server runs in worker processes."""
    load_file(WHIST)
    match = facedown.new_match("whist", seed=1)
    for _ in range(24):
        match.play(match.legal_moves()[0])
    whist = match.observation(match.turn)
    with serving(target.cores, target.scale, f"--load={WHIST}") as loaded:
        async with facedown.AsyncClient(loaded.address) as remote:

            async def lateness(observation: object) -> str:
                late = []
                for _ in range(target.count(40)):
                    began = time.perf_counter()
                    await remote.best_move(observation, time_ms=100)
                    late.append(1000 * (time.perf_counter() - began) - 100)
                return spread(late)

            await remote.legal_moves(whist)
            report("Whist answers after timeMs = 100 by", await lateness(whist))
            others = [
                asyncio.create_task(remote.best_move(whist, time_ms=60_000)) for _ in range(16)
            ]
            await asyncio.sleep(3)
            report("  Hasp, beside 16 calls of 60 s for Whist", await lateness(POSITION))
            report("  Whist, beside them", await lateness(whist))
            await abandon(others)


async def batch(target: Target, client: facedown.AsyncClient) -> None:
    calls = target.count(12)
    for bot, size in ((BOT, MAX_BATCH), ("expert", MAX_BATCH // 8)):
        rounds = []
        for _ in range(3):
            local = _local_rate(target, bot, 1000, calls * size)
            began = time.perf_counter()
            await asyncio.gather(
                *(client.best_moves([POSITION] * size, bot, iterations=1000) for _ in range(calls))
            )
            rounds.append((calls * size / (time.perf_counter() - began), local))
        remote, local = map(statistics.median, zip(*rounds, strict=True))
        figure = f"{remote:,.0f} of {local:,.0f} moves/s: {remote / local:.0%}"
        report(f"batches of {size} v in-process, {bot}, 1,000 iterations", figure)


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
    )


PARTS = {
    part.__name__: part
    for part in (
        idle,
        overhead,
        punctuality,
        throughput,
        batch,
        deadlines,
        fairness,
        mixes,
        tables,
        own,
        abandonment,
        memory,
    )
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
