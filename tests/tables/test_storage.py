import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

import facedown
from facedown import errors
from facedown.server.databases.choice import choose_store
from facedown.server.databases.sql import SqlStore
from facedown.server.databases.sqlite import FILE_NAME
from facedown.server.runner import Runner
from facedown.server.service import Call
from facedown.server.settings import Settings
from facedown.server.tables import room
from facedown.server.tables.service import TableService
from facedown.server.tables.table import MAX_WAITERS
from facedown.v1 import table_service_pb2 as pb
from tests.server.helpers import wait_until
from tests.tables.seats import GREEDY, PERSON, QUICK, Refused, over_grpc, serve, sit
from tests.tables.storage import Folder, contents, sqlite_only

TWO_PEOPLE = pb.CreateTableRequest(game="basketball", players=[PERSON, PERSON], seed=1)
DAY = 86_400


@asynccontextmanager
async def service_in(storage, **limits):
    settings = Settings(**storage.settings, **limits)
    runner = Runner(settings)
    service = TableService(runner, settings, choose_store(settings))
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


def test_every_acknowledged_move_survives_kill_9(server, storage, tmp_path):
    log = tmp_path / "log"
    table = {"game": "basketball", "players": [PERSON, {"bot": QUICK}], "seed": 4}
    acknowledged, me = [], None

    def play_on():
        while not (view := me.await_turn()).over:
            acknowledged.append(me.play(view))

    for kill_after in (1, 9, None):
        with serve(storage, log) as (process, port), ThreadPoolExecutor(1) as pool:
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

    unbroken = sit(over_grpc(server.address), **table)[0]
    unbroken.play_out()
    assert record == unbroken("GetRecord").record
    written = log.read_bytes() + storage.dump()
    assert b"PlayMove" in written
    assert me.keys.table_id.encode() in written
    assert me.token.encode() not in written
    assert me.keys.owner_token.encode() not in written


def test_bots_carry_on_after_kill_9_without_being_asked(storage, tmp_path):
    def moves():
        return storage.sql("SELECT entry FROM facedown_entries ORDER BY number")

    with serve(storage, tmp_path / "log") as (_, port):
        sit(port, "hasp", [{"bot": {"name": "ismcts", "timeMs": 100}}] * 4, seed=1)
    before = moves()
    with serve(storage, tmp_path / "log"):
        while len(moves()) < len(before) + 2:
            time.sleep(0.02)
    assert moves()[: len(before)] == before


@sqlite_only
def test_a_second_server_is_refused_tables_until_the_first_has_gone(
    start_server, storage, tmp_path
):
    with serve(storage, tmp_path / "log") as (_, first):
        me = sit(first, "basketball", [PERSON, PERSON])[0]
        view = me.view()
        second = start_server()
        me.call = over_grpc(second.address)
        for attempt in (me.view, lambda: sit(me.call, "hasp", [GREEDY] * 2)):
            with pytest.raises(Refused, match="FAILED_PRECONDITION: another server"):
                attempt()
        with facedown.Client(second.address) as client:
            assert client.legal_moves(view.description.observation)
    assert me.view() == view


@sqlite_only
def test_bot_service_needs_no_disk(start_server, tmp_path):
    (tmp_path / "file").touch()
    observation = facedown.new_match("basketball").observation(0)
    for folder in (tmp_path / "unused", tmp_path / "file" / "unwritable"):
        server = start_server(data_dir=folder)
        with facedown.Client(server.address) as client:
            assert client.best_move(observation, "greedy").move.startswith("open:")
    with pytest.raises(Refused, match="UNAVAILABLE: the server cannot use its data folder"):
        sit(over_grpc(server.address), "hasp", [PERSON] * 2)
    assert {path.name for path in tmp_path.rglob("*")} == {"data", "file"}


@pytest.mark.parametrize("newer", [True, False])
@sqlite_only
def test_a_newer_or_damaged_file_is_refused_and_left_alone(start_server, storage, newer):
    file = storage.path / FILE_NAME
    if newer:
        storage.sql("PRAGMA user_version = 3")
    else:
        file.write_text("not a database" * 100)
    before = file.read_bytes()
    with pytest.raises(Refused, match="schema version 3" if newer else "not a database"):
        sit(over_grpc(start_server().address), "hasp", [PERSON] * 2)
    assert file.read_bytes() == before


def test_the_default_folder_is_the_users_and_is_private(monkeypatch, tmp_path):
    async def scenario():
        async with service_in(Folder(None)) as service:
            await create(service)

    for variable in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    asyncio.run(scenario())
    (file,) = tmp_path.rglob(f"facedown/{FILE_NAME}")
    assert file.stat().st_mode & 0o077 == 0


@sqlite_only
def test_a_server_with_nothing_to_resume_leaves_the_folder_free(storage):
    async def scenario():
        async with service_in(storage) as service:
            seat = await create(service)
        async with service_in(storage), service_in(storage) as second:
            assert (await view_of(second, seat)).turn == 1

    asyncio.run(scenario())


