"""Everything that decides a tournament's result, checked. Where it runs is no part of that."""

import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict

from facedown.arena.entrants import Entrant, read_entrant
from facedown.arena.schedule import Lineup, Schedule
from facedown.arena.values import flag, known_keys, number, whole
from facedown.base.text import quote
from facedown.base.version import __version__
from facedown.engine.registry import complete_rules, find_game
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError
from facedown.search.bots import carried_weights, check_bot
from facedown.search.seeds import derive

DEFAULT_DEALS = 100
DEFAULT_SPRT_DEALS = 20_000
DEFAULT_MOVE_TIMEOUT_MS = 5000
MAX_BOTS = 32
_GUESSABLE_SEEDS = 2**32


@dataclass(frozen=True)
class SprtBounds:
    """H0: the first bot is `elo0` stronger than the second. H1: it is `elo1` stronger."""

    elo0: float = 0.0
    elo1: float = 20.0
    alpha: float = 0.05
    beta: float = 0.05


@dataclass(frozen=True)
class Settings:
    game: str
    rules: Mapping[str, Any]
    entrants: tuple[Entrant, ...]
    partner: Entrant | None
    schedule: Schedule
    deals: int
    seed: int
    move_timeout_ms: int
    sprt: SprtBounds | None
    source: str = ""
    """Where another process finds an authored game. The rules hold its version."""
    policy: str = ""
    """The version of that game's policy."""
    seed_given: bool = True
    """If not, the seed was drawn in secret, and gives way to the one that a folder holds."""

    @property
    def bots(self) -> tuple[Entrant, ...]:
        """The entrants and then the partner, as the schedule numbers them."""
        return (*self.entrants, self.partner) if self.partner else self.entrants

    @property
    def edition(self) -> tuple[str, str, str, str]:
        """What `load_game` takes, for an authored game."""
        return self.game, self.source, self.rules["version"], self.policy

    @property
    def matches(self) -> int:
        return self.deals * self.schedule.matches_per_deal

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "rules": self.rules,
            "bots": [_entrant_json(entrant) for entrant in self.entrants],
            "partner": _entrant_json(self.partner) if self.partner else None,
            "gauntlet": self.schedule.gauntlet,
            "deals": self.deals,
            "seed": self.seed,
            "moveTimeoutMs": self.move_timeout_ms,
            "sprt": asdict(self.sprt) if self.sprt else None,
            "facedown": __version__,
        } | ({"policy": self.policy} if self.policy else {})

    @cached_property
    def digest(self) -> str:
        return digest_of(self.to_json())

    @cached_property
    def id(self) -> str:
        """What the records know their tournament by. More deals do not change it."""
        return digest_of(self.to_json() | {"deals": None, "facedown": None})

    def without_imports(self) -> "Settings":
        """As a folder has them that was stored with no digest of what a function imports."""
        entrants = tuple(replace(entrant, imports="") for entrant in self.entrants)
        partner = self.partner and replace(self.partner, imports="")
        return replace(self, entrants=entrants, partner=partner)

    def lineup_of(self, match: int) -> tuple[int, Lineup]:
        """A match's deal, and who sits where."""
        deal, slot = divmod(match, self.schedule.matches_per_deal)
        return deal, self.schedule.lineups(self.seed, deal)[slot]

    def bot_seed(self, label: str, turn: int) -> int:
        """It tells nothing of the cards, nor of the seed that another seat's bot gets."""
        # Anyone can find a small seed by trial, so it loses nothing by the plain count that stored
        # tournaments have.
        if self.seed < _GUESSABLE_SEEDS:
            return derive(self.seed, f"bots/{label}") % 2**52 + turn
        return derive(self.seed, f"bots/{label}/{turn}") % 2**52

    def seated(self, lineup: Lineup) -> tuple[str, ...]:
        """The name at each seat."""
        return tuple(self.bots[bot].name for bot in lineup.bots)


def digest_of(settings: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]


