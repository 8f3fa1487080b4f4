"""Observations as arrays, and actions as moves."""

from functools import cache
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facedown.base.reading import read_message
from facedown.engine.arrays import Encoding
from facedown.engine.match import new_match
from facedown.engine.registry import complete_rules, find_game, open_view
from facedown.errors import InvalidArgumentError
from facedown.v1.game_pb2 import Observation


def moves(game: str, rules: object = None) -> tuple[str, ...]:
    """Every move of the game under these rules. An action is a place in this."""
    encoding = _encoding(game)
    return (*encoding.moves, *encoding.more_moves(complete_rules(find_game(game), rules)))


def layout(game: str, rules: object = None) -> dict[str, slice]:
    """Where each part lies in the array `observation`."""
    encoding = _encoding(game)
    parts = encoding.parts(open_view(new_match(game, rules=rules).observation(0)))
    ends = accumulate(map(len, parts.values()))
    return {name: slice(end - len(parts[name]), end) for name, end in zip(parts, ends, strict=True)}


def encode(observation: object) -> dict[str, NDArray[Any]]:
    """What the environment shows an agent, from a seat's observation: the message, or JSON."""
    message = read_message(observation, Observation)
    view = open_view(message)
    rules = getattr(message, find_game(view.game).field).rules
    actions = _actions(moves(view.game, rules))
    mask = np.zeros(len(actions), np.int8)
    mask[[actions[move] for move in view.moves.values()]] = 1
    numbers = np.fromiter(chain(*_encoding(view.game).parts(view).values()), np.float32)
    return {"observation": numbers.clip(-1, 1), "action_mask": mask}


def _encoding(name: str) -> Encoding:
    game = find_game(name)
    if game.encoding is None:
        raise InvalidArgumentError(f"{game.id} has no arrays: choose a built-in game", "game")
    return game.encoding


@cache
def _actions(names: tuple[str, ...]) -> dict[str, int]:
    return {move: action for action, move in enumerate(names)}
