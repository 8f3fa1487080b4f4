"""Moves a second at tables: with SQLite, and with one and two replicas on PostgreSQL.

It starts its own servers on loopback, and deletes its tables. Each part is bounded in moves and in
time. Give it a database of its own on this machine.
"""

import argparse
import asyncio
import itertools
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from typing import Any

import grpc
import psutil
from serving import Target, report, serving, spread

import facedown
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub

TABLES = 32
NOTICES = 200
STRANGERS, MOVES_REPLAYED = 5, 320


def moves_at(keys: pb.CreateTableResponse) -> Iterator[pb.PlayMoveRequest]:
    """Every table has the same seed, so that the clients need no views and take little time."""
    turns = Counter[int]()
    for seat, move in SCRIPT:
        turns[seat] += 1
        token = keys.seat_tokens[seat]
        yield pb.PlayMoveRequest(
            table_id=keys.table_id, seat_token=token, turn=turns[seat], move=move
        )


def script() -> list[tuple[int, str]]:
    match = facedown.new_match("hearts", seed=1, rules={"targetScore": 300})
    while not match.over:
        match.play(match.legal_moves()[0])
    return list(match.moves)


SCRIPT = script()


@asynccontextmanager
async def table_at(stub: Any) -> AsyncIterator[pb.CreateTableResponse]:
    request = pb.CreateTableRequest(players=[pb.Player()] * 4, seed=1)
    request.rules.hearts.target_score = 300
    keys = await stub.CreateTable(request)
    try:
        yield keys
    finally:
        await stub.DeleteTable(
            pb.DeleteTableRequest(table_id=keys.table_id, owner_token=keys.owner_token)
        )


def database_seconds() -> float:
    """Of every PostgreSQL on this machine."""
    each = psutil.process_iter(["name", "cpu_times"])
    return sum(sum(p.info["cpu_times"][:4]) for p in each if p.info["name"] == "postgres")


async def throughput(
    name: str, targets: list[Target], routes: list[list[Any]], seconds: float
) -> None:
    """The calls for each table take turns among the servers of its route."""

    async def play(keys: pb.CreateTableResponse, route: list[Any]) -> int:
        made = 0
        for request, stub in zip(moves_at(keys), itertools.cycle(route)):
            if time.monotonic() > began + seconds:
                break
            await stub.PlayMove(request, timeout=30)
            made += 1
        return made

    def clocks() -> tuple[float, float]:
        return sum(target.cpu_seconds() for target in targets), database_seconds()

    async with AsyncExitStack() as stack:
        chosen = list(itertools.islice(itertools.cycle(routes), TABLES))
        tables = [await stack.enter_async_context(table_at(route[0])) for route in chosen]
        before, began = clocks(), time.monotonic()
        moves = sum(await asyncio.gather(*map(play, tables, chosen)))
        rate = moves / (time.monotonic() - began)
        servers, database = (1e3 * (b - a) / moves for a, b in zip(before, clocks(), strict=True))
    report(name, f"{rate:.0f} moves/s; a move: servers {servers:.2f}, database {database:.2f} ms")


async def notice(mover: Any, watcher: Any) -> None:
    times = []
    async with table_at(mover) as keys:
        watch = pb.WatchEventsRequest(table_id=keys.table_id, seat_token=keys.seat_tokens[0])
        stream = watcher.WatchEvents(watch, timeout=60)
        await stream.read()
        for request in itertools.islice(moves_at(keys), NOTICES):
            began, playing = time.perf_counter(), mover.PlayMove(request)
            while (await stream.read()).event.kind != pb.EVENT_KIND_MOVE:
                pass
            times.append(1000 * (time.perf_counter() - began))
            await playing
        stream.cancel()
    report("from sending a move to a watcher on another replica", spread(times))


async def first_call(holder: Any, stranger: Any, target: Target) -> None:
    """A replica replays a table that it does not have in memory."""
    spent = 0.0
    for _ in range(STRANGERS):
        async with table_at(holder) as keys:
            for request in itertools.islice(moves_at(keys), MOVES_REPLAYED):
                await holder.PlayMove(request, timeout=30)
            view = pb.GetViewRequest(table_id=keys.table_id, seat_token=keys.seat_tokens[0])
            before = target.cpu_seconds()
            await stranger.GetView(view, timeout=30)
            spent += target.cpu_seconds() - before
    report(
        f"a replica's first call after {MOVES_REPLAYED} moves", f"{1e3 * spent / STRANGERS:.0f} ms"
    )


async def measure(targets: list[Target], seconds: float) -> None:
    async with AsyncExitStack() as stack:
        channels = [
            await stack.enter_async_context(grpc.aio.insecure_channel(target.address))
            for target in targets
        ]
        alone, one, two = map(TableServiceStub, channels)
        await throughput("SQLite", targets[:1], [[alone]], seconds)
        await throughput("PostgreSQL, one replica", targets[1:2], [[one]], seconds)
        await throughput("two replicas, calls in turn", targets[1:], [[one, two]], seconds)
        await throughput("two replicas, each table at one", targets[1:], [[one], [two]], seconds)
        await notice(one, two)
        await first_call(one, two, targets[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", required=True, metavar="URL")
    parser.add_argument("--seconds", type=float, default=15, help="for each of the four parts")
    arguments = parser.parse_args()
    shared = [f"--database={arguments.database}"]
    with ExitStack() as stack:
        targets = [stack.enter_context(serving(1, 1.0, *flags)) for flags in ([], shared, shared)]
        asyncio.run(measure(targets, arguments.seconds))


if __name__ == "__main__":
    main()