def read_settings(
    *,
    game: Any = None,
    bots: object = None,
    deals: object = None,
    seed: object = None,
    rules: object = None,
    partner: object = None,
    gauntlet: object = False,
    sprt: object = False,
    move_timeout_ms: object = None,
    home: Path | None = None,
) -> Settings:
    if game is None:
        raise InvalidArgumentError("is required", "game")
    spec = find_game(game)
    complete = complete_rules(spec, rules)
    if spec.supervised and not spec.source:
        raise InvalidArgumentError(
            "runs in other processes, so it must be written in a file", "game"
        )
    sides = spec.sides(complete)
    home = (home or Path()).resolve()
    entrants = _read_entrants(spec, bots, home)
    helper = None
    if partner is not None:
        if len(set(sides)) == len(sides) or len(set(map(sides.count, sides))) > 1:
            raise InvalidArgumentError("needs a game that is played in equal teams", "partner")
        helper = _read_bot(spec, partner, home, None, "partner")
        helper = replace(helper, name=f"{helper.name} (partner)")
        if any(entrant.name == helper.name for entrant in entrants):
            raise InvalidArgumentError("has the name of an entrant", "partner")
    bounds = _read_sprt(sprt)
    if bounds and len(entrants) != 2:
        raise InvalidArgumentError(f"compares two bots, not {len(entrants)}", "sprt")
    if deals is None:
        deals = DEFAULT_SPRT_DEALS if bounds else DEFAULT_DEALS
    return Settings(
        game=spec.id,
        rules=json.loads(json.dumps(MessageToDict(complete), sort_keys=True)),
        entrants=entrants,
        partner=helper,
        schedule=Schedule(sides, len(entrants), flag(gauntlet, "gauntlet"), helper is not None),
        deals=whole(deals, 1, 10**9, "deals"),
        seed=secrets.randbits(64) if seed is None else whole(seed, 0, 2**128, "seed"),
        move_timeout_ms=read_move_timeout(move_timeout_ms),
        sprt=bounds,
        source=spec.source or "",
        policy=spec.policy_version,
        seed_given=seed is not None,
    )


def read_move_timeout(value: object) -> int:
    given = DEFAULT_MOVE_TIMEOUT_MS if value is None else value
    return whole(given, 1, 3_600_000, "move_timeout_ms")


def _entrant_json(entrant: Entrant) -> dict[str, str]:
    digests = {"source": entrant.source, "imports": entrant.imports}
    return {"name": entrant.name, "bot": entrant.spec} | {k: v for k, v in digests.items() if v}


def _read_bot(game: GameSpec, bot: object, home: Path, name: str | None, field: str) -> Entrant:
    try:
        entrant = read_entrant(bot, home, name)
        if entrant.kind == "builtin":
            spec = check_bot(game, entrant.request_bot(), entrant.weights(game.id))
            if "weights" not in entrant.options and (folder := carried_weights(game, spec.name)):
                entrant = entrant.with_weights(folder)
        if entrant.kind == "openspiel" and not game.twin:
            raise InvalidArgumentError(f"OpenSpiel has no {game.title}")
    except InvalidArgumentError as error:
        setting = "" if error.field == "bot.name" else error.field.removeprefix("bot.")
        raise InvalidArgumentError(error.reason, setting).within(field) from None
    return entrant


def _read_entrants(game: GameSpec, bots: object, home: Path) -> tuple[Entrant, ...]:
    given: list[tuple[Any, object]] = []
    if isinstance(bots, Mapping):
        given = list(bots.items())
    elif isinstance(bots, Sequence) and not isinstance(bots, str):
        given = [(None, bot) for bot in bots]
    if not 2 <= len(given) <= MAX_BOTS:
        raise InvalidArgumentError(f"give a list of 2 to {MAX_BOTS} bots", "bots")
    entrants: dict[str, Entrant] = {}
    for index, (name, bot) in enumerate(given):
        entrant = _read_bot(game, bot, home, name, f"bots[{index}]")
        unique, copy = entrant.name, 1
        while unique in entrants:
            copy += 1
            unique = f"{entrant.name} #{copy}"
        entrants[unique] = replace(entrant, name=unique)
    return tuple(entrants.values())


def _read_sprt(sprt: object) -> SprtBounds | None:
    if not isinstance(sprt, Mapping):
        return SprtBounds() if sprt is not None and flag(sprt, "sprt") else None
    ranges = {"elo0": (-800, 800), "elo1": (-800, 800), "alpha": (1e-6, 0.4), "beta": (1e-6, 0.4)}
    try:
        given = known_keys(sprt.items(), ranges)
        bounds = SprtBounds(**{key: number(given[key], *ranges[key], key) for key in given})
        if bounds.elo1 <= bounds.elo0:
            raise InvalidArgumentError(f"must be above elo0, which is {quote(bounds.elo0)}", "elo1")
    except InvalidArgumentError as error:
        raise error.within("sprt") from None
    return bounds
