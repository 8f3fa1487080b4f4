"""Observations as arrays, and actions as moves."""

from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facedown.engine.arrays import Encoding
from facedown.engine.match import new_match
from facedown.engine.registry import complete_rules, find_game, game_of, open_view, read_observation
from facedown.engine.spec import View
from facedown.errors import InvalidArgumentError


def moves(game: str, rules: object = None) -> tuple[str, ...]:
    """Every move under these rules. An action is a place in this, or a spare one after it."""
    return tuple(encoding_of(game, rules).moves)


def layout(game: str, rules: object = None) -> dict[str, slice]:
    """Where each part lies in the array `observation`."""
    parts = encoding_of(game, rules).parts(open_view(new_match(game, rules=rules).observation(0)))
    ends = accumulate(map(len, parts.values()))
    return {name: slice(end - len(parts[name]), end) for name, end in zip(parts, ends, strict=True)}


def encode(observation: object) -> dict[str, NDArray[Any]]:
    """What the environment shows an agent, from a seat's observation: the message, or JSON."""
    view, encoding = _open(observation)
    mask = np.zeros(len(encoding.moves) + encoding.spares, np.int8)
    mask[list(encoding.actions(view.moves.values()))] = 1
    numbers = np.fromiter(chain(*encoding.parts(view).values()), np.float32)
    return {"observation": numbers.clip(-1, 1), "action_mask": mask}


def actions(observation: object) -> dict[int, str]:
    """The seat's legal moves, by action."""
    view, encoding = _open(observation)
    return encoding.actions(view.moves.values())


def encoding_of(name: str, rules: object) -> Encoding:
    game = find_game(name)
    encoding = game.encoding_under(complete_rules(game, rules))
    if encoding is None:
        raise InvalidArgumentError(f"{game.id} has no arrays", "game")
    return encoding


def _open(observation: object) -> tuple[View, Encoding]:
    message = read_observation(observation)
    view = open_view(message)
    return view, encoding_of(view.game, getattr(message, game_of(message).field).rules)
