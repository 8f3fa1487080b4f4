import asyncio
import json
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

import facedown
from facedown import errors
from facedown.server.runner import Runner
from facedown.server.service import Call
from facedown.server.settings import Settings
from facedown.server.tables import room, store
from facedown.server.tables.service import TableService
from facedown.server.tables.store import FILE_NAME, Store
from facedown.server.tables.table import MAX_WAITERS
from facedown.v1 import table_service_pb2 as pb
from tests.support import REPOSITORY
from tests.tables.seats import GREEDY, PERSON, QUICK, Refused, over_grpc, serve, sit, stored

TWO_PEOPLE = pb.CreateTableRequest(game="basketball", players=[PERSON, PERSON], seed=1)
DAY = 86_400
VERSION_1 = REPOSITORY / "tests" / "release" / "stored" / "0.1.0" / FILE_NAME


@asynccontextmanager
async def service_in(folder, **limits):
    settings = Settings(data_dir=folder, **limits)
    runner = Runner(settings)
    service = TableService(runner, settings)
    await service.start()
    try:
        yield service
    finally:
        await service.close()
        runner.close()


async def create(service, request=TWO_PEOPLE):
    keys = await service.create_table(request, Call())
    return {"table_id": keys.table_id, "seat_token": keys.seat_tokens[0]}


async def view_of(service, seat):
    return (await service.get_view(pb.GetViewRequest(**seat), Call())).view


async def first_move(service, seat):
    move = (await view_of(service, seat)).description.legal_moves[0]
    return pb.PlayMoveRequest(**seat, turn=1, move=move)


def test_every_acknowledged_move_survives_kill_9(call, tmp_path):
    folder, log = tmp_path / "data", tmp_path / "log"
    table = {"game": "basketball", "players": [PERSON, {"bot": QUICK}], "seed": 4}
    acknowledged, me = [], None

    def play_on():
        while not (view := me.await_turn()).over:
            acknowledged.append(me.play(view))

    for kill_after in (1, 9, None):
        with serve(folder, log) as (process, port), ThreadPoolExecutor(1) as pool:
            me = me or sit(port, **table)[0]
            me.call = port
            events = me.events()
            assert [events[event.sequence - 1] for event in acknowledged] == acknowledged
            playing = pool.submit(play_on)
            if kill_after is None:
                playing.result()
                record = me("GetRecord").record
                continue
            while len(acknowledged) < kill_after and not playing.done():
                time.sleep(0.001)
            process.kill()
            assert playing.exception() is None or "UNAVAILABLE" in str(playing.exception())

    unbroken = sit(call, **table)[0]
    unbroken.play_out()
    assert record == unbroken("GetRecord").record
    written = b"".join(path.read_bytes() for path in [log, *folder.iterdir()])
    assert b"PlayMove" in written
    assert me.keys.table_id.encode() in written
    assert me.token.encode() not in written
    assert me.keys.owner_token.encode() not in written


def test_bots_carry_on_after_kill_9_without_being_asked(tmp_path):
    def moves():
        return json.loads(stored(tmp_path, "SELECT record FROM tables")[0][0])["moves"]

    with serve(tmp_path, tmp_path / "log") as (_, port):
        sit(port, "hasp", [{"bot": {"name": "ismcts", "timeMs": 100}}] * 4, seed=1)
    before = moves()
    with serve(tmp_path, tmp_path / "log"):
        while len(moves()) < len(before) + 2:
            time.sleep(0.02)
    assert moves()[: len(before)] == before


def test_a_second_server_is_refused_tables_until_the_first_has_gone(start_server, tmp_path):
    folder = tmp_path / "data"
    with serve(folder, tmp_path / "log") as (_, first):
        me = sit(first, "basketball", [PERSON, PERSON])[0]
        view = me.view()
        second = start_server(folder)
        me.call = over_grpc(second.address)
        for attempt in (me.view, lambda: sit(me.call, "hasp", [GREEDY] * 2)):
            with pytest.raises(Refused, match="FAILED_PRECONDITION: another server"):
                attempt()
        with facedown.Client(second.address) as client:
            assert client.legal_moves(view.description.observation)
    assert me.view() == view


