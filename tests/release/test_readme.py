"""Runs the README's commands and snippets, on free ports in place of the ones that it names."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from urllib.request import urlopen

import pytest

import facedown
from tests.support import REPOSITORY, require_program

README = (REPOSITORY / "README.md").read_text(encoding="utf-8")
FACEDOWN = [sys.executable, "-c", "from facedown._cli import main; main()"]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


LINES = [line for block in blocks("sh") for line in block.replace("\\\n", "").splitlines()]
*FIRST, TRAIN, PLAY_TRAINED = (
    words[2:]
    for words in (shlex.split(line, comments=True) for line in LINES)
    if words[:2] == ["python3", "run.py"]
)
COMMANDS = {words[0]: words for words in FIRST}


def output(arguments, cwd=REPOSITORY):
    done = subprocess.run(
        [*FACEDOWN, *arguments], cwd=cwd, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_no_command_goes_untested():
    """CI runs `test` as written, and so this file."""
    assert list(COMMANDS) == ["move", "play", "serve", "tournament", "test"]
    assert [line.split()[0] for line in LINES[len(COMMANDS) + 2 :]] == ["curl"]
    ci = (REPOSITORY / ".ci/run").read_text()
    for name in ("move", "test"):
        assert f"python3 run.py {shlex.join(COMMANDS[name])}" in ci


def test_move():
    assert "Best move: play:B" in output(COMMANDS["move"])


def test_play_in_the_terminal():
    assert "You are seat 0" in output([word for word in COMMANDS["play"] if word != "--web"])


def test_tournament(tmp_path):
    assert "greedy" in output(COMMANDS["tournament"], cwd=tmp_path)
    assert list(tmp_path.rglob("report.html"))


@pytest.mark.parametrize(
    ("name", "extra"), [("serve", ["--port", "0"]), ("play", ["--no-browser"])]
)
def test_the_servers_show_the_page(tmp_path, name, extra):
    command = [*FACEDOWN, *COMMANDS[name], *extra, "--http-port", "0"]
    environment = os.environ | {"FACEDOWN_DATA_DIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stdout if "http://" in line)
            with urlopen(address) as page:
                assert b"Facedown" in page.read()
        finally:
            process.kill()


def test_train_and_play_with_the_weights(tmp_path):
    shutil.copytree(REPOSITORY / "examples/games", tmp_path / "examples/games")
    assert "Wrote" in output([*TRAIN, "--minutes", "0.01", "--deals", "0"], cwd=tmp_path)
    assert "You are seat 0" in output(PLAY_TRAINED[:-1], cwd=tmp_path)


def test_a_game_of_your_own(tmp_path):
    (tmp_path / "dare.py").write_text(blocks("python")[0])
    check, play = re.findall(r"`facedown (.*? dare\.py).*?`", README)
    assert "dare" in output(shlex.split(check), cwd=tmp_path)
    assert "You are seat 0" in output(shlex.split(play), cwd=tmp_path)


def test_python(server, capsys):
    _, snippet = blocks("python")
    names = {}
    exec(snippet.replace("localhost:50051", server.address), names)
    assert names["match"].over
    assert re.match(r"play:B[26] 0\.\d+\nplay:B[26]\n", capsys.readouterr().out)


def test_curl(server):
    require_program("curl")
    command = LINES[-1].replace("localhost:8080", server.http_url)
    answer = subprocess.check_output([require_program("bash"), "-c", command], cwd=REPOSITORY)
    assert json.loads(answer)["move"] in ("play:B2", "play:B6")


def test_setting_card_values(tmp_path):
    rules, flag = re.search(r'`("rules": .*?)`.*?`(--rule .*?)`', README, re.DOTALL).groups()
    output(["play", "hasp", *flag.split(), "--save", "match.json"], cwd=tmp_path)
    assert json.loads((tmp_path / "match.json").read_text())["rules"]["cardValues"] == {"B5": 5}
    position = json.loads((REPOSITORY / COMMANDS["move"][1]).read_text())
    position["hasp"] |= json.loads(f"{{{rules}}}")
    assert facedown.describe(position).hasp.card_values["B5"] == 5
