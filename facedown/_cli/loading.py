"""`--load FILE`, which every command that names a game takes."""

import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from facedown.errors import InvalidArgumentError

_Load = Annotated[
    list[Path] | None,
    typer.Option(
        "--load",
        metavar="FILE",
        envvar="FACEDOWN_LOAD",
        help="A Python file with games of your own. Repeatable.",
    ),
]


def with_load_flag(command: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(command)
    def loading(*, load: list[Path] | None = None, **arguments: Any) -> Any:
        if load:
            _load(load)
        return command(**arguments)

    signature = inspect.signature(command)
    flag = inspect.Parameter("load", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_Load)
    loading.__signature__ = signature.replace(parameters=[*signature.parameters.values(), flag])  # type: ignore[attr-defined]
    loading.__annotations__ = command.__annotations__ | {"load": _Load}
    return loading


def _load(files: Iterable[Path]) -> None:
    from facedown.engine.loading import load_file

    homes: dict[str, tuple[Path, str]] = {}
    for file in {file.resolve(): file for file in files}.values():
        for game in load_file(file):
            # One file may import another, and so bring the same game again.
            home, version = homes.setdefault(game.id, (file, game.version))
            if version != game.version:
                raise InvalidArgumentError(
                    f"{home} and {file} both have a game {game.id}", "--load"
                )
