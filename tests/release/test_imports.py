"""A program pays only for the parts of Facedown that it uses."""

import subprocess
import sys

import pytest

ENGINE = ("facedown.engine", "facedown.search", "facedown.server", "facedown.arena")
HEAVY = ("numpy", "scipy", "distributed", "pyspiel", "uvicorn")


def loaded_by(code, prefixes):
    script = f"import sys, facedown\n{code}\nprint(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    return [name for name in modules if name.startswith(prefixes)]


def test_importing_the_package_loads_next_to_nothing():
    assert loaded_by("", (*ENGINE, *HEAVY, "grpc", "rich", "typer")) == []


@pytest.mark.parametrize("client", ["Client", "AsyncClient"])
def test_the_network_client_loads_no_engine(client):
    assert loaded_by(f"facedown.{client}", (*ENGINE, *HEAVY)) == []


def test_the_command_line_starts_without_the_engine():
    code = "from facedown._cli import build_app; build_app()"
    assert loaded_by(code, ("facedown.engine", "facedown.search", *HEAVY)) == []


def test_playing_in_process_loads_only_protobuf():
    script = """
import sys
before = set(sys.modules)
import facedown
for game in facedown.list_games().games:
    match = facedown.new_match(game.id, seed=1)
    for bot in game.bots:
        facedown.best_move(match.observation(match.turn), bot.name, iterations=20, beliefs=True)
new = (name for name in set(sys.modules) - before if getattr(sys.modules[name], "__file__", None))
print(*{name.partition(".")[0] for name in new} - sys.stdlib_module_names)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(loaded) - {"google"} == {"facedown"}


def test_a_match_loads_its_own_game_alone():
    loaded = loaded_by("facedown.new_match('hasp')", ("facedown.games.", *ENGINE[2:], *HEAVY))
    assert {name.split(".")[2] for name in loaded} == {"hasp"}
