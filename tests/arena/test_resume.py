import json
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import facedown
from facedown.arena import run_tournament
from facedown.arena.runner import run
from facedown.arena.settings import read_settings
from tests.arena import bots
from tests.arena.helpers import COMMAND, SHORT, is_gone, recorded, wait_until, without_timings

ENTRANTS = ["ismcts:iterations=50", "random"]


def play(out, entrants=ENTRANTS, **changes):
    options = {"deals": 8, "seed": 3, "rules": SHORT, "jobs": 1} | changes
    return run_tournament("oh_hell", entrants, out=out, **options)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != ".lock"}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return folder, play(folder)


@pytest.fixture
def copy(whole, tmp_path):
    for name, data in contents(whole[0]).items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_a_killed_run_resumes_to_the_result_of_an_unbroken_one(tmp_path):
    broken, unbroken, deals = tmp_path / "broken", tmp_path / "unbroken", 200
    arguments = ["tournament", "oh_hell", *ENTRANTS, "--rule=tricks=3", "--seed=3", "--jobs=2"]
    with psutil.Popen([*COMMAND, *arguments, f"--deals={deals}", f"--out={broken}"]) as run:
        try:
            wait_until(lambda: recorded(broken) > 10)
            run.suspend()
            workers, before = run.children(), contents(broken)
            with pytest.raises(facedown.FailedPreconditionError, match="another tournament is run"):
                play(broken, deals=deals)
            assert contents(broken) == before
        finally:
            run.kill()
    assert len(workers) == 2
    wait_until(lambda: all(map(is_gone, workers)))
    assert recorded(broken) < 2 * deals
    assert (
        play(broken, deals=deals, jobs=3)["standings"] == play(unbroken, deals=deals)["standings"]
    )
    assert without_timings(broken) == without_timings(unbroken)


@pytest.mark.parametrize("tail", [b"", b'{"version":1,"ga', b"\0\0\0\n"])
def test_a_torn_last_line_is_played_again(whole, copy, tail):
    file = copy / "matches.jsonl"
    kept = b"".join(file.read_bytes().splitlines(keepends=True)[:5])
    file.write_bytes(kept + tail)
    assert play(copy)["standings"] == whole[1]["standings"]
    assert file.read_bytes().startswith(kept)
    assert without_timings(copy) == without_timings(whole[0])


def test_results_come_from_the_records_alone(whole, copy):
    for name in contents(copy).keys() - {"matches.jsonl"}:
        (copy / name).unlink()
    assert play(copy) == whole[1]
    assert contents(copy)["report.html"] == contents(whole[0])["report.html"]
    with pytest.raises(facedown.FailedPreconditionError):
        play(copy, seed=4)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seed": 4}, "seed was 3 and is now 4"),
        ({"deals": 7}, "deals was 8"),
        ({"rules": {"tricks": 4}}, "rules.tricks was 3"),
        ({"entrants": ["ismcts:iterations=51", "random"]}, r"bots\[0\].bot was"),
        ({"entrants": ["greedy", *ENTRANTS]}, "new ones come after them"),
        ({"entrants": [*ENTRANTS, "greedy"], "deals": 7}, "deals was 8 and is now 7"),
        ({"sprt": True}, "sprt was null"),
    ],
)
def test_other_settings_are_refused_and_change_nothing(copy, changes, reason):
    before = contents(copy)
    with pytest.raises(facedown.FailedPreconditionError, match=reason):
        play(copy, **changes)
    assert contents(copy) == before


@pytest.mark.parametrize("damage", ["garble", "repeat", "drop", "empty"])
def test_damage_before_the_last_line_is_refused_and_left_alone(copy, damage):
    lines = (copy / "matches.jsonl").read_bytes().splitlines(keepends=True)
    emptied = json.dumps(json.loads(lines[2]) | {"scores": []}).encode() + b"\n"
    lines[2] = {"garble": b"{\n", "repeat": lines[1], "drop": b"", "empty": emptied}[damage]
    (copy / "matches.jsonl").write_bytes(b"".join(lines))
    before = contents(copy)
    with pytest.raises(facedown.FailedPreconditionError, match="line 3 of"):
        play(copy)
    assert contents(copy) == before


