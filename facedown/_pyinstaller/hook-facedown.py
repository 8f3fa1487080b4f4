"""Bundles in-process play, and a network client only for a program that names one."""

from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any

from PyInstaller import isolated
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from facedown import games

_CLIENTS = {"Client": "facedown.clients.client", "AsyncClient": "facedown.clients.async_client"}


def _loaded_by_the_games() -> list[str]:
    """PyInstaller cannot see what compiled modules import, so another process tries them."""
    import sys

    import facedown

    _ = facedown.list_games(), facedown.game, facedown.review
    return [name for name in sys.modules if name in sys.stdlib_module_names] + [
        "importlib.resources"
    ]


hiddenimports = isolated.call(_loaded_by_the_games)
# Games are imported by name.
for _package in ("engine", "search", "games", "authoring"):
    hiddenimports += collect_submodules(f"facedown.{_package}")
# These bind Facedown's own imports only. A program that imports NumPy itself still gets it.
excludedimports = ["facedown.arena", *_CLIENTS.values(), "numpy", "pyspiel", "scipy"]
datas = copy_metadata("facedown")
for _file in Path(games.__file__).parent.glob("*/*.weights"):
    datas.append((str(_file), f"facedown/games/{_file.parent.name}"))


def hook(api: Any) -> None:
    users = api.module_graph.get_code_using("facedown").values()
    named = {name for code in users for name in _names(code)}
    api.add_imports(*(module for name, module in _CLIENTS.items() if name in named))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
