"""Plays a table's match, and notes each event. For an author's game this runs in a worker."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from facedown.engine.chance import Chance
from facedown.engine.match import Match, require_as_recorded
from facedown.engine.registry import GAMES, complete_rules, open_view
from facedown.engine.turns import is_too_long, turns
from facedown.engine.typed import read_move
from facedown.errors import GameOverError, InvalidArgumentError, NotYourTurnError, RulesError
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.game_pb2 import Observation
from facedown.v1.table_service_pb2 import Attempt

_Result = TypeVar("_Result")


class _WatchedChance(Chance):
    """Notes the luck that happens in the open. Shuffles stay in the record alone."""

    def __init__(self, seed: int, recorded: Mapping[str, Any]) -> None:
        super().__init__(seed, recorded)
        self.attempts: list[Attempt] = []

    def successes(self, event: str, tries: int, chance: float) -> int:
        made = super().successes(event, tries, chance)
        self.attempts.append(Attempt(name=event, tried=tries, made=made))
        return made


@dataclass(frozen=True, slots=True)
class Moment:
    """An event for all seats. Views are worked out on demand, as they are far larger."""

    observations: dict[int, bytes]
    """For the seats that the dealer was asked to watch."""
    to_move: tuple[int, ...]
    round: int
    over: bool
    seat: int | None = None
    move: str = ""
    secret: bool = False
    gains: tuple[int, ...] = ()
    attempts: tuple[Attempt, ...] = ()

    def describe(self, seat: int) -> DescribeResponse:
        return open_view(Observation.FromString(self.observations[seat]), trusted=True).describe()


class Progress(NamedTuple):
    """Some events, and where the match stands after them."""

    moments: list[Moment]
    record: dict[str, Any]
    sides: tuple[int, ...]
    bot_to_move: int | None
    too_long: bool


class Setup(NamedTuple):
    seed: int
    people: tuple[int, ...]
    watched: tuple[int, ...]
    """The seats whose observations are kept."""
    only_at: Collection[int] | None = None
    """The sequence numbers at which they are, if not at all of them."""


class Dealer:
    """It starts where a record ends, and refuses one that no longer plays as it did."""

    def __init__(self, setup: Setup, record: Mapping[str, Any]) -> None:
        self._setup = setup
        self._game = game = GAMES[record["game"]]
        self._chance = _WatchedChance(setup.seed, record["chance"])
        rules = complete_rules(game, record["rules"])
        self.moments: list[Moment] = []
        try:
            self._match = Match(game, rules, self._chance)
            self._note_deal()
            for seat, move in record["moves"]:
                self._play(seat, move)
            # A new table's record has only its rules.
            if "version" in record:
                require_as_recorded(self._match, record)
        except (InvalidArgumentError, GameOverError, NotYourTurnError):
            if not game.version or "version" not in record:
                raise
            # A version may be set by hand. The cause is left out, as it could name a hidden card.
            raise RulesError(
                f"the rules of {game.id} have changed, though their version has not: this table's "
                "match no longer plays as it did. Nothing is lost: load the earlier rules"
            ) from None

    def progress(self, after: int = 0) -> Progress:
        match = self._match
        due = next(turns(match, without=self._setup.people), None)
        bot = due.seat if due else None
        return Progress(self.moments[after:], match.record(), match.sides, bot, is_too_long(match))

    def play(self, seat: int, text: str) -> Progress:
        """A refused move changes nothing."""
        before = len(self.moments)
        self._play(seat, read_move(text, self._game.parse_move, self._match.legal_moves(seat)))
        return self.progress(before)

    def observe_turn(self, seat: int) -> Observation:
        """What a bot is given, for a seat that is to move."""
        self._match.legal_moves(seat)
        return self._match.observation(seat)

    def describe(self, seat: int, sequences: Collection[int]) -> list[DescribeResponse]:
        return [self.moments[sequence - 1].describe(seat) for sequence in sequences]

    def _play(self, seat: int, move: str) -> None:
        match = self._match
        scores, number, secret = match.scores, match.round, match._is_secret(seat)
        self._chance.attempts.clear()
        match.play(move, seat)
        new_round = match.round != number
        gains = tuple(
            round(now) - round(before) for now, before in zip(match.scores, scores, strict=True)
        )
        moved = Moment(
            self._observe(match.previous_round if new_round else match.observation),
            to_move=() if new_round else match.to_move,
            round=number,
            over=match.over,
            seat=seat,
            move=move,
            secret=secret,
            gains=gains if any(gains) else (),
            attempts=tuple(self._chance.attempts),
        )
        self.moments.append(moved)
        if new_round:
            self._note_deal()

    def _note_deal(self) -> None:
        match = self._match
        seen = self._observe(match.observation)
        self.moments.append(Moment(seen, match.to_move, match.round, match.over))

    def _observe(self, observe: Callable[[int], Observation]) -> dict[int, bytes]:
        only_at = self._setup.only_at
        if only_at is not None and len(self.moments) + 1 not in only_at:
            return {}
        return {seat: observe(seat).SerializeToString() for seat in self._setup.watched}


def with_dealer(
    setup: Setup, record: Mapping[str, Any], method: Callable[..., _Result], *arguments: object
) -> _Result:
    """A worker keeps no table, so that any of them can serve any, and its death loses nothing."""
    return method(Dealer(setup, record), *arguments)
