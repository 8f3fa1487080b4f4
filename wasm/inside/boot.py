"""The part of the start that is the same each time. A browser keeps the memory that it leaves.

So no module that it imports may draw luck, read a clock or hold a file open for later use.
"""

import gc
import random
import sys
from importlib import import_module

from facedown.wasm.inside import libraries


def import_all(parts: list[str]) -> None:
    # Starting makes a great many objects, and next to no garbage.
    gc.disable()
    libraries.install(parts)
    import_module("facedown.wasm.inside.host")
    for part in parts:
        if part == "authoring":
            import_module("facedown.authoring.declaring")
        elif part != "core":
            import_module(f"facedown.games.{part}")
    gc.freeze()
    gc.enable()


def resume() -> None:
    """Comes next, whether the memory is new or was kept."""
    random.seed()
    # Pyodide adds the folder of the user's files, which would hide modules of the same names.
    sys.path.remove("")
