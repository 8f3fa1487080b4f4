"""What an author has declared of a game, and the options of one match of it."""

import copy
import inspect
import json
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from google.protobuf.json_format import MessageToDict

from facedown.authoring.rules import limits, table
from facedown.base.reading import read_message
from facedown.base.text import fold, fold_name, quote, suggest
from facedown.engine.registry import OWN
from facedown.errors import InvalidArgumentError, RulesError
from facedown.v1.own_pb2 import OwnRules

_PLAYERS = "players"
_LARGEST_WHOLE = 2**53
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Setup:
    """All that a run of the rules needs."""

    function: Any
    policy: Callable[[Any], str] | None
    features: Callable[[Any], Any] | None
    options: dict[str, Any]
    seats: int
    sides: tuple[int, ...]
    side_count: int
    rules: OwnRules
    plays_for_score: bool
    lowest_wins: bool
    start: Callable[[Any], object] = table.start


class Definition:
    def __init__(
        self,
        function: Any,
        seats: Any,
        sides: Any,
        options: Mapping[str, Any],
        versions: list[str],
        goal: str | None,
        lowest_wins: bool,
    ) -> None:
        """`versions` all name these rules. New data gets the first."""
        self.function, self.id = function, str(function.__name__)
        self.version, self.versions = versions[0], versions
        self.policy: Callable[[Any], str] | None = None
        self.features: Callable[[Any], Any] | None = None
        if not self.id.isidentifier() or len(self.id) > 64:
            raise InvalidArgumentError("a game needs a function with a name of 1 to 64 characters")
        self.sides = {count: _read_sides(sides, count) for count in _read_counts(seats)}
        self.defaults = _read_defaults(options)
        if goal not in (None, "win", "score"):
            raise InvalidArgumentError(f'must be "win" or "score", not {quote(goal)}', "goal")
        if type(lowest_wins) is not bool:
            raise InvalidArgumentError("must be True or False", "lowest_wins")
        self.goal, self.lowest_wins = goal, lowest_wins
        # The function may ask for it, though `table.seats` says the same.
        takes_players = _PLAYERS in {*self.defaults, *inspect.signature(function).parameters}
        self._keywords = {*self.defaults, *[_PLAYERS] * takes_players}
        self.defaults[_PLAYERS] = next(iter(self.sides))
        try:
            inspect.signature(function).bind(None, **dict.fromkeys(self._keywords))
        except TypeError as error:
            reason = f"{self.id} must take the table, and each option as a keyword: {error}"
            raise InvalidArgumentError(reason, "options") from None

    def adding(self, role: Literal["policy", "features"], function: Callable[[Any], Any]) -> Self:
        if not inspect.isfunction(function):
            raise InvalidArgumentError("must be a function of an observation", role)
        other = copy.copy(self)
        setattr(other, role, function)
        return other

    def summaries(self) -> dict[str, str]:
        summaries = {
            name: f"{_kind_of(value).capitalize()}. Default: {json.dumps(value)}."
            for name, value in self._offered(self.defaults).items()
        }
        if _PLAYERS in summaries:
            summaries[_PLAYERS] = f"The number of players: {self._counts()}."
        return summaries

    def read_options(self, given: Mapping[str, Any]) -> OwnRules:
        """Takes options by name, the JSON form of a rules message, or that with more options."""
        for wrapper in (OWN, self.id):
            if set(given) == {wrapper} - set(self.defaults) and given:
                given = given[wrapper]
        if not isinstance(given, Mapping):
            raise InvalidArgumentError(f"must be an object, not {quote(given)}")
        options, heading = dict(given), {}
        if "game" in options or set(options) == {"options"} - set(self.defaults):
            heading = {key: options.pop(key, None) for key in ("game", "version")}
            listed = options.pop("options", {})
            options = {**listed, **options} if isinstance(listed, Mapping) else listed
        try:
            return read_message(heading | {"options": options}, OwnRules)
        except InvalidArgumentError as error:
            raise InvalidArgumentError(error.reason, error.field.removeprefix("options.")) from None

    def complete_rules(self, rules: OwnRules) -> OwnRules:
        return self.setup(rules).rules

    def setup(self, rules: OwnRules) -> Setup:
        if rules.game and fold_name(rules.game) != fold_name(self.id):
            raise InvalidArgumentError(f"are those of another game than {self.id}", "rules")
        if rules.version not in ("", *self.versions):
            raise RulesError(
                f"the rules of {self.id} have changed: this was made under version "
                f"{quote(rules.version)}, and {self.version!r} is loaded. Nothing is lost: load "
                "the earlier file, or give the game that version if it still plays the same"
            )
        names = {fold_name(name): name for name in self.defaults}
        values = copy.deepcopy(self.defaults)
        try:
            given = MessageToDict(rules.options)
        except ValueError:
            raise InvalidArgumentError("must hold finite numbers only", "rules.options") from None
        for key, value in sorted(given.items()):
            name = key if key in values else names.get(fold_name(key))
            if name is None:
                reason = f"is not an option: {suggest(key, self._offered(values))}"
                raise InvalidArgumentError(reason, "rules." + quote(key).strip("'"))
            if value is not None:
                values[name] = _like(self.defaults[name], value, f"rules.{name}")
        if (seats := values[_PLAYERS]) not in self.sides:
            raise InvalidArgumentError(f"must be {self._counts()}, not {seats}", "rules.players")
        complete = OwnRules(game=self.id, version=self.version)
        complete.options.update(json.loads(json.dumps(self._offered(values))))
        options = {name: value for name, value in values.items() if name in self._keywords}
        sides = self.sides[seats]
        return Setup(
            self.function,
            self.policy,
            self.features,
            options,
            seats,
            sides,
            max(sides) + 1,
            complete,
            # One side always wins.
            self.goal == "score" or max(sides) == 0,
            self.lowest_wins,
        )

    def _offered(self, values: Mapping[str, Any]) -> dict[str, Any]:
        has_choice = len(self.sides) > 1
        return {name: value for name, value in values.items() if name != _PLAYERS or has_choice}

    def _counts(self) -> str:
        return " or ".join(map(str, sorted(self.sides)))


