"""Nobody starves. These count turns and bytes; the seconds are in benchmarks/load.py."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import facedown
from facedown.search.driver import Search
from facedown.server import scheduler
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import BOT_SERVICE, HASP, fetch, is_idle, occupied, untimed, wait_until
from tests.tables.seats import QUICK, over_grpc, sit

MEGABYTE = 2**20


@pytest.fixture
def turns(monkeypatch):
    """The search of every turn, in order."""
    taken, run = [], Search.run
    monkeypatch.setattr(Search, "run", lambda s, **k: taken.append(s) or run(s, **k))
    return taken


@pytest.mark.parametrize(
    ("count", "heavy"),
    [(40, {"iterations": 5_000_000}), (6, {"time_ms": 60_000}), (150, {"time_ms": 60_000})],
)
@pytest.mark.parametrize("light", [{}, {"time_ms": 1100}, {"iterations": 20_000}])
def test_a_light_call_gets_its_turns_beside_heavy_ones(start_server, turns, count, heavy, light):
    server = start_server(cores=1, http_port=None)
    with facedown.Client(server.address) as client, occupied(server, count, **heavy) as others:
        answer = client.best_move(HASP, "ismcts", seed=1, **light)
        assert not any(call.done() for call in others)
    assert answer.stopped_by in (pb.STOPPED_BY_TIME, pb.STOPPED_BY_ITERATIONS)
    own = [index for index, search in enumerate(turns) if search.budget.seed == 1]
    if "iterations" in light:
        assert own[-1] - own[0] < 4 * len(own)


def test_the_clock_of_a_light_call_starts_ahead_of_a_crowd(start_server, turns, monkeypatch):
    server = start_server(cores=1, http_port=None)
    submit, arrivals = server.scheduler._submit, []

    def noted(*arguments):
        job = submit(*arguments)
        arrivals.append(len(turns))
        return job

    monkeypatch.setattr(server.scheduler, "_submit", noted)
    with facedown.Client(server.address) as client, occupied(server, 150, time_ms=20_000):
        client.best_move(HASP, "ismcts", time_ms=300, seed=1)
    assert [search.budget.seed for search in turns].index(1) <= arrivals[-1] + 2


def test_an_answer_waits_for_others_only_while_they_queue_and_it_has_time(
    start_server, turns, monkeypatch
):
    monkeypatch.setattr(scheduler, "_HOLD_SHARE", 1e9)
    monkeypatch.setattr(scheduler, "_LONGEST_HOLD", 1000)
    server = start_server(cores=1, http_port=None)
    with facedown.Client(server.address, timeout=None) as client, ThreadPoolExecutor() as pool:

        def ask(**budget):
            return pool.submit(client.best_move, HASP, "ismcts", iterations=3000, **budget)

        def held_answer(seed):
            call = ask(seed=seed)
            wait_until(lambda: any(s.budget.seed == seed and s.stopped_by for s in turns))
            with pytest.raises(TimeoutError):
                call.result(0.1)
            return call

        assert ask().result(30).iterations == 3000
        with occupied(server, 1):
            assert ask(timeout=2).result(30).iterations == 3000
            held = held_answer(seed=1)
            assert ask(time_ms=5000).result(30).iterations == held.result(30).iterations == 3000
            held = held_answer(seed=2)
        assert held.result(30).iterations == 3000


def test_timed_searches_stop_growing_at_the_limit_and_leave_room(start_server, turns):
    server = start_server(cores=1, search_memory_mb=8, total_memory_mb=16, http_port=None)

    def held():
        return sum(search.memory_bytes for search in set(turns))

    with facedown.Client(server.address) as client, occupied(server, 5):
        wait_until(lambda: held() > 5 * MEGABYTE)
        wait_until(lambda: sum(search.iterations for search in set(turns)) > 700_000, 120)
        assert held() <= 8 * MEGABYTE
        budget = {"iterations": 20_000, "seed": 1}
        answer = client.best_move(HASP, "ismcts", **budget)
    assert untimed(answer) == untimed(facedown.best_move(HASP, "ismcts", **budget))
    wait_until(lambda: is_idle(server))


def test_an_exact_search_waits_for_memory_behind_its_like(start_server):
    server = start_server(cores=1, search_memory_mb=1, total_memory_mb=2, http_port=None)
    with facedown.Client(server.address) as client, ThreadPoolExecutor() as pool:
        calls = [pool.submit(client.best_move, HASP, "ismcts", iterations=50_000) for _ in range(3)]
        assert [call.result().iterations for call in calls] == [50_000] * 3
        with occupied(server, 2, iterations=10**8) as (first, second):
            assert server.scheduler.reserved_bytes == MEGABYTE
            server.scheduler.finish_by(0)
            assert first.result().stopped_by == second.result().stopped_by == pb.STOPPED_BY_DEADLINE
        wait_until(lambda: is_idle(server))


def test_a_call_that_would_wait_behind_far_heavier_ones_is_refused_at_once(start_server):
    server = start_server(cores=1, search_memory_mb=8, total_memory_mb=16)
    with occupied(server, 1, iterations=10**8):
        for bot in ({"iterations": 200_000}, {"iterations": 200_000, "timeMs": 500}):
            request = {"observation": HASP, "bot": {"name": "ismcts"} | bot}
            response = fetch(server.http_url, BOT_SERVICE + "GetMove", request)
            assert (response.status, response.headers["retry-after"]) == (429, "1")


def test_slow_bots_at_many_tables_hold_up_neither_tables_nor_callers(start_server):
    server = start_server(cores=1, max_queue=2, http_port=None)
    call = over_grpc(server.address)
    for _ in range(70):
        sit(call, "hasp", [{"bot": {"name": "ismcts", "timeMs": 60_000}}] * 2)
    wait_until(lambda: server.scheduler.searches == 70)
    quick = sit(call, "oh_hell", [{"bot": QUICK}] * 3, rules={"ohHell": {"tricks": 2}})[0]
    assert list(quick("WatchEvents"))[-1].event.view.over
    with facedown.Client(server.address) as client:
        assert client.best_move(HASP, iterations=100, timeout=20).move
    assert server.scheduler.searches == 70
