"""What the commands share: their help, and the ways to give rules."""

import json
import re
import shutil

import pytest
import typer

from facedown._cli import build_app
from facedown.search.weights import Weights, read_weights
from tests.support import REPOSITORY

COMMANDS = typer.main.get_command(build_app()).commands
POSITION = REPOSITORY / "examples/positions/hasp.json"


def flags_of(name):
    return {flag for parameter in COMMANDS[name].params for flag in parameter.opts}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_explains_every_flag_and_shows_a_value_only_where_one_is_taken(run, monkeypatch, name):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 300)
    shown = run(name, "--help")
    assert (shown.code, "<bool>" in shown.out) == (0, False)
    for parameter in COMMANDS[name].params:
        # Rich would take a word in square brackets for a style, and drop it.
        assert parameter.help.split("\n")[0] in shown.out, parameter.name
        if getattr(parameter, "is_flag", False):
            flags = r"\s+".join(parameter.opts + parameter.secondary_opts)
            assert re.search(rf"{flags}\s+{re.escape(parameter.help[:20])}", shown.out), flags


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_that_takes_rules_takes_a_file_of_them(name):
    assert ("--rule" in flags_of(name)) == ("--rules" in flags_of(name))


@pytest.mark.parametrize("command", ["move", "analyze"])
def test_flags_override_the_file_which_overrides_the_observation(run, tmp_path, command):
    def values(rules, *flags):
        position = json.loads(POSITION.read_text())
        position["hasp"]["rules"] = rules
        budget = ["--iterations", 200, "--seed", 1, "--json"]
        out = run(command, "-", *budget, *flags, stdin=json.dumps(position).encode()).out
        return json.loads(out if command == "move" else out.splitlines()[-1])["candidates"]

    (tmp_path / "house.toml").write_text("[cardValues]\nb5 = 1\nb6 = 17\n")
    flags = ["--rules", tmp_path / "house.toml", "--rule", "card_values.B5=20"]
    given = {"targetScore": 9, "cardValues": {"B6": 0, "B2": 8}}
    whole = {"targetScore": 9, "cardValues": {"B5": 20, "B6": 17, "B2": 8}}
    assert values(given, *flags) == values(whole) != values(given)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", b'{"cardValues": {"B5": 9}}'),
        ("a.txt", '{"rules": {"hasp": {"card_values": {"b5": 9}}}}'.encode("utf-16")),
        ("a.toml", "\ufeff# ours\r\ncardValues.B5 = 9\r\n".encode()),
        ("house", b"[hasp.cardValues]\nB5 = 9\n[oh_hell]\nplayers = 5\n"),
    ],
)
def test_the_forms_of_a_file_of_rules(run, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert run("play", "hasp", "--rules", tmp_path / name, "--save", tmp_path / "m").code == 0
    assert json.loads((tmp_path / "m").read_text())["rules"]["cardValues"] == {"B5": 9}


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        (["move", POSITION], ""),
        (["analyze", POSITION], ""),
        (["play", "hasp", "--seed=1"], "hint\n1\n1\n"),
        (["advise", "hasp", "--seat=0", "--save=notes.json"], "3\nb2 b6 g1\n"),
    ],
)
def test_trained_weights_reach_every_search(run, tmp_path, monkeypatch, command, typed):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hasp").mkdir()
    shutil.copy(REPOSITORY / "games/hasp/four.weights", tmp_path / "hasp")
    used, load = set(), Weights.load
    monkeypatch.setattr(Weights, "load", lambda self, *names: used.add(self) or load(self, *names))
    assert run(*command, "--iterations=20", "--weights=.", stdin=typed.encode()).code == 0
    assert used == {read_weights(tmp_path)}


def test_weights_cannot_be_sent_to_a_server(run, server):
    assert "facedown serve" in run("move", POSITION, "--weights=.", "--server", server.address).err


def test_a_tournament_takes_the_file_too(run, tmp_path):
    (tmp_path / "house.toml").write_text("[ohHell]\nplayers = 5\ntricks = 2\n")
    flags = ["--rules", tmp_path / "house.toml", "--players", 3, "--out", tmp_path / "out"]
    result = run(
        "tournament",
        "Oh Hell",
        "greedy",
        "random",
        "--deals=1",
        "--seed=0",
        "--jobs=1",
        "--json",
        *flags,
    )
    assert json.loads(result.out)["settings"]["rules"] == {"players": 3, "tricks": 2}


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (None, "cannot be read"),
        (b"B5: 9", "is not TOML"),
        (b'{"players": 3,}', "remove the comma"),
        (b"[oh_hell]\nplayers = 3", "has no rules for hasp"),
        (b"rules = 3", "must give the options by name"),
        (b"player = 3", "did you mean players?"),
        (b" " * 10**6, "larger than the limit"),
    ],
    ids=range(7),
)
def test_a_bad_file_of_rules_is_refused_with_its_cause(run, tmp_path, data, why):
    if data:
        (tmp_path / "house").write_bytes(data)
    result = run("move", POSITION, "--rules", tmp_path / "house")
    assert (result.code, result.out) == (2, "")
    assert why in result.err
