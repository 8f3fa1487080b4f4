"""Tells whether another machine would play a tournament as this one does."""

import hashlib
from contextlib import closing
from functools import cache
from importlib import import_module
from pathlib import Path

from facedown.arena.functions import own_code, source_digest
from facedown.arena.guard import GuardedDirector
from facedown.arena.settings import Settings
from facedown.arena.values import locate
from facedown.base.version import __version__
from facedown.search.weights import read_weights

_PLAYING = ("base", "engine", "search", "games", "authoring", "arena", "training")


@cache
def build() -> str:
    """A digest that tells two checkouts of one version apart.

    Compiled modules are left out, since they differ from one platform to the next.
    """
    digest = hashlib.sha256(__version__.encode())
    for package in _PLAYING:
        [folder] = import_module(f"facedown.{package}").__path__
        for pattern in ("*.py", "*.weights"):
            for file in sorted(Path(folder).rglob(pattern), key=Path.as_posix):
                digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def difference(settings: Settings) -> str:
    """Runs on a worker that has the right build: what else keeps it from playing, if anything."""
    for bot in settings.bots:
        if not bot.source:
            continue
        if bot.kind == "function":
            what = bot.target.rpartition(":")[0]
            found = source_digest(what, Path(bot.home))
            if found == bot.source and own_code(what, Path(bot.home))[0] != bot.imports:
                return f"differs in a module that {what} imports"
        else:
            what = bot.options["weights"]
            found = read_weights(locate(bot.home, what)).digest
        if found != bot.source:
            return f"has {'another' if found else 'no'} {what}"
    if settings.source:
        # It loads the rules in another process, since this one outlasts their edits.
        with closing(GuardedDirector(settings)) as director:
            director.wake()
    return ""
