"""What the scheduler promises under load. The timings are in benchmarks/load.py."""

import asyncio
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

import facedown
from facedown.search.driver import Search
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import (
    BOT_SERVICE,
    FORCED,
    HASP,
    LONG,
    fetch,
    is_idle,
    occupied,
    untimed,
    wait_until,
)


def test_a_short_call_passes_long_ones_and_its_answer_is_unchanged(start_server):
    server = start_server(cores=1)
    budget = {"iterations": 60_000, "threads": 4, "seed": 3}
    with occupied(server, 12) as long_calls, facedown.Client(server.address) as client:
        answer = client.best_move(HASP, "ismcts", **budget)
        assert not any(call.done() for call in long_calls)
    assert untimed(answer) == untimed(facedown.best_move(HASP, "ismcts", **budget))


@pytest.mark.parametrize("pause_at", [0, math.inf])
def test_a_tiny_search_that_begins_on_the_loop_gives_the_same_answer(client, monkeypatch, pause_at):
    budget = {"iterations": 2000, "seed": 3}
    expected, threads, run = untimed(facedown.best_move(HASP, "ismcts", **budget)), [], Search.run

    def noted(search, **limits):
        threads.append(threading.current_thread().name)
        return run(search, **limits | {"pause_at": pause_at})

    monkeypatch.setattr(Search, "run", noted)
    assert untimed(client.best_move(HASP, "ismcts", **budget)) == expected
    assert threads[0] == "server"
    assert "server" not in threads[1:]


def test_a_long_search_is_not_starved_by_a_stream_of_short_ones(start_server):
    with facedown.Client(start_server(cores=1).address) as client, ThreadPoolExecutor(5) as pool:
        long_call = pool.submit(client.best_move, HASP, "ismcts", iterations=100_000, timeout=60)

        def keep_calling():
            while not long_call.done():
                client.best_move(HASP, "ismcts", iterations=5000)

        for caller in [pool.submit(keep_calling) for _ in range(4)]:
            caller.result()
        assert long_call.result().stopped_by == pb.STOPPED_BY_ITERATIONS


def test_searches_use_the_allowed_cores_and_no_more(start_server, monkeypatch):
    lock, in_use, seen, run = threading.Lock(), [], [], Search.run

    def counted(search, *, cores, **times):
        with lock:
            in_use.append(cores)
            seen.append((cores, sum(in_use)))
        try:
            return run(search, cores=cores, **times)
        finally:
            with lock:
                in_use.remove(cores)

    monkeypatch.setattr(Search, "run", counted)
    with facedown.Client(start_server(cores=3).address) as client, ThreadPoolExecutor(8) as pool:
        client.best_move(HASP, "ismcts", iterations=1000, threads=8)
        assert seen[0] == (3, 3)
        list(
            pool.map(
                lambda n: client.best_move(HASP, "ismcts", iterations=30_000, threads=1 + n % 4),
                range(24),
            )
        )
    assert max(total for _, total in seen) == 3


@pytest.mark.parametrize("seconds", [0.05, 1, 20, 100])
def test_the_margin_covers_a_timeout_that_grpc_has_rounded_up(server, seconds):
    stated = 1.04 * seconds
    assert seconds / 2 < stated - server.scheduler._margin(stated) < seconds - 0.01


def test_the_servers_own_limit_ends_a_search(start_server):
    with facedown.Client(start_server(max_search_ms=30).address, timeout=None) as client:
        assert (
            client.best_move(HASP, "ismcts", iterations=10**8).stopped_by == pb.STOPPED_BY_DEADLINE
        )
        assert client.best_move(HASP, "ismcts", time_ms=30).stopped_by == pb.STOPPED_BY_TIME


def test_a_full_queue_refuses_with_a_hint_and_the_rest_still_answers(start_server):
    server = start_server(cores=1, max_queue=2)
    with occupied(server, 3), facedown.Client(server.address) as client:
        with pytest.raises(facedown.ResourceExhaustedError) as refusal:
            client.best_move(HASP, timeout=1)
        assert 0 < refusal.value.retry_after <= 1
        response = fetch(server.http_url, BOT_SERVICE + "GetMove", {"observation": HASP})
        assert (response.status, response.headers["retry-after"]) == (429, "1")
        assert client.best_move(FORCED).move == "play:B2"
        assert client.legal_moves(HASP) == ["play:B2", "play:B6"]
        with grpc.insecure_channel(server.address) as channel:
            health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health.SERVING


def test_long_searches_cannot_fill_the_queue(start_server):
    server = start_server(cores=1, max_queue=4)
    with occupied(server, 4), facedown.Client(server.address) as client:
        request = {"observation": HASP, "bot": {"name": "ismcts", "timeMs": 60_000}}
        assert fetch(server.http_url, BOT_SERVICE + "GetMove", request).status == 429
        assert client.best_move(HASP, "ismcts", iterations=100, timeout=20).iterations == 100


def test_both_clients_follow_the_hint_until_there_is_room(start_server):
    server = start_server(cores=1, max_queue=0)

    async def ask():
        async with facedown.AsyncClient(server.address) as client:
            return await client.best_move(HASP, "ismcts", iterations=100)

    def refused(method):
        counter = f'code="RESOURCE_EXHAUSTED",method="{method}"'.encode()
        return counter in fetch(server.http_url, "/metrics").body

    with facedown.Client(server.address) as client, ThreadPoolExecutor() as pool:
        with occupied(server, 1):
            move = pool.submit(asyncio.run, ask())
            analysis = pool.submit(list, client.analyze(HASP, "ismcts", iterations=100))
            wait_until(lambda: refused("GetMove") and refused("Analyze"))
        assert move.result().iterations == analysis.result()[-1].iterations == 100


def test_abandoned_calls_leave_nothing_running(start_server, caplog):
    server = start_server(max_queue=600)
    with occupied(server, 400) as calls:
        for call in calls:
            call.cancel()
        wait_until(lambda: is_idle(server))
    assert not [record for record in caplog.records if record.message == "call failed"]


def test_closing_an_analysis_or_cancelling_a_task_stops_the_search(start_server):
    server = start_server()
    with facedown.Client(server.address) as client:
        updates = client.analyze(HASP, **LONG, interval_ms=10)
        next(updates)
        updates.close()
        wait_until(lambda: is_idle(server))

    async def cancel():
        async with facedown.AsyncClient(server.address) as client:
            task = asyncio.create_task(client.best_move(HASP, **LONG))
            await asyncio.to_thread(wait_until, lambda: server.scheduler.searches == 1)
            task.cancel()
            await asyncio.to_thread(wait_until, lambda: is_idle(server))

    asyncio.run(cancel())
