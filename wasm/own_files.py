"""Finds the files that users' games need in a browser: their code, their data and their weights."""

import ast
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from facedown.base.source import is_main_block, parse, with_imports
from facedown.engine.loading import MODULE
from facedown.engine.registry import authored_games
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError
from facedown.search.bots import find_bot
from facedown.search.skills import SkilledGame
from facedown.search.weights import NONE, UNTRAINED, read_weights, weights_files

# engine.js puts the weights that a program gives in the same folder.
_WEIGHTS = ".weights"


@dataclass
class OwnFiles:
    files: dict[str, Path] = field(default_factory=dict)
    """By their paths in the worker's own folder."""
    load: list[str] = field(default_factory=list)
    weights: str | None = None


def gather(games: Sequence[GameSpec], weights: Path | None) -> OwnFiles:
    """The files keep their places beside each other, so imports and paths work as they did."""
    own = OwnFiles()
    checked = read_weights(weights)
    sources = list(dict.fromkeys(_source_of(game) for game in games if game.supervised))
    # A file is loaded whole, so its other games come too, and must have their weights.
    authored = [game for game in authored_games().values() if Path(game.source or "") in sources]
    for game in authored:
        find_bot(game, "expert", checked)
    if authored:
        found = {file for source in sources for file in _needed_by(source)}
        for game in authored:
            is_replaced = checked is UNTRAINED or game.id in checked.files
            if isinstance(game, SkilledGame) and game.carried and not is_replaced:
                found.update(_weights_in(game.carried, [game]))
        root = os.path.commonpath([file.parent for file in found])
        own.files = {file.relative_to(root).as_posix(): file for file in sorted(found)}
        own.load = [source.relative_to(root).as_posix() for source in sources]
    if checked is UNTRAINED:
        own.weights = NONE
    elif weights:
        if not (files := _weights_in(weights, [*games, *authored])):
            names = ", ".join(game.id for game in games)
            raise InvalidArgumentError(f"{weights} has none for {names}", "--weights")
        own.weights = _WEIGHTS
        own.files |= {f"{_WEIGHTS}/{file.parent.name}/{file.name}": file for file in files}
    return own


def _source_of(game: GameSpec) -> Path:
    if game.source is None or game.source.startswith(MODULE):
        raise InvalidArgumentError(f"{game.id} is installed: give its file", "--load")
    return Path(game.source)


def _needed_by(source: Path) -> Iterator[Path]:
    modules = {str(source): ""}
    for _ in with_imports(_code_of(source), None, modules, [str(source.parent)]):
        pass
    for module in map(Path, modules):
        yield module.resolve()
        yield from _named_by(module)


def _code_of(module: Path) -> list[ast.stmt]:
    return [part for part in parse(str(module)).body if not is_main_block(part)]


def _named_by(module: Path) -> Iterator[Path]:
    """Files beside or below it whose names it spells out. A hidden one is never published."""
    folder = module.parent.resolve()
    for node in (node for part in _code_of(module) for node in ast.walk(part)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            with suppress(OSError, ValueError):
                steps = (file := (folder / node.value).resolve()).relative_to(folder).parts
                if file.is_file() and not any(step.startswith(".") for step in steps):
                    yield file


def _weights_in(folder: Path, games: Sequence[GameSpec]) -> list[Path]:
    names = {game.id for game in games}
    return [file for file in weights_files(folder) if file.parent.name in names]
