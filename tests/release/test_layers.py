"""The check of the layers passes the source, and fails each kind of import that breaks them."""

import runpy

import pytest

from tests.support import REPOSITORY, require_module

layers = runpy.run_path(str(REPOSITORY / "scripts/layers.py"))

WRONG = {
    "engine.match": ("from facedown.search import bots", "facedown.search.bots"),
    "arena.api": ("import facedown.server.app", "facedown.server.app"),
    "server.app": ("from facedown import best_move", "facedown"),
    "training.train": ("from facedown._cli import main", "facedown._cli"),
    "server.connect": ("from facedown.games.hasp import GAME", "facedown.games.hasp"),
    "_terminal.match": ("import facedown.games.hasp.view", "facedown.games.hasp.view"),
    "games.hasp.view": ("from ..oh_hell import view", "facedown.games.oh_hell.view"),
    "games.hasp.rules": ("cimport facedown.games.oh_hell.rules", "facedown.games.oh_hell.rules"),
    "engine.game": ("from facedown.search.tree cimport (\n  Tree,\n)", "facedown.search.tree"),
}


@pytest.fixture
def package(tmp_path):
    require_module("importlinter")
    layers["lay_out"](tmp_path / "facedown")
    return tmp_path / "facedown"


def test_the_source_passes_with_its_cimports(package):
    assert "from facedown.engine.game import" in (package / "search/ismcts.py").read_text()
    assert layers["check"](package.parent) == 0


def test_each_wrong_import_is_named(package, capfd, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    for importer, (line, _) in WRONG.items():
        with (package / f"{importer.replace('.', '/')}.py").open("a") as file:
            file.write(layers["imports_only"](line))
    assert layers["check"](package.parent) == 1
    report = capfd.readouterr().out
    for importer, (_, imported) in WRONG.items():
        assert f"facedown.{importer} -> {imported} " in report
