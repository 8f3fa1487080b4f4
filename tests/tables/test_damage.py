"""Tables whose storage has come to harm."""

import shutil
import sqlite3

import pytest

from facedown.server.app import running
from facedown.server.settings import Settings
from facedown.server.tables import store
from tests.tables.seats import PERSON, Refused, over_grpc, sit, stored


@pytest.mark.parametrize(
    "damage",
    [
        "record = 'not JSON'",
        """record = replace(record, '"moves":[]', '"moves":[[0,"attack:99"]]')""",
        """record = replace(record, '"winners":[]', '"winners":[0]')""",
        "record = CAST(x'ff' AS TEXT)",
        "seating = substr(seating, 9)",
    ],
)
def test_a_damaged_table_says_so_and_can_be_deleted(start_server, tmp_path, damage):
    with running(Settings(port=0, data_dir=tmp_path)) as first:
        me = sit(over_grpc(first.address), "basketball", [PERSON, PERSON])[0]
    stored(tmp_path, f"UPDATE tables SET {damage}")
    me.call = call = over_grpc(start_server(tmp_path, http_port=None).address)
    table = {"tableId": me.keys.table_id}
    with pytest.raises(Refused, match=r"INTERNAL: .* damaged"):
        me.view()
    with pytest.raises(Refused, match="NOT_FOUND"):
        call("GetView", **table, seatToken=me.keys.owner_token)
    with pytest.raises(Refused, match="NOT_FOUND"):
        call("DeleteTable", **table, ownerToken=me.token)
    call("DeleteTable", **table, ownerToken=me.keys.owner_token)
    assert stored(tmp_path, "SELECT id FROM tables") == []


@pytest.mark.parametrize("harm", ["folder", "log", "replaced"])
def test_no_move_is_confirmed_once_the_files_are_gone(start_server, tmp_path, harm):
    folder = tmp_path / "data"
    call = over_grpc(start_server(folder, http_port=None).address)
    me = sit(call, "basketball", [PERSON, PERSON])[0]
    view = me.view()
    if harm == "log":
        (folder / f"{store.FILE_NAME}-wal").unlink()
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
    db = sqlite3.connect(tmp_path / store.FILE_NAME, isolation_level=None)
    store._prepare(db)
    settings = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")]
    db.close()
    assert settings == [2, 1]
