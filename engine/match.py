"""A match: it checks each move, gives each seat its observation, and keeps a record."""

import copy
import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from google.protobuf.json_format import MessageToDict

from facedown.base.text import quote
from facedown.engine.chance import Chance
from facedown.engine.registry import complete_rules, find_game
from facedown.engine.stepping import Stepper, is_whole
from facedown.errors import FacedownError, FailedPreconditionError, InvalidArgumentError
from facedown.v1.game_pb2 import Observation, Rules

RECORD_VERSION = 1
# Room for the longest match of a user's game, with the longest names, each letter escaped.
MAX_RECORD_BYTES = 64 << 20


class Match(Stepper):
    """One match, with every hidden card. Start one with `new_match`; hand bots observations."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle plays on with the same luck."""
        return restore, (self.record(), self._chance.seed)

    @property
    def game(self) -> str:
        return self._game.id

    @property
    def rules(self) -> Rules:
        """With every default filled in."""
        return Rules(**{self._game.field: self._rules})

    @property
    def seats(self) -> int:
        return len(self._referee.sides)

    @property
    def sides(self) -> tuple[int, ...]:
        """The side that each seat plays for."""
        return self._referee.sides

    @property
    def round(self) -> int:
        """How many rounds came before the present one."""
        return self._referee.round

    @property
    def scores(self) -> list[int]:
        """By side."""
        return self._referee.scores()

    @property
    def winners(self) -> list[int]:
        """The seats that won or share the win. Empty until the match is over."""
        return self._referee.winners()

    def observation(self, seat: int) -> Observation:
        observation = Observation()
        self._referee.observe(self._checked(seat), getattr(observation, self._game.field))
        return observation

    def previous_round(self, seat: int) -> Observation:
        """What the seat saw at the end of the round before this one."""
        if not self.round:
            raise FailedPreconditionError("no round came before this one")
        observation = Observation()
        self._referee.observe_previous_round(
            self._checked(seat), getattr(observation, self._game.field)
        )
        return observation

    def record(self) -> dict[str, Any]:
        """The match so far as JSON data, hidden cards included. It replays without the seed."""
        return {
            "version": RECORD_VERSION,
            "game": self.game,
            "rules": MessageToDict(self._rules),
            "chance": {event: copy.copy(outcome) for event, outcome in self._chance.log.items()},
            "moves": [[seat, move] for seat, move in self.moves],
            "over": self.over,
            "scores": self.scores,
            "winners": self.winners,
        }

    def _is_secret(self, seat: int) -> bool:
        return self._referee.is_secret(seat)


def new_match(game: str, *, seed: int | None = None, rules: object = None) -> Match:
    """Deals a match. `rules` is the game's rules message or its JSON form, as a dict."""
    spec = find_game(game)
    if seed is None:
        seed = secrets.randbits(128)
    if not is_whole(seed) or seed < 0:
        raise InvalidArgumentError(f"must be a whole number, 0 or more, not {quote(seed)}", "seed")
    return Match(spec, complete_rules(spec, rules), Chance(int(seed)))


def replay(record: object, seed: int | None = None) -> Iterator[tuple[Match, int, str]]:
    """Yields the match before each recorded move, with the seat and the move, and checks it all.

    The one match is played on after each step. Luck that the record lacks comes from `seed`.
    """
    match, checked = _begin(record, seed)
    yield from _steps(match, checked)


def restore(record: object, seed: int | None = None) -> Match:
    """The match at the end of a record. Only with its `seed` can an unfinished one go on."""
    match, checked = _begin(record, seed)
    for _ in _steps(match, checked):
        pass
    return match


def require_as_recorded(match: Match, record: Mapping[str, Any]) -> None:
    """For a match that is to go on from its own `record()`: it must stand just where it stood."""
    for field, found in match.record().items():
        # The rules' own reader checks them, and fills in options that have been added since.
        if field != "rules" and record.get(field) != found:
            raise InvalidArgumentError("is not what the rules now make of the moves", field)


def _begin(record: object, seed: int | None) -> tuple[Match, Mapping[str, Any]]:
    if not isinstance(record, Mapping):
        raise InvalidArgumentError("must be a JSON object", "record")
    version = record.get("version")
    if type(version) is not int or version != RECORD_VERSION:
        reason = f"is {quote(version)}, and this release reads version {RECORD_VERSION}"
        raise InvalidArgumentError(reason, "version")
    for field, kind in (("rules", Mapping), ("chance", Mapping), ("moves", list)):
        if not isinstance(record.get(field), kind):
            raise InvalidArgumentError(
                f"must be {'a list' if kind is list else 'an object'}", field
            )
    spec = find_game(record.get("game", ""))
    rules = complete_rules(spec, record["rules"])
    return Match(spec, rules, Chance(seed, record["chance"])), record


def _steps(match: Match, record: Mapping[str, Any]) -> Iterator[tuple[Match, int, str]]:
    for index, entry in enumerate(record["moves"]):
        field = f"moves[{index}]"
        if not (isinstance(entry, list) and [type(part) for part in entry] == [int, str]):
            raise InvalidArgumentError("must be a seat and a move", field)
        seat, text = entry
        try:
            move = match._game.parse_move(text)
            if move not in match.legal_moves(seat):
                match.play(move, seat)
        except FacedownError as error:
            raise InvalidArgumentError(error.reason, field) from None
        yield match, seat, move
        match.play(move, seat)
    for field, found in (
        ("over", match.over),
        ("scores", match.scores),
        ("winners", match.winners),
    ):
        if record.get(field) != found:
            reason = f"is {quote(record.get(field))} in the record, but the moves give {found}"
            raise InvalidArgumentError(reason, field)
    # An unfinished record may hold the luck of moves to come.
    if match.over and (unused := record["chance"].keys() - match._chance.log.keys()):
        reason = f"holds {quote(min(map(str, unused)))}, which the moves do not lead to"
        raise InvalidArgumentError(reason, "chance")