def _read_counts(seats: Any) -> list[int]:
    counts = list(seats) if isinstance(seats, Sequence) else [seats]
    if not counts or any(type(n) is not int or not 1 <= n <= limits.MAX_SEATS for n in counts):
        reason = f"must be a count from 1 to {limits.MAX_SEATS}, or a list of such counts"
        raise InvalidArgumentError(f"{reason}, not {quote(seats)}", "seats")
    return counts


def _read_sides(sides: Any, seats: int) -> tuple[int, ...]:
    given = sides.get(seats) if isinstance(sides, Mapping) else sides
    if given is None:
        return tuple(range(seats))
    listed = tuple(given[:seats]) if isinstance(given, Sequence) else ()
    is_whole = len(listed) == seats and all(type(side) is int for side in listed)
    if not is_whole or set(listed) != set(range(len(set(listed)))):
        reason = f"must give each of {seats} seats a side, counting from 0, as in [0, 1, 0, 1]"
        raise InvalidArgumentError(reason, "sides")
    return listed


def _read_defaults(options: Any) -> dict[str, Any]:
    if not isinstance(options, Mapping):
        raise InvalidArgumentError('must be names and defaults, as in {"tricks": 13}', "options")
    for name, value in options.items():
        if not (isinstance(name, str) and name.isidentifier()) or name == "game":
            raise InvalidArgumentError(f"{quote(name)} cannot name an option", "options")
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError):
            reason = "must be a number, text, true or false, or a list or dict of those"
            raise InvalidArgumentError(reason, f"options.{name}") from None
    return copy.deepcopy(dict(options))


def _kind_of(default: Any) -> str:
    kinds = _KINDS | {list: "a list", tuple: "a list", dict: "an object"}
    return kinds.get(type(default), "any value")


def _like(default: Any, value: Any, field: str) -> Any:
    """A value from JSON or from a flag, as the type of the option's default."""
    if isinstance(default, dict):
        return _changed(default, value, field)
    if isinstance(default, list | tuple):
        if value == json.loads(json.dumps(default)):
            return default
        items = value if isinstance(value, list) else [value]
        like = _typical(default)
        return type(default)(_like(like, item, f"{field}[{i}]") for i, item in enumerate(items))
    kind, read = type(default), value
    if isinstance(value, str) and kind in (bool, int, float):
        try:
            read = json.loads(fold(value))
        except (ValueError, RecursionError):
            read = None
    is_number = type(read) in (int, float) and abs(read) <= _LARGEST_WHOLE
    if is_number and (kind is float or read == math.floor(read)):
        read = float(read) if kind is float else str(int(read)) if kind is str else int(read)
    if kind in _KINDS and (type(read) is not kind or (kind in (int, float) and not is_number)):
        raise InvalidArgumentError(f"must be {_KINDS[kind]}, not {quote(value)}", field)
    return _like(type(read)(), read, field) if isinstance(read, list | dict) else read


def _changed(default: dict[Any, Any], entries: Any, field: str) -> dict[Any, Any]:
    """JSON turns keys into text, and a message gives them in another order in each process."""
    if not isinstance(entries, dict):
        raise InvalidArgumentError(f"must be an object, not {quote(entries)}", field)
    keys = dict(zip(json.loads(json.dumps(default)), default, strict=False))
    has_numbers = set(map(type, default)) == {int}
    changed = dict(default)
    for text, value in sorted(entries.items()):
        place = f"{field}.{quote(text)[1:-1]}"
        key = keys.get(text, _like(0, text, place) if has_numbers else text)
        changed[key] = _like(default.get(key, _typical(default.values())), value, place)
    return changed


def _typical(items: Collection[Any]) -> Any:
    """One that stands for the type of all, or None. It adds no entries to another dict."""
    first = next(iter(items)) if len(set(map(type, items))) == 1 else None
    return {} if isinstance(first, dict) else first
