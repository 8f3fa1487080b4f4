"""The games, and the way from a message to the game that it belongs to."""

from collections.abc import Mapping
from typing import Any

from facedown._reading import parse_json, read_message
from facedown._text import fold_name, quote
from facedown.engine import basketball, hasp, oh_hell
from facedown.engine.spec import GameSpec, View
from facedown.errors import InvalidArgumentError
from facedown.v1.game_pb2 import Observation, Rules

GAMES = {game.id: game for game in (hasp.GAME, basketball.GAME, oh_hell.GAME)}


def find_game(name: str) -> GameSpec:
    for game in GAMES.values():
        if isinstance(name, str) and fold_name(name) == fold_name(game.id):
            return game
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