@pytest.mark.parametrize("name", ["report.html", "matches.jsonl", "tournament.json"])
def test_somebody_else_s_file_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(facedown.FailedPreconditionError, match=name):
        play(tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_an_edited_bot_does_not_resume(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("from tests.arena.bots import first\n")
    play(tmp_path, [f"{file}:first", "random"], deals=1)
    file.write_text("from tests.arena.bots import any_move as first\n")
    with pytest.raises(facedown.FailedPreconditionError, match=r"file of bots\[0\] has changed"):
        play(tmp_path, [f"{file}:first", "random"], deals=1)


def test_the_sprt_stops_at_the_same_deal_for_any_jobs(tmp_path):
    entrants, options = ["greedy", bots.any_move], {"deals": 5000, "sprt": {"elo1": 60}}
    one = play(tmp_path / "one", entrants, **options)
    two = play(tmp_path / "two", entrants, jobs=2, **options)
    assert one["sprt"]["accepted"] == "H1"
    assert (one["sprt"], one["standings"]) == (two["sprt"], two["standings"])
    assert recorded(tmp_path / "two") == one["matches"] < 1000
    assert play(tmp_path / "one", entrants, **options) == one
    page = (tmp_path / "one/report.html").read_text()
    heights = [float(y) for y in re.findall(r",([\d.]+)", re.search('points="(.*?)"', page)[1])]
    upper, lower = (float(re.search(f'"{k}".*?y1="(.*?)%', page)[1]) for k in ("upper", "lower"))
    assert len(heights) == one["deals"] + 1
    assert heights[-1] <= upper < min(heights[:-1]) <= max(heights) < lower


def test_a_script_can_enter_its_own_function(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import facedown\nfrom facedown.arena import run_tournament\n"
        "def mine(observation):\n    return facedown.legal_moves(observation)[0]\n"
        "if __name__ == '__main__':\n"
        "    print(run_tournament('oh_hell', [mine, 'greedy'], deals=1, jobs=1)['faults'])\n"
    )
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path).strip() == b"[]"


@pytest.fixture
def helper(tmp_path):
    """The module that `mine.py` leaves its choice to, by way of another."""
    (tmp_path / "mine.py").write_text(
        "def play(seen):\n    import aide\n    return aide.play(seen)\n"
    )
    (tmp_path / "aide.py").write_text("from parts.choice import play\n")
    (tmp_path / "parts").mkdir()
    (file := tmp_path / "parts/choice.py").write_text(
        "import facedown\ndef play(seen):\n    return facedown.legal_moves(seen)[0]\n"
    )
    return file


@pytest.mark.parametrize("bot", ["mine.py:play", "mine:play"])
def test_a_bot_whose_import_is_edited_does_not_resume(helper, cli, bot):
    command = ["tournament", "oh_hell", bot, "random", "--jobs=1", "--deals=1"]
    assert cli(*command)[0] == cli(*command, "--out=out")[0] == 0
    helper.write_text(helper.read_text() + "# A comment changes nothing.\n")
    assert "already recorded" in cli(*command)[2]
    helper.write_text(helper.read_text().replace("[0]", "[-1]"))
    code, _, err = cli(*command)
    assert (code, "already recorded" in err) == (0, False)
    code, _, err = cli(*command, "--out=out")
    assert (code, "module that bots[0] imports has changed" in " ".join(err.split())) == (2, True)


@pytest.mark.parametrize("kept", [1, 2])
def test_a_folder_without_a_digest_of_imports_resumes_and_then_has_one(helper, cli, kept):
    bots = ["mine.py:play", "random"]
    stored = read_settings(game="oh_hell", bots=bots, deals=1, seed=0).without_imports()
    folder = Path("tournaments", f"oh_hell-{stored.digest}")
    run(stored, out=folder, jobs=1)
    saved = json.loads((folder / "tournament.json").read_text())
    del saved["seedGiven"]
    (folder / "tournament.json").write_text(json.dumps(saved))
    lines = (folder / "matches.jsonl").read_text().splitlines(keepends=True)
    (folder / "matches.jsonl").write_text("".join(lines[:kept]))
    command = ["tournament", "oh_hell", *bots, "--jobs=1", "--deals=1"]
    assert f"{kept} matches are already recorded" in cli(*command)[2]
    assert "2 matches are already recorded" in cli(*command)[2]
    helper.write_text(helper.read_text().replace("[0]", "[-1]"))
    code, _, err = cli(*command)
    assert (code, "already recorded" in err) == (0, False)
