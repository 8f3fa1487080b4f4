"""What `facedown site` publishes, what it leaves alone, and what it refuses."""

import re

import pytest

from facedown.engine.loading import load_file
from facedown.engine.registry import find_game
from facedown.errors import InvalidArgumentError
from facedown.search.weights import read_weights
from facedown.wasm.output import write_folder
from facedown.wasm.own_files import gather
from tests.own.helpers import forget_games  # noqa: F401
from tests.own.training import practised, save
from tests.wasm.helpers import require_toolchain

GAME = """
import json
from pathlib import Path

import facedown
from site_helpers import seats

CARDS = json.loads((Path(__file__).parent / "data/cards.json").read_text())
UNUSED = [".env", "../outside.txt"]


@facedown.game(seats=seats.COUNT)
def pick(table):
    choice = yield table.ask(0, CARDS)
    return [int(choice == "high"), 0]


if __name__ == "__main__":
    print("notes.txt")
"""


@pytest.fixture
def game(tmp_path):
    files = {
        "game/pick.py": GAME,
        "game/site_helpers/__init__.py": "",
        "game/site_helpers/seats.py": "COUNT = 2",
        "game/data/cards.json": '["high", "low"]',
    }
    private = ("game/.env", "game/notes.txt", "game/other.py", "outside.txt")
    write_folder(tmp_path, {n: t.encode() for n, t in (files | dict.fromkeys(private, "")).items()})
    return tmp_path / "game/pick.py"


def test_a_game_takes_its_modules_and_data_and_nothing_else(game):
    own = gather(load_file(game), None)
    modules = ["site_helpers/__init__.py", "site_helpers/seats.py"]
    assert (list(own.files), own.load) == (["data/cards.json", "pick.py", *modules], ["pick.py"])


def test_a_game_takes_the_weights_that_it_carries(game):
    game.write_text(GAME.replace("COUNT)", 'COUNT, weights="brains")'))
    load_file(game)
    save(practised("pick", 50), game.parent / "brains")
    assert "brains/pick/bot.weights" in gather(load_file(game), None).files


def test_weights_are_taken_as_they_are_read_and_replace_those_carried(game, tmp_path):
    game.write_text(GAME.replace("COUNT)", 'COUNT, weights="absent")'))
    games = load_file(game)
    with pytest.raises(InvalidArgumentError, match=r"those of pick cannot be had .*No such file"):
        gather(games, None)
    file = save(practised("pick", 50), folder := tmp_path / "brains")
    for hidden in (folder / "._junk.weights", file.with_name("._bot.weights")):
        hidden.touch()
    assert list(read_weights(folder).files) == ["pick"]
    taken = gather(games, folder).files
    assert [name for name in taken if "weights" in name] == [".weights/pick/bot.weights"]


def test_another_game_in_the_same_file_keeps_its_weights(game):
    other = GAME[GAME.index("@facedown") :].replace("def pick", "def other")
    game.write_text(GAME + other.replace("COUNT)", 'COUNT, weights="brains")'))
    load_file(game)
    save(practised("other", 50), game.parent / "brains")
    assert "brains/other/bot.weights" in gather([find_game("pick")], None).files


def test_a_site_has_only_the_games_that_are_named(run, game, tmp_path):
    require_toolchain()
    done = run("site", "pick", "hasp", "--load", game, "--out", out := tmp_path / "site")
    assert done.code == 0, done.err
    assert f"Including {game}" in done.err
    assert {board.name for board in (out / "games").iterdir()} == {"own", "hasp"}
    packs = {pack.name.partition(".")[0] for pack in out.glob("engine/*.pack")}
    assert packs == {"runtime", "core", "authoring", "hasp", "own"} | {
        f"hasp-{players}" for players in ("two", "three", "four")
    }


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import numpy" + GAME, "pick.py:1: ModuleNotFoundError"),
        (GAME.replace("    return [", "    import sqlite3\n    return ["), "ModuleNotFoundError"),
    ],
    ids=["to load", "to play"],
)
def test_a_game_that_needs_what_a_browser_lacks_is_refused(run, game, tmp_path, code, words):
    require_toolchain()
    game.write_text(code)
    done = run("site", "pick", "--load", game, "--out", tmp_path / "site")
    assert done.code == 2
    assert re.search(f"does not run in a browser: .*{words}", done.err), done.err
    assert not (tmp_path / "site").exists()


def test_a_folder_is_written_again_without_touching_its_owners_files(tmp_path):
    write_folder(tmp_path, {"old/a.pack": b"", "index.html": b"old"})
    (tmp_path / "CNAME").write_text("cards.example.com")
    write_folder(tmp_path, {"index.html": b"new"})
    names = {entry.name for entry in tmp_path.iterdir()}
    assert names == {"CNAME", "index.html", "facedown-files.json"}
    assert (tmp_path / "index.html").read_bytes() == b"new"


def test_what_is_wrong_is_refused_before_anything_is_fetched(run, tmp_path, monkeypatch):
    monkeypatch.setenv("FACEDOWN_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    (tmp_path / "mine.txt").touch()
    out = ("--out", tmp_path / "site")
    for arguments, words in [
        (("--out", tmp_path), "already has mine.txt"),
        (("--out", tmp_path / "mine.txt"), "--out: cannot write"),
        (("chess", *out), "is not a game"),
        (("--weights", tmp_path, *out), "no GAME/NAME.weights is there"),
        (out, "micromamba, mamba or conda must be on PATH"),
    ]:
        done = run("site", *arguments)
        assert (done.code, words in done.err) == (2, True), done.err
    assert [entry.name for entry in tmp_path.iterdir()] == ["mine.txt"]
