"""What a tournament's processes do before they run a user's own game."""

import sys

import psutil

from facedown.arena.settings import Settings
from facedown.engine.loading import MODULE, load
from facedown.engine.registry import own_games
from facedown.errors import InvalidArgumentError

_MEMORY_BYTES = 1 << 30


def load_game(settings: Settings) -> str:
    """As it is installed, or else from the tournament's path. Gives the file of the rules."""
    name, version = settings.game, settings.rules["version"]
    if name not in own_games() or own_games()[name].version != version:
        load([settings.source])
    game = own_games().get(name)
    if game is None or game.version != version:
        found = f"version {game.version} of {name}" if game else f"no {name}"
        raise InvalidArgumentError(f"{settings.source} has {found}, not version {version}", "game")
    if game.policy_version != settings.policy:
        raise InvalidArgumentError(f"{settings.source} has another policy for {name}", "game")
    source = game.source or ""
    is_module = source.startswith(MODULE)
    return str(sys.modules[source.removeprefix(MODULE)].__file__) if is_module else source


def limit_memory() -> None:
    """Rules that eat memory then get a `MemoryError`, and the machine goes on."""
    if sys.platform == "linux":
        process = psutil.Process()
        _, most = process.rlimit(psutil.RLIMIT_DATA)
        wanted = process.memory_info().data + _MEMORY_BYTES
        process.rlimit(psutil.RLIMIT_DATA, (wanted if most < 0 else min(wanted, most), most))


def lift_memory_limit() -> None:
    """An entrant's process inherits it, but is not the rules."""
    if sys.platform == "linux":
        _, most = psutil.Process().rlimit(psutil.RLIMIT_DATA)
        psutil.Process().rlimit(psutil.RLIMIT_DATA, (most, most))
