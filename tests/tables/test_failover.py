"""Replicas that are killed or frozen, and a database that restarts or cannot be reached."""

import json
import random
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPException
from types import SimpleNamespace

import pytest

import facedown
from facedown.engine.match import restore
from facedown.server.app import running
from facedown.server.settings import Settings
from facedown.v1 import table_service_pb2 as pb
from tests.server.helpers import COMMAND, posix_only, serving, wait_until
from tests.server.test_deployment import GUIDE, linux_only, nginx
from tests.tables.seats import GREEDY, PERSON, Refused, over_grpc, over_json, sit
from tests.tables.storage import contents, free_port, postgres_only, running_postgres

THINKER = {"bot": {"name": "ismcts", "timeMs": 100}}
KILLS, MOVES_A_KILL = 6, 9
SHORT_LEASE = (
    "from facedown.server.databases import postgres; "
    "postgres._LEASE_SECONDS, postgres._RENEW_SECONDS = 1, 0.2; "
)


def moves_at(storage, seat):
    count = "SELECT count(*) FROM facedown_entries WHERE table_id = ?"
    return storage.sql(count, seat.keys.table_id)[0][0] - 1


@posix_only
@postgres_only
def test_the_bots_of_a_killed_and_a_frozen_replica_are_taken_up(start_server, storage, tmp_path):
    heir = over_grpc(start_server(http_port=None).address)
    with serving(tmp_path, *storage.flags) as killed, serving(tmp_path, *storage.flags) as frozen:
        seats = [sit(over_grpc(s.address), "hearts", [THINKER] * 4)[0] for s in (killed, frozen)]
        wait_until(lambda: all(moves_at(storage, seat) for seat in seats))
        killed.kill()
        frozen.send_signal(signal.SIGSTOP)
        # One more move may be on its way to the database.
        before = [moves_at(storage, seat) + 1 for seat in seats]
        wait_until(
            lambda: all(moves_at(storage, s) > n for s, n in zip(seats, before, strict=True)),
            seconds=10,
        )
        frozen.send_signal(signal.SIGCONT)
        thawed = seats[1].events()
        seats[1].call = heir
        assert seats[1].events()[: len(thawed)] == thawed
        assert len(thawed) > before[1]


@postgres_only
def test_a_replica_that_freezes_within_a_move_holds_up_nobody_for_long(start_server, storage):
    from facedown.server.databases.postgres import _connect, read_url

    me = sit(over_grpc(start_server(http_port=None).address), "basketball", [PERSON, PERSON])[0]
    with closing(_connect(read_url(storage.url))) as frozen:
        frozen.execute("UPDATE facedown_tables SET stamp = 'never committed'")
        assert me.play(me.view()).sequence == 2


def test_a_restart_of_the_database_is_unavailable_and_loses_nothing(tmp_path):
    def works(attempt):
        try:
            return attempt()
        except Refused as refusal:
            assert str(refusal).startswith("UNAVAILABLE")  # noqa: PT017

    with running_postgres() as postgres, ExitStack() as stack:
        database = stack.enter_context(closing(postgres.new_database()))
        settings = Settings(port=0, grace_seconds=0, **database.settings)
        early = over_grpc(stack.enter_context(running(settings)).address)
        me, you = sit(early, "basketball", [PERSON, PERSON], seed=1)
        bots = sit(early, "hearts", [THINKER] * 4)[0]
        made, view = me.play(me.view()), you.view()
        watching = me("WatchEvents", after=1)
        next(watching)
        wait_until(lambda: moves_at(database, bots))
        before = contents(database)

        database.close()
        postgres.stop()
        late = stack.enter_context(running(settings))
        you.call = over_grpc(late.address)
        for attempt in (me.view, lambda: you.play(view), lambda: sit(early, "hasp", [PERSON] * 2)):
            with pytest.raises(Refused, match="UNAVAILABLE: the server cannot use its database"):
                attempt()
        with facedown.Client(late.address) as client:
            assert client.legal_moves(view.description.observation)

        postgres.start()
        assert {row[-1] for row in before} <= {row[-1] for row in contents(database)}
        stalled = moves_at(database, bots)
        wait_until(lambda: works(lambda: you.play(view)) and works(me.view))
        assert me.events(after=1)[0] == made
        assert next(m.event for m in watching if m.HasField("event")).sequence == 3
        wait_until(lambda: moves_at(database, bots) > stalled + 1)


@postgres_only
@pytest.mark.parametrize(
    "form",
    [
        "postgresql://facedown:hunter2secret@{place}",
        "postgresql://facedown@{place}?password=hunter2secret",
        "postgresql://facedown:hunter2@secret@{place}",
        "postgresql://facedown:hunter2/secret@{place}",
        "postgresql://facedown:hunter2?secret@{place}",
        "postgresql://facedown:hunter2%secret@{place}",
        "postgresql://facedown:hunter2secret@{place}?colour=red",
        "postgresql://facedown:hunter2secret",
        "facedown:hunter2secret@{place}",
    ],
)
def test_a_wrong_or_misspelt_password_is_never_shown(run, storage, tmp_path, caplog, form):
    url = form.format(place=storage.url.partition("@")[2])
    (tmp_path / "tables.sqlite3").touch()
    told = run("copy-tables", "--data-dir", tmp_path, "--database", url).err
    assert re.search("password authentication failed|--database: must be a URL", told)
    settings = Settings(port=0, database=url)
    refusals = (Refused, facedown.InvalidArgumentError)
    with pytest.raises(refusals) as refusal, running(settings) as server:
        sit(over_grpc(server.address), "hasp", [PERSON] * 2)
    logged = [vars(record) for record in caplog.records]
    assert not re.search("hunter2|secret", f"{told} {refusal.value} {settings} {logged}")


