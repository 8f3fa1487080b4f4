"""A match in the terminal as `play --save` keeps it: a record, and what it takes to go on."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from facedown.base.reading import parse_json, read_message
from facedown.base.text import quote
from facedown.engine.match import (
    MAX_RECORD_BYTES,
    Match,
    new_match,
    require_as_recorded,
    restore,
)
from facedown.engine.registry import GAMES, complete_rules
from facedown.errors import InvalidArgumentError
from facedown.search.seeds import derive
from facedown.v1.bot_service_pb2 import Bot, GetMoveRequest

SESSION_VERSION = 1


@dataclass(frozen=True)
class Session:
    match: Match
    seed: int
    seat: int
    level: str | None
    budget: Mapping[str, int]

    @classmethod
    def new(cls, game: str, rules: object, choices: Mapping[str, Any]) -> Self:
        """`choices` has those of the other fields that the person gave."""
        choices = _usual() | dict(choices)
        return cls(new_match(game, seed=choices["seed"], rules=rules), **choices)

    @classmethod
    def resume(cls, data: bytes, game: str, rules: object, choices: Mapping[str, Any]) -> Self:
        """Only the bots may be chosen anew. A bare record goes on with a new seed."""
        record = parse_json(data, MAX_RECORD_BYTES)
        if not isinstance(record, dict) or "moves" not in record:
            raise InvalidArgumentError("is not a file that `facedown play` saved")
        saved = _read_choices(record.pop("play")) if "play" in record else {}
        match = restore(record)
        if record.keys() != match.record().keys():
            raise InvalidArgumentError("is not a file that `facedown play` saved")
        if match.game != game:
            raise _mismatch(f"is of {match.game}")
        if match.over:
            raise _mismatch("is over: `facedown review` reads it")
        require_as_recorded(match, record)
        if rules and complete_rules(GAMES[game], rules) != getattr(match.rules, GAMES[game].field):
            raise _mismatch("has other rules")
        for key in saved.keys() & choices.keys() & {"seed", "seat"}:
            if saved[key] != choices[key]:
                raise _mismatch(f"has {key} {saved[key]}")
        choices = _usual() | saved | dict(choices)
        if choices["seed"] < 0:
            raise InvalidArgumentError("must be 0 or more", "seed")
        return cls(restore(record, choices["seed"]), **choices)

    @property
    def bot(self) -> Bot:
        settings = {"name": self.level, "seed": derive(self.seed, "bots"), **self.budget}
        return read_message({"bot": settings}, GetMoveRequest).bot

    @property
    def follows_seed(self) -> bool:
        """Whether the seed gave the first deal too."""
        dealt = new_match(self.match.game, seed=self.seed, rules=self.match.rules).record()
        return bool(dealt["chance"].items() <= self.match.record()["chance"].items())

    def to_json(self) -> str:
        choices = {key: getattr(self, key) for key in _usual()}
        return json.dumps(self.match.record() | {"play": {"version": SESSION_VERSION} | choices})


def _usual() -> dict[str, Any]:
    return {"seed": secrets.randbelow(10**9), "seat": 0, "level": None, "budget": {}}


def _read_choices(saved: object) -> dict[str, Any]:
    match saved:
        case {"version": version} if version != SESSION_VERSION:
            reason = f"is {quote(version)}, and this release reads version {SESSION_VERSION}"
            raise InvalidArgumentError(reason, "play.version")
        case {"seed": int(seed), "seat": int(seat), "level": level, "budget": dict(budget)}:
            return {"seed": seed, "seat": seat, "level": level, "budget": budget}
    raise InvalidArgumentError("must hold a seed, a seat, a level and a budget", "play")


def _mismatch(what: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"the match in this file {what}. For a new match, name a new file")
