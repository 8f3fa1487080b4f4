"""Facedown: an AI opponent for card games with hidden information.

The public API is the names in `__all__`, the messages in `facedown.v1`, `facedown.openspiel` and
`facedown.pettingzoo`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from facedown.errors import (
    DeadlineExceededError,
    FacedownError,
    FailedPreconditionError,
    GameOverError,
    IllegalMoveError,
    InternalError,
    InvalidArgumentError,
    NotFoundError,
    NotYourTurnError,
    PermissionDeniedError,
    ResourceExhaustedError,
    RulesError,
    UnauthenticatedError,
    UnavailableError,
    UnimplementedError,
)

if TYPE_CHECKING:
    from facedown.arena.api import run_tournament
    from facedown.authoring.declaring import game
    from facedown.authoring.rules.run import EVERYONE
    from facedown.base.version import __version__
    from facedown.clients.async_client import AsyncClient
    from facedown.clients.client import Client
    from facedown.engine.match import Match, new_match
    from facedown.search.calls import analyze, best_move, describe, legal_moves, list_games
    from facedown.search.review import review
    from facedown.search.worker import Cancel

# Loaded on first use: `import facedown` stays quick, and a network client needs no engine.
_HOMES = {
    "EVERYONE": "authoring.rules.run",
    "AsyncClient": "clients.async_client",
    "Cancel": "search.worker",
    "Client": "clients.client",
    "Match": "engine.match",
    "__version__": "base.version",
    "analyze": "search.calls",
    "best_move": "search.calls",
    "describe": "search.calls",
    "game": "authoring.declaring",
    "legal_moves": "search.calls",
    "list_games": "search.calls",
    "new_match": "engine.match",
    "review": "search.review",
    "run_tournament": "arena.api",
}

__all__ = [
    "EVERYONE",
    "AsyncClient",
    "Cancel",
    "Client",
    "DeadlineExceededError",
    "FacedownError",
    "FailedPreconditionError",
    "GameOverError",
    "IllegalMoveError",
    "InternalError",
    "InvalidArgumentError",
    "Match",
    "NotFoundError",
    "NotYourTurnError",
    "PermissionDeniedError",
    "ResourceExhaustedError",
    "RulesError",
    "UnauthenticatedError",
    "UnavailableError",
    "UnimplementedError",
    "__version__",
    "analyze",
    "best_move",
    "describe",
    "game",
    "legal_moves",
    "list_games",
    "new_match",
    "review",
    "run_tournament",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'facedown' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"facedown.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
