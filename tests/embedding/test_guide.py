"""Runs the examples in the docs as they stand. Only the ports are changed."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import REPOSITORY, require_module, require_program

A_LEGAL_MOVE = r"play:B[26]"
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "no_proxy": f"127.0.0.1,{os.environ.get('no_proxy', '')}",
    "npm_config_audit": "false",
    "npm_config_prefer_offline": "true",
    "npm_config_update_notifier": "false",
}


def examples(page):
    """The code blocks under each heading."""
    sections = (REPOSITORY / "docs" / page).read_text(encoding="utf-8").split("\n## ")
    blocks = {
        section.partition("\n")[0]: re.findall(r"^```\w*\n(.*?)^```", section, re.M | re.S)
        for section in sections
    }
    return {heading: found for heading, found in blocks.items() if found}


GUIDE = examples("embedding.md")


def attempt(*command, folder=None, **variables):
    environment = ENVIRONMENT | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def run(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def aimed(tmp_path_factory):
    """Starts the guide's server, and gives a function that points an example at it."""
    (command,) = GUIDE["Starting a server"]
    folder = tmp_path_factory.mktemp("data")
    settings = ENVIRONMENT | {"FACEDOWN_PORT": "0", "FACEDOWN_DATA_DIR": str(folder)}
    arguments = command.replace("8080", "0").split()
    with subprocess.Popen(arguments, env=settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            grpc, http = (server.stdout.readline().split()[-1] for _ in range(2))
            yield lambda code: code.replace("127.0.0.1:50051", grpc).replace(
                "http://127.0.0.1:8080", http
            )
        finally:
            server.kill()


def test_no_example_is_left_out():
    assert {heading: len(blocks) for heading, blocks in GUIDE.items()} == {
        "Python, in-process": 2,
        "Bundling with PyInstaller": 2,
        "Starting a server": 1,
        "Python, remote": 2,
        "TypeScript": 2,
        "curl": 1,
        "grpcurl": 1,
    }


@pytest.mark.parametrize("heading", ["Python, in-process", "Python, remote"])
def test_python(aimed, heading):
    move, match = (run(sys.executable, "-c", aimed(code)) for code in GUIDE[heading])
    assert re.match(A_LEGAL_MOVE, move)
    assert re.fullmatch(r"Final score: \[\d+(, \d+)+\]\n", match)


EVERY_BOT = """
@facedown.game(seats=2)
def higher(table):
    deck = table.pile("deck", "123456")
    deck.shuffle()
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(2)]
    played = []
    for seat, hand in enumerate(hands):
        played.append(int((yield table.ask(seat, deck.deal(hand, 2)))))
    return played

for game in facedown.list_games().games:
    match = facedown.new_match(game.id, seed=1)
    seen = match.observation(match.turn)
    for bot in game.bots:
        print(facedown.best_move(seen, bot.name, iterations=50, seed=1, beliefs=True).move)
"""


def bundled(code, folder):
    """What the program prints once the guide's commands have bundled it."""
    require_module("PyInstaller")
    (folder / "game.py").write_text(code)
    commands = GUIDE["Bundling with PyInstaller"][1]
    cache = str(folder / "cache")
    return run(require_program("sh"), "-ec", commands, folder=folder, PYINSTALLER_CONFIG_DIR=cache)


def test_a_bundle_plays_every_game_and_is_small(tmp_path):
    code = GUIDE["Bundling with PyInstaller"][0] + EVERY_BOT
    first, *moves = bundled(code, tmp_path).split()
    assert first.startswith("trump:")
    assert moves == run(sys.executable, "-c", code).split()[1:]
    files = [path for path in (tmp_path / "dist").rglob("*") if not path.is_symlink()]
    assert not {path.name for path in files} & {"grpc", "numpy", "scipy"}
    # Python's own size depends on who built it, and the weights have a limit of their own.
    ours = [path for path in files if {"facedown", "google"} & {*path.relative_to(tmp_path).parts}]
    assert sum(path.stat().st_size for path in ours if path.suffix != ".weights") < 9e6


def test_a_bundle_that_names_the_client_has_it(aimed, tmp_path):
    assert re.match(A_LEGAL_MOVE, bundled(aimed(GUIDE["Python, remote"][0]), tmp_path))


@pytest.mark.parametrize("program", ["curl", "grpcurl"])
def test_one_move_from_the_shell(aimed, program):
    require_program(program)
    answer = json.loads(run(require_program("sh"), "-ec", aimed(GUIDE[program][0])))
    assert re.fullmatch(A_LEGAL_MOVE, answer["move"])


def test_the_first_move_at_a_table(aimed):
    require_program("curl")
    (code,) = examples("tables.md")["A first move"]
    output = run(require_program("sh"), "-ec", aimed(code))
    played, end = json.JSONDecoder().raw_decode(output)
    assert played["event"]["move"].startswith("open:")
    assert json.loads(output[end:])["events"][0]["sequence"] == 3


def test_the_invitation_example(aimed):
    (code,) = examples("tables.md")["Friends"]
    assert run(sys.executable, "-c", aimed(code)) == "['Ana', 'Bo']\n"


def test_the_review_example():
    code = examples("playing.md")["Reviewing a match"][-1]
    assert re.match(r"bid:7 lost 0\.\d\d: bid:\d was better", run(sys.executable, "-c", code))
