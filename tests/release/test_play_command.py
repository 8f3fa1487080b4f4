"""`facedown play`, as a process."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import urlopen

import psutil
import pytest

from facedown._cli.commands import play as command
from facedown.engine.match import restore
from tests.server.helpers import wait_until

# A shell's background job ignores SIGINT, and its children inherit that. The child undoes it
# itself: preexec_fn would fork, and gRPC's threads would then write to the child's stderr.
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
PLAY = [sys.executable, "-c", f"{HEED_CTRL_C}; from facedown._cli import main; main()", "play"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
posix_only = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")


@pytest.fixture
def play(run):
    """Types `keys`, and then the end of input."""

    def play(*arguments, keys=()):
        result = run("play", *arguments, stdin="".join(f"{key}\n" for key in keys).encode())
        return result.code, result.out, result.err

    return play


def test_a_seed_and_a_budget_repeat_a_match(play, tmp_path):
    arguments = ["Oh-Hell", "--seed", 5, "--seat", 2, "--rule", "players=3", "--iterations", 200]
    code, out, err = play(*arguments, "--save", tmp_path / "match.json", keys="01" * 8)
    assert (code, err) == (0, "")
    assert "Final score" in out
    assert "Review: " in out
    assert play(*arguments, keys="01" * 8)[1] == out
    match = restore(json.loads((tmp_path / "match.json").read_text()))
    assert (match.over, match.seats) == (True, 3)


@pytest.mark.parametrize(
    ("game", "rule", "expected"),
    [
        ("hasp", "target_score＝５", {"targetScore": 5}),
        ("hasp", "cardValues.b5=9", {"cardValues": {"B5": 9}}),
        ("basketball", "freeThrow=0.5,0.7", {"freeThrow": [0.5, 0.7]}),
        ("basketball", "layout=columns", {"layout": "LAYOUT_COLUMNS"}),
    ],
)
def test_rules_reach_the_match_and_its_record(play, tmp_path, game, rule, expected):
    code, out, _ = play(game, "--rule", rule, "--save", tmp_path / "match.json")
    assert code == 0
    assert "You left the match." in out
    assert json.loads((tmp_path / "match.json").read_text())["rules"].items() >= expected.items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chess"], "choose hasp"),
        (["hasp", "--level", "god"], "'god' is not a bot"),
        (["hasp", "--seat", "4"], "seat: must be from 0 to 3"),
        (["hasp", "--seed", "-1"], "seed: must be"),
        (["hasp", "--iterations", "0"], "iterations: must be"),
        (["hasp", "--rule", "players"], "KEY=VALUE"),
        (["hasp", "--rule", "player=3"], "did you mean players?"),
        (["hasp", "--web", "--seat", "0"], "--seat: is for the terminal"),
        (["hasp", "--no-browser"], "--no-browser: needs --web"),
    ],
)
def test_bad_arguments_are_refused_before_play(play, arguments, message):
    code, out, err = play(*arguments)
    assert (code, out) == (2, "")
    assert message in err


def test_a_record_never_replaces_a_file(play, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert play("hasp", "--save", tmp_path / "notes")[0] == 2
    assert (tmp_path / "notes").read_text() == "mine"


@contextmanager
def started(*arguments, **environment):
    with subprocess.Popen(
        [*PLAY, *map(str, arguments)],
        stdin=subprocess.PIPE,
        env=os.environ | environment,
        **PIPES,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@posix_only
def test_ctrl_c_leaves_the_match():
    with started("hasp", "--seed", 1) as process:
        # Python would not see a signal that came just before it began to read.
        shown = ""
        while not shown.endswith("\n> "):
            shown += process.stdout.read(1) or pytest.fail(f"no prompt came after {shown}")
        wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert "You left the match." in process.stdout.read()
        assert process.stderr.read() == ""


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_web_opens_the_page_and_stops_cleanly(tmp_path, stop):
    opened = tmp_path / "opened"
    os.mkfifo(opened)
    browser = f"sh -c 'echo \"$0\" > {opened}' %s"
    arguments = ["OH HELL", "--web", "--http-port", 0, "--data-dir", tmp_path]
    with started(*arguments, BROWSER=browser) as process:
        address = process.stdout.readline()
        assert address.startswith("http://127.0.0.1:")
        assert address.endswith("/?game=oh_hell\n")
        assert opened.read_text() == address
        with urlopen(address.strip()) as page:
            assert page.headers.get_content_type() == "text/html"
        process.send_signal(stop)
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()


def test_web_keeps_its_port_unless_it_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(command, "_USUAL_PORTS", [port])
        assert command._usual_port() == 0
    assert command._usual_port() == port