def test_idle_tables_expire_and_make_room(storage):
    async def scenario():
        async with service_in(storage, max_tables=2) as service:
            old, recent = await create(service), await create(service)
            with pytest.raises(errors.ResourceExhaustedError, match="limit of 2 tables"):
                await create(service)
        for seat, days in ((old, 31), (recent, 29)):
            sql = "UPDATE facedown_tables SET moved_at = moved_at - ? WHERE id = ?"
            storage.sql(sql, days * DAY, seat["table_id"])
        async with service_in(storage, max_tables=2) as service:
            with pytest.raises(errors.NotFoundError):
                await view_of(service, old)
            await create(service)
            assert (await view_of(service, recent)).turn == 1

    asyncio.run(scenario())


@pytest.mark.parametrize(("given", "later"), [(365 * DAY, None), (None, 365 * DAY), (365 * DAY, 1)])
def test_a_table_keeps_the_lifetime_that_it_was_given(storage, given, later):
    async def scenario():
        async with service_in(storage, table_idle_seconds=given) as service:
            old, recent = await create(service), await create(service)
        async with service_in(storage, table_idle_seconds=later) as service:
            await service.play_move(await first_move(service, recent), Call())
        for seat, margin in ((old, DAY), (recent, -DAY)):
            sql = "UPDATE facedown_tables SET moved_at = moved_at - ? WHERE id = ?"
            storage.sql(sql, (given or 30 * DAY) + margin, seat["table_id"])
        async with service_in(storage, table_idle_seconds=later) as service:
            with pytest.raises(errors.NotFoundError):
                await view_of(service, old)
            await create(service)
            assert (await view_of(service, recent)).sequence == 2
            await asyncio.to_thread(
                wait_until, lambda: old["table_id"] not in str(contents(storage))
            )

    asyncio.run(scenario())


def test_a_move_that_cannot_be_stored_is_not_made(monkeypatch, storage):
    def fail(store, db, *swap):
        swap_stamp(store, db, *swap)
        db.exec_driver_sql("SELECT * FROM missing")

    swap_stamp = SqlStore._swap

    async def scenario():
        async with service_in(storage) as service:
            seat = await create(service)
            before, move = await view_of(service, seat), await first_move(service, seat)
            with monkeypatch.context() as patch:
                patch.setattr(SqlStore, "_swap", fail)
                with pytest.raises(errors.UnavailableError, match="cannot use its data"):
                    await service.play_move(move, Call())
            assert await view_of(service, seat) == before
            assert (await service.play_move(move, Call())).event.sequence == 2

    asyncio.run(scenario())


def test_a_move_shows_only_once_stored_and_outlives_its_caller(monkeypatch, storage):
    async def scenario():
        writing, finish, append = asyncio.Event(), asyncio.Event(), SqlStore.append

        async def slow_append(*change):
            writing.set()
            await finish.wait()
            return await append(*change)

        monkeypatch.setattr(SqlStore, "append", slow_append)
        async with service_in(storage) as service:
            seat = await create(service)
            move = await first_move(service, seat)
            caller = asyncio.create_task(service.play_move(move, Call()))
            await writing.wait()
            assert (await view_of(service, seat)).sequence == 1
            caller.cancel()
            finish.set()
        async with service_in(storage) as service:
            assert (await view_of(service, seat)).sequence == 2

    asyncio.run(scenario())


def test_a_watcher_is_woken_at_a_table_that_left_the_cache(monkeypatch, storage):
    async def scenario():
        async with service_in(storage) as service:
            seat = await create(service)
            poll = pb.PollEventsRequest(**seat, after=1, wait_ms=60_000)
            polls = [
                asyncio.create_task(service.poll_events(poll, Call()))
                for _ in range(MAX_WAITERS + 1)
            ]
            (refused,), polls = await asyncio.wait(polls, return_when=asyncio.FIRST_COMPLETED)
            assert isinstance(refused.exception(), errors.ResourceExhaustedError)
            await create(service)
            await service.play_move(await first_move(service, seat), Call())
            assert {len(answer.events) for answer in await asyncio.gather(*polls)} == {1}

    monkeypatch.setattr(room, "_CACHED_EVENTS", 1)
    asyncio.run(scenario())


def test_bots_wait_out_a_full_queue(monkeypatch, start_server):
    monkeypatch.setattr("facedown.server.tables.bots._RETRY_SECONDS", 0.005)
    monkeypatch.setattr("facedown.server.admission.TABLE_SEARCHES", 0)
    call = over_grpc(start_server(cores=1).address)
    bots = [{"bot": {"name": "ismcts", "timeMs": 10}}] * 3
    watchers = [sit(call, "oh_hell", bots, rules={"ohHell": {"tricks": 2}})[0] for _ in range(3)]
    assert [len(list(watcher("WatchEvents"))) for watcher in watchers] == [10] * 3