def test_bot_service_needs_no_disk(start_server, tmp_path):
    (tmp_path / "file").touch()
    observation = facedown.new_match("basketball").observation(0)
    for folder in (tmp_path / "unused", tmp_path / "file" / "unwritable"):
        server = start_server(folder)
        with facedown.Client(server.address) as client:
            assert client.best_move(observation, "greedy").move.startswith("open:")
    with pytest.raises(Refused, match="UNAVAILABLE: the server cannot use its data folder"):
        sit(over_grpc(server.address), "hasp", [PERSON] * 2)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("newer", [True, False])
def test_a_newer_or_damaged_file_is_refused_and_left_alone(start_server, tmp_path, newer):
    if newer:
        stored(tmp_path, "PRAGMA user_version = 3")
    else:
        (tmp_path / FILE_NAME).write_text("not a database" * 100)
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(Refused, match="schema version 3" if newer else "not a database"):
        sit(over_grpc(start_server(tmp_path).address), "hasp", [PERSON] * 2)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_the_default_folder_is_the_users_and_is_private(monkeypatch, tmp_path):
    async def scenario():
        async with service_in(None) as service:
            await create(service)

    for variable in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    asyncio.run(scenario())
    (file,) = tmp_path.rglob(f"facedown/{FILE_NAME}")
    assert file.stat().st_mode & 0o077 == 0


def test_a_server_with_nothing_to_resume_leaves_the_folder_free(tmp_path):
    async def scenario():
        async with service_in(tmp_path) as service:
            seat = await create(service)
        async with service_in(tmp_path), service_in(tmp_path) as second:
            assert (await view_of(second, seat)).turn == 1

    asyncio.run(scenario())


def test_idle_tables_expire_and_make_room(tmp_path):
    async def scenario():
        async with service_in(tmp_path, max_tables=2) as service:
            old, recent = await create(service), await create(service)
            with pytest.raises(errors.ResourceExhaustedError, match="limit of 2 tables"):
                await create(service)
        for seat, days in ((old, 31), (recent, 29)):
            sql = "UPDATE tables SET moved_at = moved_at - ? WHERE id = ?"
            stored(tmp_path, sql, days * DAY, seat["table_id"])
        async with service_in(tmp_path, max_tables=2) as service:
            with pytest.raises(errors.NotFoundError):
                await view_of(service, old)
            await create(service)
            assert (await view_of(service, recent)).turn == 1

    asyncio.run(scenario())


@pytest.mark.parametrize(("given", "later"), [(365 * DAY, None), (None, 365 * DAY), (365 * DAY, 1)])
def test_a_table_keeps_the_lifetime_that_it_was_given(tmp_path, given, later):
    async def scenario():
        async with service_in(tmp_path, table_idle_seconds=given) as service:
            old, recent = await create(service), await create(service)
        async with service_in(tmp_path, table_idle_seconds=later) as service:
            await service.play_move(await first_move(service, recent), Call())
        for seat, margin in ((old, DAY), (recent, -DAY)):
            sql = "UPDATE tables SET moved_at = moved_at - ? WHERE id = ?"
            stored(tmp_path, sql, (given or 30 * DAY) + margin, seat["table_id"])
        async with service_in(tmp_path, table_idle_seconds=later) as service:
            with pytest.raises(errors.NotFoundError):
                await view_of(service, old)
            await create(service)
            assert (await view_of(service, recent)).sequence == 2
        assert stored(tmp_path, "SELECT id FROM tables WHERE id = ?", old["table_id"]) == []

    asyncio.run(scenario())


