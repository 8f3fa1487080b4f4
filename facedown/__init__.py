"""Facedown: an AI opponent for card games with hidden information.

The public API is the names in `__all__`, the messages in `facedown.v1`, and `facedown.openspiel`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from facedown.errors import (
    FacedownError,
    FailedPreconditionError,
    GameOverError,
    IllegalMoveError,
    InvalidArgumentError,
    NotYourTurnError,
)

if TYPE_CHECKING:
    from facedown._api import best_move, describe, legal_moves
    from facedown.engine.match import Match, new_match
    from facedown.search.worker import Cancel

# Loaded on first use: `import facedown` stays quick, and a network client needs no engine.
_HOMES = {
    "Cancel": "search.worker",
    "Match": "engine.match",
    "best_move": "_api",
    "describe": "_api",
    "legal_moves": "_api",
    "new_match": "engine.match",
}

__all__ = [
    "Cancel",
    "FacedownError",
    "FailedPreconditionError",
    "GameOverError",
    "IllegalMoveError",
    "InvalidArgumentError",
    "Match",
    "NotYourTurnError",
    "best_move",
    "describe",
    "legal_moves",
    "new_match",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'facedown' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"facedown.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
