"""Finds the games, and the way from a message to the game that it belongs to."""

import time
import warnings
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from facedown.base.reading import MAX_MESSAGE_BYTES, parse_json, read_message
from facedown.base.requests import MAX_LOG_BYTES
from facedown.base.text import fold_name, quote
from facedown.engine.spec import GameSpec, View
from facedown.errors import InvalidArgumentError
from facedown.v1.game_pb2 import Observation, Rules

OWN = "own"
"""The field that all authored games share."""
_FIELDS = [field.name for field in Observation.DESCRIPTOR.oneofs_by_name["game"].fields]
_FOLDED_FIELDS = set(map(fold_name, _FIELDS))
BUILT_IN = tuple(name for name in _FIELDS if name != OWN)
"""A game's field in the messages is also the name of its folder."""

_registered: dict[str, GameSpec] = {}
_offered = BUILT_IN
_is_packed = False


def use_packed(games: Collection[str]) -> None:
    """For an engine that was packed with only these built-in games, and has none installed."""
    global _offered, _is_packed
    _offered, _is_packed = tuple(name for name in BUILT_IN if name in games), True


@cache
def _built_in(name: str) -> GameSpec:
    if name not in _offered:
        raise InvalidArgumentError(f"this engine has no {name}: choose {', '.join(GAMES)}", "game")
    game: GameSpec = import_module(f"facedown.games.{name}").GAME
    return game


@cache
def _import_installed() -> None:
    # Looking for them takes as long as a short search, so a built-in game never does.
    from importlib.metadata import entry_points

    for entry in entry_points(group="facedown.games"):
        try:
            entry.load()
        except Exception as error:
            warnings.warn(f"the games of {entry.value} are left out: {error!r}", stacklevel=1)


def authored_games() -> Mapping[str, GameSpec]:
    if not _is_packed:
        _import_installed()
    return _registered


def register(game: GameSpec) -> None:
    """It replaces an earlier game of its name, as a function that is defined again does."""
    if fold_name(game.id) in _FOLDED_FIELDS:
        raise InvalidArgumentError(f"{game.id} is a built-in name: rename the function")
    _registered[game.id] = game


class _Games(Mapping[str, GameSpec]):
    """By id. A game is imported when it is first wanted."""

    def __getitem__(self, name: str) -> GameSpec:
        return _built_in(name) if name in _offered else authored_games()[name]

    def __iter__(self) -> Iterator[str]:
        yield from _offered
        yield from list(authored_games())

    def __len__(self) -> int:
        return len(_offered) + len(authored_games())


GAMES = _Games()


def find_game(name: str, field: str = "game") -> GameSpec:
    if isinstance(name, str):
        if name in BUILT_IN:
            return _built_in(name)
        if name in _registered:
            return _registered[name]
        for known in GAMES:
            if fold_name(name) == fold_name(known):
                return GAMES[known]
    reason = f"{quote(name)} is not a game: choose {', '.join(GAMES)}, or give its file to --load"
    raise InvalidArgumentError(reason, field)


def message_limit() -> int:
    """The largest request. An authored game's observation is a whole log."""
    return MAX_LOG_BYTES if authored_games() else MAX_MESSAGE_BYTES


def json_key(field: str) -> str:
    return str(Observation.DESCRIPTOR.fields_by_name[field].json_name)


def read_observation(source: object) -> Observation:
    """Takes the message, or its JSON form as a dict, text or bytes."""
    is_long = isinstance(source, str | bytes | bytearray) and len(source) > MAX_MESSAGE_BYTES
    return read_message(source, Observation, message_limit() if is_long else MAX_MESSAGE_BYTES)


def game_of(message: Observation | Rules) -> GameSpec:
    """It runs none of an authored game's code."""
    field = message.WhichOneof("game")
    if field is None:
        keys = ", ".join(map(json_key, _FIELDS))
        raise InvalidArgumentError(f"names no game: give one of {keys}", "observation")
    if field != OWN:
        return _built_in(field)
    is_rules = isinstance(message, Rules)
    path = "rules.own.game" if is_rules else "own.rules.game"
    game = find_game(
        message.own.game if isinstance(message, Rules) else message.own.rules.game, path
    )
    if game.field != OWN:
        raise InvalidArgumentError(f"{game.id} is built in, and has a field of its own", path)
    return game


def open_view(observation: Observation, *, trusted: bool = False) -> View:
    """Checks an observation. Errors name fields from its root, as in `hasp.hand[0]`.

    One that is `trusted` has just come from a `Match`, and is spared the slow checks.
    """
    game, began = game_of(observation), time.monotonic()
    try:
        view = game.view(getattr(observation, game.field))
        if not trusted:
            view.verify()
    except InvalidArgumentError as error:
        raise error.within(json_key(game.field)) from None
    view.reading_seconds = time.monotonic() - began
    return view


def complete_rules(game: GameSpec, rules: object = None, players: int | None = None) -> Any:
    """The game's own rules message, checked and with every default.

    `rules` is that message, a `Rules` that holds it, the JSON form of either, or None. `players`
    is the default number of seats, in a game that has a choice.
    """
    message_type = type(getattr(Rules(), game.field))
    try:
        rules = parse_json(rules) if isinstance(rules, str | bytes) else rules
        if game.read_options and isinstance(rules, Mapping):
            given = game.read_options(rules)
        elif isinstance(rules, Rules) or _names_a_game(rules):
            wrapped = read_message(rules, Rules)
            if wrapped.WhichOneof("game") not in (None, game.field):
                raise InvalidArgumentError(f"are those of another game than {game.id}")
            given = getattr(wrapped, game.field)
        else:
            given = message_type() if rules is None else read_message(rules, message_type)
    except InvalidArgumentError as error:
        raise error.within("rules") from None
    if players is not None and len(game.seat_counts) > 1:
        seated = message_type(**game.rules_for(players))
        seated.MergeFrom(given)
        given = seated
    return game.complete_rules(given)


def _names_a_game(rules: object) -> bool:
    return isinstance(rules, Mapping) and any(
        isinstance(key, str) and fold_name(key) in _FOLDED_FIELDS for key in rules
    )
