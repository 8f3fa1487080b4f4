"""Tables whose storage has come to harm."""

import shutil

import pytest

from facedown.server.app import running
from facedown.server.databases import sqlite
from facedown.server.settings import Settings
from tests.tables.seats import PERSON, Refused, over_grpc, sit
from tests.tables.storage import sqlite_only

EDIT = "UPDATE facedown_entries SET entry ="


@pytest.mark.parametrize(
    ("storage", "damage"),
    [
        *(
            (store, damage)
            for store in ("sqlite", "postgres")
            for damage in (
                f"{EDIT} 'not JSON' WHERE number = 0",
                f"{EDIT} 'not JSON' WHERE number = 2",
                f"""{EDIT} replace(entry, '"moves":[]', '"moves":[[0,"attack:99"]]')""",
                f"""{EDIT} replace(entry, '"scores":', '"winners":[0],"scores":')""",
                f"""{EDIT} replace(entry, '"version":1', '"version":2')""",
                f"""{EDIT} replace(entry, '"deal":', '"toss":')""",
                "DELETE FROM facedown_entries WHERE number = 0",
                "UPDATE facedown_tables SET seating = substr(seating, 9)",
            )
        ),
        ("sqlite", f"{EDIT} CAST(x'ff' AS TEXT)"),
    ],
    indirect=["storage"],
)
def test_a_damaged_table_says_so_and_can_be_deleted(start_server, storage, damage):
    with running(Settings(port=0, **storage.settings)) as first:
        me, _ = seats = sit(over_grpc(first.address), "basketball", [PERSON, PERSON], seed=1)
        for seat in seats:
            seat.play(seat.view())
    storage.sql(damage)
    me.call = call = over_grpc(start_server(http_port=None).address)
    table = {"tableId": me.keys.table_id}
    with pytest.raises(Refused, match=r"INTERNAL: .* damaged"):
        me.view()
    with pytest.raises(Refused, match="NOT_FOUND"):
        call("GetView", **table, seatToken=me.keys.owner_token)
    with pytest.raises(Refused, match="NOT_FOUND"):
        call("DeleteTable", **table, ownerToken=me.token)
    call("DeleteTable", **table, ownerToken=me.keys.owner_token)
    for kind in ("tables", "entries"):
        assert storage.sql(f"SELECT * FROM facedown_{kind}") == []


@sqlite_only
@pytest.mark.parametrize("harm", ["folder", "log", "replaced"])
def test_no_move_is_confirmed_once_the_files_are_gone(start_server, tmp_path, harm):
    folder = tmp_path / "data"
    call = over_grpc(start_server(http_port=None).address)
    me = sit(call, "basketball", [PERSON, PERSON])[0]
    view = me.view()
    if harm == "log":
        (folder / f"{sqlite.FILE_NAME}-wal").unlink()
    else:
        shutil.copytree(folder, tmp_path / "copy")
        shutil.rmtree(folder)
    if harm == "replaced":
        (tmp_path / "copy").rename(folder)
    for change in (lambda: me.play(view), lambda: sit(call, "hasp", [PERSON] * 2)):
        with pytest.raises(Refused, match=r"UNAVAILABLE: .*removed or replaced"):
            change()
    assert me.view() == view


def test_a_sync_reaches_the_disk_on_macos_too(tmp_path):
    with sqlite.connect(tmp_path / sqlite.FILE_NAME) as db:
        pragmas = [db.exec_driver_sql(f"PRAGMA {name}") for name in ("synchronous", "fullfsync")]
        assert [pragma.scalar() for pragma in pragmas] == [2, 1]
