"""Data folders of version 1, as releases wrote them: opened, killed halfway, and copied."""

import json
import shutil
import signal
import subprocess
import sys
import time

import pytest

from facedown.server.app import running
from facedown.server.databases import copying
from facedown.server.databases.sqlite import FILE_NAME
from facedown.server.settings import Settings
from facedown.v1.table_service_pb2 import CreateTableResponse
from tests.release.holding import assert_holds, assert_tables_go_on, read_json
from tests.server.helpers import posix_only, wait_until
from tests.support import REPOSITORY
from tests.tables.seats import PERSON, Seat, over_grpc, sit
from tests.tables.storage import Folder, contents, postgres_only, sqlite_only

DAY = 86_400
STORED = REPOSITORY / "tests" / "release" / "stored"
# A finished table, and one whose bot was thinking at a `kill -9`. That one is only in the log.
KILLED = STORED / "e953c75" / "killed"

KILL_AT = """
import os, pathlib, signal, sys
from facedown.server.databases import sqlite

with sqlite.connect(pathlib.Path(sys.argv[1])) as db:
    driver = db.connection.driver_connection
    # So that pages reach the disk before the commit, as they do in a large file.
    driver.execute("PRAGMA cache_size = 1")
    driver.set_trace_callback(
        lambda sql: sql.strip().startswith(sys.argv[2]) and os.kill(os.getpid(), signal.SIGKILL)
    )
    with db.begin():
        sqlite.upgrade(db)
"""


@pytest.fixture
def old(tmp_path):
    return Folder(shutil.copytree(KILLED, tmp_path / "old"))


def state(folder):
    queries = ("PRAGMA user_version", "SELECT * FROM sqlite_master", "SELECT * FROM tables")
    return [folder.sql(query) for query in queries]


def assert_both_go_on(settings, storage):
    seats = read_json(KILLED / "seats.json")
    with running(Settings(port=0, grace_seconds=0, **settings)) as server:
        # Its bots play on before anybody calls.
        count = "SELECT count(*) FROM facedown_entries WHERE table_id = ?"
        wait_until(lambda: storage.sql(count, seats["thinking"]["tableId"])[0][0] > 2)
        for name, seat in seats.items():
            keys = CreateTableResponse(table_id=seat["tableId"], seat_tokens=[seat["seatToken"]])
            me = Seat(call := over_grpc(server.address), keys, 0)
            assert [event.move for event in me.events()][: len(seat["moves"])] == seat["moves"]
            if name == "finished":
                assert_holds(json.loads(me("GetRecord").record), seat["record"])
            call("DeleteTable", tableId=seat["tableId"], ownerToken=seat["ownerToken"])


def test_a_folder_whose_server_was_killed_opens_whole(old):
    assert_both_go_on(old.settings, old)
    assert old.sql("PRAGMA user_version") == [(2,)]


@posix_only
@pytest.mark.parametrize("statement", ["INSERT INTO facedown_entries", "PRAGMA user_version ="])
def test_a_migration_that_is_killed_leaves_version_1_whole(old, statement):
    before = state(old)
    killed = subprocess.run([sys.executable, "-c", KILL_AT, old.path / FILE_NAME, statement])
    assert killed.returncode == -signal.SIGKILL
    assert (old.path / f"{FILE_NAME}-wal").stat().st_size
    assert state(old) == before
    assert_both_go_on(old.settings, old)


@sqlite_only
def test_old_tables_stay_until_a_server_is_told_their_lifetime(storage):
    def add_a_table(**limits):
        with running(Settings(port=0, **storage.settings, **limits)) as server:
            sit(over_grpc(server.address), "hasp", [PERSON] * 2)
        aged = [row for row in contents(storage) if row[3] < time.time() - DAY]
        return [(id, seating, idle, entry) for id, _, seating, _, idle, _, _, entry in aged]

    shutil.copyfile(STORED / "0.1.0" / FILE_NAME, storage.path / FILE_NAME)
    storage.sql("UPDATE tables SET moved_at = ?", time.time() - 100 * DAY)
    rows = storage.sql("SELECT id, seating, record FROM tables ORDER BY id")
    assert len(rows) > 1
    assert add_a_table(max_tables=1) == [(id, seating, None, text) for id, seating, text in rows]
    for told in (365 * DAY, DAY):
        kept = add_a_table(table_idle_seconds=told)
        assert kept == [(id, seating, 365 * DAY, text) for id, seating, text in rows]


@postgres_only
def test_a_copy_leaves_the_folder_as_it_was_and_plays_on(run, old, storage):
    before = state(old)
    copied = run("copy-tables", *old.flags, *storage.flags)
    assert (copied.code, copied.out) == (0, "Tables copied: 2. Already in the database: 0.\n")
    assert state(old) == before
    assert_both_go_on(storage.settings, storage)


@postgres_only
def test_a_copy_that_is_cut_short_goes_on_and_undoes_no_later_move(
    run, start_server, storage, tmp_path, monkeypatch
):
    def copy_one(*batch):
        if contents(storage):
            raise KeyboardInterrupt
        return copy(*batch)

    folder, copy = Folder(tmp_path), copying._copy
    shutil.copyfile(STORED / "0.1.0" / FILE_NAME, tmp_path / FILE_NAME)
    with running(Settings(port=0, **folder.settings)) as server:
        me, _ = sit(over_grpc(server.address), "basketball", [PERSON] * 2)
        made = me.play(me.view())
        refused = run("copy-tables", *folder.flags, *storage.flags)
        assert (refused.code, "another server" in refused.err) == (2, True)
    with monkeypatch.context() as patch:
        patch.setattr(copying, "_TABLES_AT_A_TIME", 1)
        patch.setattr(copying, "_copy", copy_one)
        assert run("copy-tables", *folder.flags, *storage.flags).code
    assert (
        ": 3. Already in the database: 1." in run("copy-tables", *folder.flags, *storage.flags).out
    )
    assert contents(storage) == contents(folder)

    server = start_server(http_port=None)
    me.call = over_grpc(server.address)
    assert me.events(after=1) == [made]
    assert_tables_go_on(server, STORED / "0.1.0" / "seats.json")
    played = contents(storage)
    assert (
        ": 0. Already in the database: 4." in run("copy-tables", *folder.flags, *storage.flags).out
    )
    assert contents(storage) == played


@postgres_only
def test_a_damaged_table_is_copied_with_the_rest(run, old, storage):
    old.sql("UPDATE tables SET record = CAST(x'ff0041' AS TEXT) WHERE bot_to_move")
    assert run("copy-tables", *old.flags, *storage.flags).out.startswith("Tables copied: 2.")


@postgres_only
def test_a_copy_from_a_folder_without_tables_is_refused(run, storage, tmp_path):
    refused = run("copy-tables", "--data-dir", tmp_path, *storage.flags)
    assert (refused.code, "--data-dir: " in refused.err, list(tmp_path.iterdir())) == (2, True, [])
