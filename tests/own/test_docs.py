"""Follows the tutorial, and runs what the manual of own games shows."""

import json
import os
import re
import shlex
import subprocess
import sys
from urllib.request import Request, urlopen

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.authoring.rules.pile import Pile
from facedown.authoring.rules.policy import PolicyObservation
from facedown.authoring.rules.table import Table
from facedown.engine.loading import load_file
from tests.own.helpers import forget_games  # noqa: F401
from tests.support import REPOSITORY

FACEDOWN = [sys.executable, "-c", "from facedown._cli import main; main()"]


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def edited(code, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
    assert code.count(old) == 1
    return code.replace(old, new)


FIRST, IN_ROUNDS, POLICY, PROGRAM = blocks("tutorial.md", "python")
PLAY, CHECK, CHECK_AGAIN, RATE, TRAIN, PLAY_TRAINED = (
    shlex.split(line)[1:] for line in "".join(blocks("tutorial.md", "sh")).splitlines()
)
FAULT, STANDINGS, PRINTED = blocks("tutorial.md", "text")
CHOICE, MEND = blocks("tutorial.md", "diff")
FAULTY = edited(IN_ROUNDS, CHOICE)
MENDED = edited(FAULTY, MEND)


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    return lambda text, name="knock.py": (tmp_path / name).write_text(text)


def test_the_first_game_is_offered_on_the_page_and_played_in_the_terminal(save, run, tmp_path):
    save(FIRST)
    command = [*FACEDOWN, *PLAY, "--no-browser", "--http-port", "0"]
    environment = os.environ | {"FACEDOWN_DATA_DIR": str(tmp_path / "data")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stdout if "http://" in line)
            with urlopen(address) as page:
                assert b"Facedown" in page.read()
            call = address.partition("/?")[0] + "/facedown.v1.BotService/ListGames"
            with urlopen(Request(call, b"{}", {"Content-Type": "application/json"})) as answer:
                assert json.load(answer)["games"][-1]["howToPlay"].startswith("Draw a card")
        finally:
            process.kill()
    done = run(*PLAY[:-1], "--iterations", 10, "--pace-ms", 0, stdin=b"1\n" * 3)
    assert (done.code, "Final score" in done.out) == (0, True)


def test_the_game_in_rounds_is_played_to_its_target_and_refuses_a_bad_one(save, run):
    save(IN_ROUNDS)
    done = run(*PLAY[:-1], "--iterations", 10, "--seed", 1, "--pace-ms", 0, stdin=b"1\n" * 200)
    assert (done.code, "Final score" in done.out) == (0, True)
    assert done.out.count("the best hand") > 1
    done = run(*PLAY[:-1], "--rule", "target=0")
    assert (done.code, "play to 1 point or more" in done.err) == (2, True)


def test_the_check_finds_the_hole_as_shown_and_passes_once_it_is_mended(save, run):
    save(FAULTY)
    done = run(*CHECK)
    assert (done.code, done.out.strip()) == (1, FAULT.strip())
    save(f"{MENDED}\n\n{POLICY}")
    done = run(*CHECK_AGAIN, "--games", 20)
    assert (done.code, "No fault found" in done.out, "note" in done.out) == (0, True, False)


def test_the_policy_is_rated_and_the_program_runs(save, run, tmp_path):
    save(f"{MENDED}\n\n{POLICY}")
    done = run(*RATE, "--deals", 2, "--jobs", 1)
    assert (done.code, "greedy" in done.out) == (0, True)
    assert STANDINGS.splitlines()[0].split() in [line.split() for line in done.out.splitlines()]
    assert list(tmp_path.rglob("report.html"))
    save(PROGRAM, "main.py")
    printed = subprocess.check_output([sys.executable, "main.py"], text=True)
    assert printed == PRINTED


def test_the_game_is_trained_and_played_with_its_weights(save, run, tmp_path):
    save(f"{MENDED}\n\n{POLICY}")
    done = run(*TRAIN, "--minutes", 0.01, "--deals", 0, "--jobs", 1)
    assert (done.code, "ahead of the policy" in done.out) == (0, True)
    assert (tmp_path / "weights/knock/report.html").exists()
    flags = ["--iterations", 10, "--rule", "target=5", "--seed", 1, "--pace-ms", 0]
    done = run(*PLAY_TRAINED[:-1], *flags, stdin=b"1\n" * 200)
    assert (done.code, "Final score" in done.out) == (0, True)


def test_the_features_that_the_page_on_training_shows(save, run):
    whist = (REPOSITORY / "examples/games/whist.py").read_text(encoding="utf-8")
    save(f"{whist}\n\n{blocks('training.md', 'python')[1]}", "whist.py")
    done = run("check-game", "whist.py", "--games", 1, "--rule", "target=1")
    assert done.code == 0, done.out


def test_the_manual_s_game_program_policy_and_observation(save):
    game, program, _, policy = blocks("own-games.md", "python")
    save(f"{game}\n\n{policy}", "showdown.py")
    assert subprocess.check_output([sys.executable, "-c", program]).startswith(b"[")
    load_file("showdown.py")
    match = facedown.new_match("showdown", rules={"rounds": 1}, seed=1)
    match.play(match.legal_moves()[0])
    seen, shown = MessageToDict(match.observation(1)), json.loads(*blocks("own-games.md", "json"))
    del seen["own"]["rules"]["version"]
    assert seen == shown
    assert facedown.best_move(shown, bot="greedy").move in match.legal_moves()


def test_the_manual_s_game_of_rounds(save, run):
    save(f"import facedown\n{blocks('own-games.md', 'python')[2]}", "best_of.py")
    done = run("check-game", "best_of.py", "--games", 5)
    assert (done.code, "note" in done.out) == (0, False), done.out


def test_the_manual_has_each_member_of_the_table_a_pile_and_a_policy_s_observation():
    page = (REPOSITORY / "docs/own-games.md").read_text(encoding="utf-8")
    for kind, prefix in ((Table, r"table\."), (Pile, r"pile\."), (PolicyObservation, "`")):
        public = {name for name in vars(kind) if name[0] != "_"} - {"index", "count"}
        assert [name for name in public if not re.search(rf"{prefix}{name}\b", page)] == []
