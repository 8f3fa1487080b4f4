"""`facedown site` and `facedown wasm`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from facedown.engine.spec import GameSpec

_Games = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[GAME]...", help="The games.", show_default="the built-in ones, and those loaded"
    ),
]
_Weights = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Play with these weights from facedown train.")
]
_Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write, or to write again.")]


def register(app: typer.Typer) -> None:
    app.command()(site)
    app.command()(wasm)


def site(games: _Games = None, weights: _Weights = None, out: _Out = Path("site")) -> None:
    """Write a static site that plays in a browser, with no server."""
    from facedown.wasm.site import build_site

    chosen = _choose(games)
    _write(out, build_site(chosen, _engine(chosen, weights, out, takes_more=False)))
    print(f"To try it: python3 -m http.server --bind 127.0.0.1 --directory {out}")


def wasm(games: _Games = None, weights: _Weights = None, *, out: _Out) -> None:
    """Build the engine as WebAssembly, for connectLocal() in the TypeScript client."""
    _write(out, _engine(_choose(games), weights, out, takes_more=True))


def _choose(names: list[str] | None) -> "list[GameSpec]":
    from facedown.engine.registry import GAMES, find_game

    return list({game.id: game for game in map(find_game, names or GAMES)}.values())


def _engine(
    games: "list[GameSpec]", weights: Path | None, out: Path, takes_more: bool
) -> dict[str, bytes]:
    from facedown.wasm.bundle import build_engine
    from facedown.wasm.output import check_folder
    from facedown.wasm.own_files import gather

    check_folder(out)
    own = gather(games, weights)
    for file in own.files.values():
        _say(f"Including {file}")
    return build_engine(games, own, _say, takes_more=takes_more)


def _write(out: Path, files: Mapping[str, bytes]) -> None:
    from facedown.wasm.output import write_folder

    write_folder(out, files)
    print(f"Wrote {out}: {sum(map(len, files.values())) / 1e6:.1f} MB")


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
