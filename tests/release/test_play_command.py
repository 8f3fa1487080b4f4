"""`facedown play`, as a process."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest

from facedown._cli.commands import play as command
from facedown._cli.network import check_local, local_addresses
from facedown.engine.match import restore
from facedown.errors import InvalidArgumentError
from tests.server.helpers import wait_until
from tests.support import REPOSITORY

# A shell's background job ignores SIGINT, and its children inherit that. The child undoes it
# itself: preexec_fn would fork, and gRPC's threads would then write to the child's stderr.
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
PLAY = [sys.executable, "-c", f"{HEED_CTRL_C}; from facedown._cli import main; main()", "play"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
FINISHED = REPOSITORY / "tests" / "engine" / "records" / "hasp.v1.json"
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
        (["hasp", "--host", "127.0.0.1"], "--host: needs --web"),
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


BRIEF = ["oh_hell", "--rule=schedule=2,1,2", "--seed=5", "--seat=2", "--iterations=50"]


@pytest.mark.parametrize("again", [BRIEF, BRIEF[:1]], ids=["the same command", "the game alone"])
def test_a_killed_match_goes_on_as_if_unbroken(play, tmp_path, again):
    broken, whole = tmp_path / "broken.json", tmp_path / "whole.json"
    ending = play(*BRIEF, "--save", whole, keys="1" * 8)[1].partition("Total")[2]
    with started(*BRIEF, "--save", broken) as process:
        print(*"11111", sep="\n", file=process.stdin, flush=True)
        prompts = 0
        while prompts < 6:
            prompts += (process.stdout.read(1) or pytest.fail("it ended")) == ">"
    assert [seat for seat, _ in restore(json.loads(broken.read_text())).moves].count(2) == 5
    code, out, err = play(*again, "--save", broken, keys="111")
    assert (code, err) == (0, "")
    assert broken.read_text() == whole.read_text()
    assert out.partition("> 1")[2].partition("\n")[2] in ending


@pytest.mark.parametrize(
    ("arguments", "change", "why"),
    [
        (["hasp"], {}, "is of oh_hell"),
        (["oh_hell", "--rule=players=3"], {}, "has other rules"),
        (["oh_hell", "--seat=0"], {}, "has seat 2"),
        (["oh_hell", "--seed=6"], {}, "has seed 5"),
        (BRIEF, {"scores": [9, 0, 0, 0]}, "scores: is"),
        (BRIEF, {"play": {"version": 2}}, "this release reads version 1"),
        (BRIEF, {"play": {"version": 1, "seed": "5"}}, "play: must hold a seed"),
        (BRIEF, {"tournament": {}}, "is not a file that"),
        (["hasp"], json.loads(FINISHED.read_text()), "is over"),
    ],
)
def test_a_saved_match_that_does_not_fit_is_refused_and_kept(
    play, tmp_path, arguments, change, why
):
    file = tmp_path / "match.json"
    assert "The same command goes on" in play(*BRIEF, "--save", file, keys="1")[1]
    file.write_text(saved := json.dumps(json.loads(file.read_text()) | change))
    code, _, err = play(*arguments, "--save", file, keys="1")
    assert (code, file.read_text()) == (2, saved)
    assert why in err


def test_a_saved_match_whose_luck_is_no_longer_used_is_refused(play, tmp_path):
    file = tmp_path / "match.json"
    play(*BRIEF, "--save", file)
    saved = json.loads(file.read_text())
    saved["chance"]["toss"] = 1
    file.write_text(json.dumps(saved))
    assert "chance: is not what the rules now make" in play(*BRIEF, "--save", file)[2]


def test_a_bare_record_goes_on_and_an_empty_file_is_used(play, tmp_path):
    file = tmp_path / "match.json"
    file.touch()
    play(*BRIEF, "--save", file, keys="1")
    before = restore(json.loads(file.read_text()))
    file.write_text(json.dumps(before.record()))
    code, out, _ = play("oh_hell", *BRIEF[3:], "--save", file, keys="1" * 7)
    after = restore(json.loads(file.read_text()))
    assert (code, after.over, "--seed" in out) == (0, True, False)
    assert after.moves[: len(before.moves)] == before.moves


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
        errors = process.stderr.read()
        assert "To let friends on your network join, add --host " in errors
        assert "Traceback" not in errors


@posix_only
def test_a_host_for_friends_lets_in_only_those_with_its_address(tmp_path):
    arguments = ["hasp", "--web", "--no-browser", "--http-port", 0, "--data-dir", tmp_path]
    with started(*arguments, "--host", "127.0.0.1") as process:
        address, _, token = process.stdout.readline().strip().partition("/?game=hasp#access=")

        def list_games(**headers):
            headers["Content-Type"] = "application/json"
            return urlopen(Request(f"{address}/facedown.v1.BotService/ListGames", b"{}", headers))

        with pytest.raises(HTTPError, match="401") as refusal:
            list_games()
        refusal.value.close()
        with list_games(Authorization=f"Bearer {token}") as answer:
            assert json.load(answer)["games"]
        process.terminate()
        errors = process.stderr.read()
    assert "not encrypted" in errors
    assert token not in errors


def test_only_an_address_on_a_local_network_is_offered_or_taken(monkeypatch):
    addresses = {"lo": "127.0.0.1", "wifi": "192.168.1.7", "wan": "8.8.8.8", "off": "10.0.0.2"}
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in addresses.items()}
    states = {name: SimpleNamespace(isup=name != "off") for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert local_addresses() == [check_local("192.168.1.7")]
    for host in ("0.0.0.0", "::", "8.8.8.8"):
        with pytest.raises(
            InvalidArgumentError, match=r"such as 192\.168\.1\.7\. For the internet"
        ):
            check_local(host)


def test_web_keeps_its_port_unless_it_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(command, "_USUAL_PORTS", [port])
        assert command._usual_port("127.0.0.1") == 0
    assert command._usual_port("127.0.0.1") == port
