"""`facedown.game`: makes a whole game of one function."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar, cast

from facedown.authoring.bots.catalog import SEARCHES, SUMMARIES, greedy
from facedown.authoring.bots.trained import Edition, trained_bots
from facedown.authoring.learning.arrays import encoding_of
from facedown.authoring.referee import AuthoredReferee
from facedown.authoring.rules import limits
from facedown.authoring.rules.options import Definition
from facedown.authoring.rules.version import version_of
from facedown.authoring.rules.version_1 import first_digest
from facedown.authoring.view import AuthoredView
from facedown.base.text import fold_name, quote
from facedown.engine.arrays import Encoding
from facedown.engine.loading import MODULE
from facedown.engine.registry import OWN, register
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError
from facedown.search.skills import SkilledGame

_Rules = Callable[..., Generator[Any, Any, Any]]
_Policy = TypeVar("_Policy", bound=Callable[[Any], str])
_Features = TypeVar("_Features", bound=Callable[[Any], Mapping[Any, Any]])
_LONGEST_DOCSTRING = 20_000


class DeclaredRules(Protocol):
    """The author's own function, which has gained two decorators."""

    def __call__(self, *arguments: Any, **options: Any) -> Generator[Any, Any, Any]: ...

    def policy(self, choose: _Policy) -> _Policy:
        """Adds a simple player, which is given an observation and returns one of its moves."""

    def features(self, describe: _Features) -> _Features:
        """Adds facts for training to learn from: a dict by name, or by a name and a move."""


@dataclass(frozen=True, eq=False, kw_only=True)
class AuthoredGame(SkilledGame):
    """Only its views, referees and bots run the author's code."""

    definition: Definition
    edition: Edition

    @property
    def field(self) -> str:
        return OWN

    def players(self, rules: Any) -> int:
        return self.definition.setup(rules).seats

    def rules_for(self, players: int) -> dict[str, Any]:
        return {"options": {"players": players}}

    def sides(self, rules: Any) -> tuple[int, ...]:
        return self.definition.setup(rules).sides

    def encoding_under(self, rules: Any) -> Encoding:
        return encoding_of(self.definition, rules.SerializeToString(deterministic=True))

    def options_in(self, rules: Mapping[str, Any]) -> Mapping[str, Any]:
        # A message stores every number as a float.
        return dict(json.loads(json.dumps(rules.get("options", {})), parse_float=_number))

    def takes_text(self, option: str) -> bool:
        defaults = self.definition.defaults.items()
        return any(fold_name(name) == fold_name(option) and type(v) is str for name, v in defaults)


def game(
    seats: int | Sequence[int],
    sides: Sequence[int] | Mapping[int, Sequence[int]] | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    goal: Literal["win", "score"] | None = None,
    lowest_wins: bool = False,
    version: str | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> Callable[[_Rules], DeclaredRules]:
    """Registers a generator function as a game, under its name. Its docstring is how to play.

    `seats` is a count, or several with the default first. `sides` gives each seat's side, or those
    by seat count. `options` are the function's keywords, with their defaults. Bots play for the
    `goal`: to win, or for their expected score, as they always do with one side. `version` names
    the rules, in place of a digest of their code. `weights` is the folder that `facedown train`
    writes, from that of this file. The function gains the decorators `.policy` and `.features`.
    """
    if callable(seats):
        raise InvalidArgumentError("is required: write @facedown.game(seats=2)", "seats")

    if not isinstance(weights, str | os.PathLike | None):
        raise InvalidArgumentError(f"must be a folder's name, not {quote(weights)}", "weights")

    declarer = sys._getframe(1).f_globals
    home = Path(declarer.get("__file__") or "-").resolve().parent
    carried = None if weights is None else home / Path(weights).expanduser()

    def define(function: _Rules) -> DeclaredRules:
        if not inspect.isfunction(function):
            raise InvalidArgumentError(f"a game must be a function, not {type(function).__name__}")
        if not any(map(inspect.isgeneratorfunction, (function, inspect.unwrap(function)))):
            raise InvalidArgumentError(
                "a game's function must ask for moves: write move = yield table.ask(seat, moves), "
                "or return (yield from helper(table))"
            )
        declared = (seats, sides, options)
        versions = [str(version)]
        if version is None:
            versions = [version_of(function, declared + ("lowest",) * bool(lowest_wins), declarer)]
            versions += [] if lowest_wins else [first_digest(function, declared)]
        definition = Definition(function, seats, sides, options or {}, versions, goal, lowest_wins)

        def add(role: Literal["policy", "features"], helper: _Policy) -> _Policy:
            nonlocal definition
            definition = definition.adding(role, helper)
            register(_game_of(definition, carried))
            return helper

        register(_game_of(definition, carried))
        vars(function).update(policy=partial(add, "policy"), features=partial(add, "features"))
        return cast(DeclaredRules, function)

    return define


def _game_of(definition: Definition, carried: Path | None) -> AuthoredGame:
    function, policy = definition.function, definition.policy
    policy_version = version_of(policy, definition.goal, {}) if policy else ""
    earlier = dict.fromkeys(definition.versions[1:], definition.version)
    if policy:
        earlier[first_digest(policy, None)] = policy_version
    features = version_of(definition.features, None, {}) if definition.features else ""
    edition = Edition(
        definition.id,
        tuple(definition.versions),
        definition.goal or "win",
        policy_version,
        features,
    )
    # A higher value is always better, so that of a low score is its negative.
    sign = -1 if definition.lowest_wins else 1
    score_name = "expected score" + ", negated" * definition.lowest_wins
    may_score = definition.goal == "score" or any(max(s) == 0 for s in definition.sides.values())
    return AuthoredGame(
        id=definition.id,
        title=definition.id.replace("_", " ").strip().title(),
        seat_counts=tuple(definition.sides),
        options=definition.summaries(),
        complete_rules=definition.complete_rules,
        parse_move=_parse_move,
        view=partial(AuthoredView, definition),
        referee=partial(AuthoredReferee, definition),
        value_name=score_name if may_score else GameSpec.value_name,
        top_score=lambda rules: sign if definition.setup(rules).plays_for_score else None,
        lowest_wins=definition.lowest_wins,
        greedy=greedy if policy else None,
        searches=SEARCHES,
        trained=partial(trained_bots, edition, carried),
        carried=carried,
        summaries=SUMMARIES,
        familiar=False,
        keeps_log=True,
        supervised=True,
        how_to_play=(inspect.getdoc(function) or "")[:_LONGEST_DOCSTRING],
        source=_source_of(function),
        version=definition.version,
        policy_version=policy_version,
        earlier_versions=earlier,
        read_options=definition.read_options,
        definition=definition,
        edition=edition,
    )


def _number(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _parse_move(text: str) -> str:
    if not 0 < len(text) <= limits.MAX_NAME:
        raise InvalidArgumentError(f"{quote(text)} is not a move", "move")
    return text


def _source_of(function: Any) -> str | None:
    module = inspect.unwrap(function).__globals__
    if module.get("__package__") and module.get("__spec__"):
        return f"{MODULE}{module['__spec__'].name}"
    return str(Path(module["__file__"]).resolve()) if module.get("__file__") else None
