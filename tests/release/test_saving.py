"""Commands that cannot write what they should. A limit on a file's size stands for a full disk."""

import json
import os
import subprocess
import sys

import pytest

from facedown._cli.saving import SaveFile
from facedown.base.files import write_atomically
from facedown.engine.match import restore
from facedown.errors import FailedPreconditionError
from tests.support import REPOSITORY

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits, links and pipes")

RECORD = REPOSITORY / "tests" / "engine" / "records" / "hasp.v1.json"


@pytest.fixture
def cramped(tmp_path):
    """Runs a command whose files cannot grow past `room` bytes."""

    def run(room, *arguments, typed="", stdout=subprocess.PIPE):
        limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
        program = f"{limit}; from facedown._cli import main; main()"
        done = subprocess.run(
            [sys.executable, "-c", program, *map(str, arguments)],
            # Python would leave cut-off bytecode behind.
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
            cwd=tmp_path,
            input=typed,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
        assert done.stderr.endswith(": File too large\n")
        assert not list(tmp_path.rglob("*.part"))
        return done

    return run


def test_advise_does_not_claim_to_have_saved(run, cramped, tmp_path):
    file = tmp_path / "notes.json"
    assert "Saved in" in run("advise", "hasp", "--save", file, stdin=b"1\n").out
    before = file.read_bytes()
    done = cramped(len(before), "advise", "hasp", "--save", file, typed="3\nb2 b6 g1\n")
    assert ("Saved in" in done.stdout, file.read_bytes()) == (False, before)


def test_play_goes_on_and_keeps_the_last_match_that_fitted(run, cramped, tmp_path):
    command = ["play", "hasp", "--seed=1", "--level=greedy", "--save", file := tmp_path / "m.json"]
    assert cramped(0, *command).stdout == ""
    run(*command)
    done = cramped(file.stat().st_size + 50, *command, typed="1\n" * 8)
    assert (done.stderr.count("Not saved"), "goes on" in done.stdout) == (1, False)
    assert 0 < len(restore(json.loads(file.read_text())).moves) < done.stdout.count("\n> ")


def test_train_names_the_file(cramped):
    done = cramped(1000, "train", "hasp", "--network=two", "--effort=0.0001")
    assert "--out: weights/hasp/two.checkpoint: File too large" in done.stderr


@pytest.mark.parametrize("room", [100, 2000, 6000], ids=["settings", "records", "report"])
def test_a_tournament_says_so_and_resumes(run, cramped, tmp_path, room):
    command = ["tournament", "oh_hell", "greedy", "random", "--deals=1", "--jobs=1", "--seed=1"]
    command += ["--rule=players=3", "--rule=tricks=1", "--out", tmp_path / "out"]
    assert "report.html are in" not in cramped(room, *command).stderr
    assert run(*command).code == 0


@pytest.mark.parametrize(
    "command", [["review", "--iterations=1"], ["review", "--iterations=1", "--json"], ["replay"]]
)
def test_output_that_does_not_fit_is_an_error(cramped, tmp_path, command):
    with (tmp_path / "output").open("w") as output:
        assert "cannot write the output" in cramped(10, *command, RECORD, stdout=output).stderr


def test_a_failed_save_is_made_up_for_at_the_end(tmp_path):
    (tmp_path / "folder").touch()
    file = SaveFile(tmp_path / "folder" / "match.json")
    file.save("match")
    (tmp_path / "folder").unlink()
    file.flush()
    assert file.path.read_text() == "match\n"


def test_one_match_does_not_overwrite_another(tmp_path):
    first, second = SaveFile(tmp_path / "match.json"), SaveFile(tmp_path / "match.json")
    first.save("first")
    second.save("second")
    with pytest.raises(FailedPreconditionError, match="Another program"):
        second.flush()
    assert first.path.read_text() == "first\n"


def test_a_link_and_permissions_are_kept_and_a_pipe_is_not_replaced(tmp_path):
    file, link, pipe = (tmp_path / name for name in ("file", "link", "pipe"))
    file.touch(mode=0o600)
    link.symlink_to(file)
    write_atomically(link, b"data")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (
        1,
        b"data",
        0o600,
    )
    os.mkfifo(pipe)
    with pytest.raises(OSError, match="Not a regular file"):
        write_atomically(pipe, b"data")
    assert pipe.is_fifo()
