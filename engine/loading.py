"""Runs the files that define authored games. Code travels only as a path or a module's name."""

import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from facedown.engine.registry import authored_games, register
from facedown.engine.spec import GameSpec
from facedown.errors import FacedownError, InvalidArgumentError

MODULE = "module:"
_LARGEST_FILE = 4 << 20


def load_file(file: str | Path) -> list[GameSpec]:
    """The games that a file registers. What goes wrong as it runs is the error's `__cause__`."""
    path = Path(file).resolve()
    try:
        with path.open("rb") as stream:
            code = stream.read(_LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        raise InvalidArgumentError(
            f"cannot read {file}: {getattr(error, 'strerror', error)}"
        ) from None
    if len(code) > _LARGEST_FILE or b"\0" in code:
        raise InvalidArgumentError(
            f"{file} is not Python in UTF-8 of at most 4 MB: save it as that"
        )
    before = list(authored_games().values())
    module = ModuleType(f"_facedown_game_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # It may import its neighbours, but they may not hide what is installed.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        # A command's own output may be JSON, or an address that a program reads.
        with redirect_stdout(sys.stderr):
            exec(compile(code, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InvalidArgumentError(_explain(error, path, str(file))) from error
    # The function may be in a module that it imports, with only this file to set the game up.
    games = [
        replace(game, source=str(path)) for game in authored_games().values() if game not in before
    ]
    if not games:
        raise InvalidArgumentError(f"{file} has no game: put @facedown.game(seats=2) on a function")
    for game in games:
        register(game)
    return games


def sources() -> list[str]:
    """What another process needs for `load` to give it this one's games."""
    return list(dict.fromkeys(game.source for game in authored_games().values() if game.source))


def load(wanted: Iterable[str]) -> None:
    """Takes `source`s, and leaves alone those that are loaded."""
    for source in wanted:
        if source in sources():
            continue
        if not source.startswith(MODULE):
            load_file(source)
            continue
        try:
            import_module(source.removeprefix(MODULE))
        except Exception as error:
            raise InvalidArgumentError(f"cannot import {source}: {error!r}") from error


def _explain(error: BaseException, path: Path, shown: str) -> str:
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{shown}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    line = next((frame.lineno for frame in reversed(frames) if frame.filename == str(path)), 1)
    kind = "" if isinstance(error, FacedownError) else f"{type(error).__name__}: "
    return f"{shown}:{line}: {kind}{error}"
