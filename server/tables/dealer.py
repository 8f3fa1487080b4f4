"""Plays a table's match, and notes each event. For an author's game this runs in a worker."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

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

_DEALERS_KEPT = 32
_OBSERVATIONS_KEPT = 32
_dealers: dict[tuple[str, int | None], "Dealer"] = {}
"""A worker's, by table and by the seat that they describe it for. The last used is last."""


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
    key: str
    """Tells this table from any other that a worker has seen."""


class Dealer:
    """It follows a record, and refuses one that no longer plays as it did."""

    def __init__(self, setup: Setup, record: Mapping[str, Any], observe_from: int = 1) -> None:
        self._setup, self._observe_from = setup, observe_from
        self._game = game = GAMES[record["game"]]
        self._chance = _WatchedChance(setup.seed, record["chance"])
        rules = complete_rules(game, record["rules"])
        self.moments: list[Moment] = []
        self._moves: list[list[Any]] = []
        with self._replaying(record):
            self._match = Match(game, rules, self._chance)
            self._note_deal()

    def follow(self, record: Mapping[str, Any], until: float = math.inf) -> Self:
        """Plays on to the record's end, or until there are so many events."""
        with self._replaying(record):
            for seat, move in record["moves"][len(self._moves) :]:
                if len(self.moments) >= until:
                    return self
                self._play(seat, move)
            # A new table's record has only its rules.
            if "version" in record:
                require_as_recorded(self._match, record)
        return self

    def leads_to(self, record: Mapping[str, Any]) -> bool:
        """It does not after a move that was never stored."""
        return bool(record["moves"][: len(self._moves)] == self._moves)

    def can_describe(self, sequences: range) -> bool:
        return all(m.observations for m in self.moments[sequences[0] - 1 : sequences[-1]])

    def describe(
        self, record: Mapping[str, Any], seat: int, sequences: range
    ) -> list[DescribeResponse]:
        self._observe_from, known = sequences[0], len(self.moments)
        self.follow(record, until=sequences[-1])
        descriptions = [self.moments[sequence - 1].describe(seat) for sequence in sequences]
        for moment in self.moments[max(known - _OBSERVATIONS_KEPT, 0) : -_OBSERVATIONS_KEPT]:
            moment.observations.clear()
        return descriptions

    @contextmanager
    def _replaying(self, record: Mapping[str, Any]) -> Iterator[None]:
        try:
            yield
        except (InvalidArgumentError, GameOverError, NotYourTurnError):
            if not self._game.version or "version" not in record:
                raise
            # A version may be set by hand. The cause is left out, as it could name a hidden card.
            raise RulesError(
                f"the rules of {self._game.id} have changed, though their version has not: this "
                "table's match no longer plays as it did. Nothing is lost: load the earlier rules"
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

    def _play(self, seat: int, move: str) -> None:
        match = self._match
        scores, number, secret = match.scores, match.round, match._is_secret(seat)
        self._chance.attempts.clear()
        match.play(move, seat)
        self._moves.append([seat, move])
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
        if len(self.moments) + 1 < self._observe_from:
            return {}
        return {seat: observe(seat).SerializeToString() for seat in self._setup.watched}


def with_dealer(
    setup: Setup, record: Mapping[str, Any], method: Callable[..., _Result], *arguments: object
) -> _Result:
    """Any worker can serve any table, and its death loses nothing.

    It keeps a few dealers, so as not to replay a match for each call. One that fails is dropped.
    """
    dealer = _dealers.pop((setup.key, None), None)
    if not (dealer and dealer.leads_to(record)):
        dealer = Dealer(setup, record)
    result = method(dealer.follow(record), *arguments)
    _keep((setup.key, None), dealer)
    return result


def describe_events(
    setup: Setup, record: Mapping[str, Any], seat: int, sequences: range
) -> list[DescribeResponse]:
    """The same, with a dealer that goes only as far as the seat has read."""
    dealer = _dealers.pop((setup.key, seat), None)
    if not (dealer and dealer.leads_to(record) and dealer.can_describe(sequences)):
        dealer = Dealer(setup._replace(watched=(seat,)), record, sequences[0])
    descriptions = dealer.describe(record, seat, sequences)
    _keep((setup.key, seat), dealer)
    return descriptions


def _keep(key: tuple[str, int | None], dealer: Dealer) -> None:
    _dealers[key] = dealer
    if len(_dealers) > _DEALERS_KEPT:
        del _dealers[next(iter(_dealers))]