def test_tables_of_version_1_stay_until_a_server_is_told_their_lifetime(tmp_path):
    async def add_a_table(**limits):
        async with service_in(tmp_path, **limits) as service:
            await create(service)
        return stored(tmp_path, "SELECT * FROM tables WHERE moved_at < ?", time.time() - DAY)

    shutil.copyfile(VERSION_1, tmp_path / FILE_NAME)
    stored(tmp_path, "UPDATE tables SET moved_at = ?", time.time() - 100 * DAY)
    rows = stored(tmp_path, "SELECT * FROM tables")
    assert (stored(tmp_path, "PRAGMA user_version"), len(rows) > 1) == ([(1,)], True)
    assert asyncio.run(add_a_table(max_tables=1)) == [(*row, None) for row in rows]
    assert stored(tmp_path, "PRAGMA user_version") == [(2,)]
    for told in (365 * DAY, DAY):
        kept = asyncio.run(add_a_table(table_idle_seconds=told))
        assert kept == [(*row, 365 * DAY) for row in rows]


def test_a_migration_that_fails_leaves_version_1_whole(monkeypatch, tmp_path):
    async def scenario():
        async with service_in(tmp_path) as service:
            await create(service)

    shutil.copyfile(VERSION_1, tmp_path / FILE_NAME)
    rows = stored(tmp_path, "SELECT * FROM tables")
    first, second = store._MIGRATIONS
    monkeypatch.setattr(store, "_MIGRATIONS", (first, f"{second} SELECT * FROM missing;"))
    with pytest.raises(errors.UnavailableError, match="no such table"):
        asyncio.run(scenario())
    assert stored(tmp_path, "PRAGMA user_version") == [(1,)]
    assert stored(tmp_path, "SELECT * FROM tables") == rows


def test_a_move_that_cannot_be_stored_is_not_made(monkeypatch, tmp_path):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    async def scenario():
        async with service_in(tmp_path) as service:
            seat = await create(service)
            before, move = await view_of(service, seat), await first_move(service, seat)
            with monkeypatch.context() as patch:
                patch.setattr(Store, "_query", full)
                with pytest.raises(errors.UnavailableError, match="disk is full"):
                    await service.play_move(move, Call())
            assert await view_of(service, seat) == before
            assert (await service.play_move(move, Call())).event.sequence == 2

    asyncio.run(scenario())


def test_a_move_shows_only_once_stored_and_outlives_its_caller(monkeypatch, tmp_path):
    async def scenario():
        writing, finish, update = asyncio.Event(), asyncio.Event(), Store.update

        async def slow_update(store, row):
            writing.set()
            await finish.wait()
            await update(store, row)

        monkeypatch.setattr(Store, "update", slow_update)
        async with service_in(tmp_path) as service:
            seat = await create(service)
            move = await first_move(service, seat)
            caller = asyncio.create_task(service.play_move(move, Call()))
            await writing.wait()
            assert (await view_of(service, seat)).sequence == 1
            caller.cancel()
            finish.set()
        async with service_in(tmp_path) as service:
            assert (await view_of(service, seat)).sequence == 2

    asyncio.run(scenario())


def test_a_watcher_is_woken_at_a_table_that_left_the_cache(monkeypatch, tmp_path):
    async def scenario():
        async with service_in(tmp_path) as service:
            seat = await create(service)
            poll = pb.PollEventsRequest(**seat, after=1, wait_ms=60_000)
            polls = [
                asyncio.create_task(service.poll_events(poll, Call()))
                for _ in range(MAX_WAITERS + 1)
            ]
            with pytest.raises(errors.ResourceExhaustedError):
                await polls.pop()
            await create(service)
            await service.play_move(await first_move(service, seat), Call())
            assert {len(answer.events) for answer in await asyncio.gather(*polls)} == {1}

    monkeypatch.setattr(room, "_CACHED_TABLES", 1)
    asyncio.run(scenario())


def test_bots_wait_out_a_full_queue(monkeypatch, start_server):
    monkeypatch.setattr("facedown.server.tables.bots._RETRY_SECONDS", 0.005)
    monkeypatch.setattr("facedown.server.admission.TABLE_SEARCHES", 0)
    call = over_grpc(start_server(cores=1).address)
    bots = [{"bot": {"name": "ismcts", "timeMs": 10}}] * 3
    watchers = [sit(call, "oh_hell", bots, rules={"ohHell": {"tricks": 2}})[0] for _ in range(3)]
    assert [len(list(watcher("WatchEvents"))) for watcher in watchers] == [10] * 3
