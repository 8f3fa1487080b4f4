"""A match: it checks each move, gives each seat its observation, and keeps a record."""

import copy
import secrets
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, TypeGuard

from google.protobuf.json_format import MessageToDict

from facedown.base.errors import (
    FacedownError,
    FailedPreconditionError,
    GameOverError,
    IllegalMoveError,
    InvalidArgumentError,
    NotYourTurnError,
    RulesError,
)
from facedown.base.text import quote
from facedown.engine.chance import Chance
from facedown.engine.registry import complete_rules, find_game
from facedown.engine.spec import GameSpec
from facedown.engine.typed import read_move
from facedown.v1.game_pb2 import Observation, Rules

RECORD_VERSION = 1


class Match:
    """One match, with every hidden card. Start one with `new_match`; hand bots observations."""

    def __init__(self, game: GameSpec, rules: Any, chance: Chance) -> None:
        self._game = game
        self._rules = rules
        self._chance = chance
        self._referee = game.referee(rules, chance)
        self._moves: list[tuple[int, str]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle plays on with the same luck."""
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
    def to_move(self) -> tuple[int, ...]:
        """The seats that may move now: two at a tip-off, none once the match is over."""
        return self._referee.to_move()

    @property
    def over(self) -> bool:
        return not self._referee.to_move()

    @property
    def turn(self) -> int:
        """The seat to move, or the first of them."""
        seats = self._referee.to_move()
        if not seats:
            raise GameOverError("the match is over, so there is no move to make")
        return seats[0]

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

    @property
    def moves(self) -> list[tuple[int, str]]:
        """Every move so far with its seat, including a tip-off card not yet revealed."""
        return list(self._moves)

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

    def legal_moves(self, seat: int | None = None) -> list[str]:
        return sorted(self._referee.legal_moves(self._mover(seat)))

    def play(self, move: str, seat: int | None = None) -> None:
        """Makes a move for `seat`, by default `turn`. A refused move changes nothing."""
        seat = self._mover(seat)
        if not isinstance(move, str):
            raise InvalidArgumentError(f"must be text, not {quote(move)}", "move")
        legal = self._referee.legal_moves(seat)
        if (
            move not in legal
            and (move := read_move(move, self._game.parse_move, legal)) not in legal
        ):
            # Listing the legal moves here would put the seat's hand in somebody's log.
            raise IllegalMoveError(f"{move} is not one of seat {seat}'s legal moves now", "move")
        try:
            self._referee.play(seat, legal[move])
        except (InvalidArgumentError, RulesError):
            # Luck that a record lacks, or a fault in a user's rules, shows only halfway through.
            self._rewind()
            raise
        self._moves.append((seat, move))

    def record(self) -> dict[str, Any]:
        """The match so far as JSON data, hidden cards included. It replays without the seed."""
        return {
            "version": RECORD_VERSION,
            "game": self.game,
            "rules": MessageToDict(self._rules),
            "chance": copy.deepcopy(self._chance.log),
            "moves": [[seat, move] for seat, move in self._moves],
            "over": self.over,
            "scores": self.scores,
            "winners": self.winners,
        }

    def _is_secret(self, seat: int) -> bool:
        return self._referee.is_secret(seat)

    def _length(self) -> int:
        return len(self._moves)

    def _rewind(self) -> None:
        self._chance.log.clear()
        self._referee = self._game.referee(self._rules, self._chance)
        for seat, move in self._moves:
            self._referee.play(seat, self._referee.legal_moves(seat)[move])

    def _checked(self, seat: int) -> int:
        if not _is_whole(seat) or not 0 <= seat < self.seats:
            reason = f"must be from 0 to {self.seats - 1}, not {quote(seat)}"
            raise InvalidArgumentError(reason, "seat")
        return int(seat)

    def _mover(self, seat: int | None) -> int:
        turn = self.turn
        if seat is None:
            return turn
        if (seat := self._checked(seat)) not in self._referee.to_move():
            raise NotYourTurnError(f"seat {turn} is to move, not seat {seat}")
        return seat


def new_match(game: str, *, seed: int | None = None, rules: object = None) -> Match:
    """Deals a match. `rules` is the game's rules message or its JSON form, as a dict."""
    spec = find_game(game)
    if seed is None:
        seed = secrets.randbits(128)
    if not _is_whole(seed) or seed < 0:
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


def _is_whole(number: object) -> TypeGuard[int]:
    """NumPy's integers count, and True does not."""
    return type(number) is int or (isinstance(number, Integral) and not isinstance(number, bool))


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
