"""Finds the games, and the way from a message to the game that it belongs to."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from facedown.base.errors import InvalidArgumentError
from facedown.base.reading import parse_json, read_message
from facedown.base.text import fold_name, quote
from facedown.engine.spec import GameSpec, View
from facedown.v1.game_pb2 import Observation, Rules

BUILT_IN = tuple(field.name for field in Observation.DESCRIPTOR.oneofs_by_name["game"].fields)
"""A game's field in the messages is also the name of its folder."""


@cache
def _built_in(name: str) -> GameSpec:
    game: GameSpec = import_module(f"facedown.games.{name}").GAME
    return game


class _Games(Mapping[str, GameSpec]):
    """By id. A game is imported when it is first wanted."""

    def __getitem__(self, name: str) -> GameSpec:
        if name not in BUILT_IN:
            raise KeyError(name)
        return _built_in(name)

    def __iter__(self) -> Iterator[str]:
        return iter(BUILT_IN)

    def __len__(self) -> int:
        return len(BUILT_IN)


GAMES = _Games()


def find_game(name: str) -> GameSpec:
    for known in GAMES:
        if isinstance(name, str) and fold_name(name) == fold_name(known):
            return GAMES[known]
    raise InvalidArgumentError(f"{quote(name)} is not a game: choose {', '.join(GAMES)}", "game")


def json_key(game: str) -> str:
    return str(Observation.DESCRIPTOR.fields_by_name[game].json_name)


def open_view(observation: Observation) -> View:
    """Checks an observation. Errors name fields from its root, as in `hasp.hand[0]`."""
    game = observation.WhichOneof("game")
    if game is None:
        keys = ", ".join(map(json_key, GAMES))
        raise InvalidArgumentError(f"names no game: give one of {keys}", "observation")
    try:
        return GAMES[game].view(getattr(observation, game))
    except InvalidArgumentError as error:
        raise error.within(json_key(game)) from None


def complete_rules(game: GameSpec, rules: object = None) -> Any:
    """The game's own rules message, checked and with every default.

    `rules` is that message, a `Rules` that holds it, the JSON form of either, or None.
    """
    own_type = type(getattr(Rules(), game.id))
    try:
        rules = parse_json(rules) if isinstance(rules, str | bytes) else rules
        if isinstance(rules, Rules) or _names_a_game(rules):
            wrapped = read_message(rules, Rules)
            if wrapped.WhichOneof("game") not in (None, game.id):
                raise InvalidArgumentError(f"are those of another game than {game.id}")
            given = getattr(wrapped, game.id)
        else:
            given = own_type() if rules is None else read_message(rules, own_type)
    except InvalidArgumentError as error:
        raise error.within("rules") from None
    return game.complete_rules(given)


def _names_a_game(rules: object) -> bool:
    ids = set(map(fold_name, GAMES))
    return isinstance(rules, Mapping) and any(
        isinstance(key, str) and fold_name(key) in ids for key in rules
    )