class Cluster:
    """Three replicas, each of which comes back on its own port."""

    def __init__(self, stack, storage, folder):
        self._stack, self._storage, self._folder = stack, storage, folder
        self.ports = [free_port() for _ in range(3)]
        self._replicas = [self._start(port) for port in self.ports]

    def kill_and_replace(self, index):
        (replica := self._replicas[index]).kill()
        assert self._storage.postgres.password not in replica.communicate()[1]
        self._replicas[index] = self._start(self.ports[index])

    def _start(self, port):
        command = [*COMMAND[:-1], SHORT_LEASE + COMMAND[-1]]
        flags = ["--http-port", str(port), "--cores", "1"]
        return self._stack.enter_context(
            serving(self._folder, *flags, command=command, FACEDOWN_DATABASE=self._storage.url)
        )


def retrying(call):
    def patient(method, **fields):
        for _ in range(200):
            try:
                return call(method, **fields)
            except Refused as refusal:
                if not str(refusal).startswith("UNAVAILABLE"):
                    raise
            except (OSError, HTTPException, json.JSONDecodeError):
                pass  # nginx's own 502, or an answer that broke off.
            time.sleep(0.05)
        raise AssertionError(f"{method} never got through")

    return patient


def play(seat, permits):
    """Some moves are sent twice, as if the first answer had been lost."""
    acknowledged = []
    while not (view := seat.await_turn()).over:
        permits.acquire()
        acknowledged.append(seat.play(view))
        if view.turn % 3 == 0:
            assert seat.play(view) == acknowledged[-1]
    return acknowledged


def watch(seat):
    events, over = [], False
    while not over:
        answer = seat("PollEvents", after=len(events), waitMs=30_000)
        events, over = [*events, *answer.events], answer.over
    return events


@linux_only
@postgres_only
def test_no_move_is_lost_or_doubled_while_replicas_die_behind_nginx(storage, tmp_path):
    # People move only with a permit, so that the matches outlast the kills on any machine.
    permits, luck = threading.Semaphore(0), random.Random(1)
    bot = {"bot": {"name": "ismcts", "iterations": 50}}
    tables = [
        ("hearts", [PERSON, bot, PERSON, GREEDY], {"hearts": {"rounds": 1}}),
        ("oh_hell", [PERSON, PERSON, bot], {"ohHell": {"tricks": 10}}),
        ("basketball", [PERSON, GREEDY], {}),
    ]

    def await_moves(more):
        goal = storage.sql(count := "SELECT count(*) FROM facedown_entries")[0][0] + more
        permits.release(MOVES_A_KILL)
        wait_until(lambda: storage.sql(count)[0][0] >= goal, seconds=60)

    with ThreadPoolExecutor(10) as pool, ExitStack() as stack:
        stack.callback(permits.release, 1000)
        cluster = Cluster(stack, storage, tmp_path)
        site = re.search("```nginx\n(upstream.*?)```", GUIDE, re.DOTALL)[1]
        for number, port in enumerate(cluster.ports, 1):
            site = site.replace(f"10.0.0.{number}:8080", f"127.0.0.1:{port}")
        http, _ = stack.enter_context(
            nginx(tmp_path, SimpleNamespace(http_url="", address=""), site)
        )
        call = retrying(over_json(f"http://{http}"))
        seats = [sit(call, game, players, rules=rules, seed=1) for game, players, rules in tables]
        people = [seat for table in seats for seat in table if seat.token]
        clients = [(s, pool.submit(play, s, permits), pool.submit(watch, s)) for s in people]
        for _ in range(KILLS):
            await_moves(luck.randrange(1, MOVES_A_KILL))
            cluster.kill_and_replace(luck.randrange(3))
        assert not all(playing.done() for _, playing, _ in clients)
        permits.release(1000)

        for seat, playing, watching in clients:
            acknowledged, told = playing.result(), watching.result()
            record, number = json.loads(seat("GetRecord").record), acknowledged[0].seat
            assert restore(record).over
            assert [event.sequence for event in told] == [*range(1, len(told) + 1)]
            moves = [event for event in told if event.kind == pb.EVENT_KIND_MOVE]
            assert [event for event in moves if event.seat == number] == acknowledged
            assert len(moves) == len(record["moves"]) == moves_at(storage, seat)
            for event, (mover, move) in zip(moves, record["moves"], strict=True):
                assert (event.seat, event.move or move) == (mover, move)
