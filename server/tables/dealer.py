"""Plays a table's match, and notes each event. For an author's game this runs in a worker."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from facedown.engine.chance import Chance
from facedown.engine.match import Match
from facedown.engine.registry import GAMES, complete_rules, open_view
from facedown.engine.turns import is_too_long
from facedown.engine.typed import read_move
from facedown.errors import GameOverError, InvalidArgumentError, NotYourTurnError, RulesError
from facedown.server.tables.ledger import Entry, Excerpt
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.game_pb2 import Observation
from facedown.v1.table_service_pb2 import Attempt

_OBSERVATIONS_KEPT = 32


class _WatchedChance(Chance):
    """Notes the luck that happens in the open. Shuffles stay in the record alone."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._recorded: dict[str, Any] = {}
        self.attempts: list[Attempt] = []
        self.drawn: list[str] = []
        """The events that no entry holds yet."""

    @property
    def is_as_recorded(self) -> bool:
        return not self.drawn and len(self.log) == len(self._recorded)

    def learn(self, recorded: Mapping[str, Any]) -> None:
        self._recorded.update(recorded)

    def take_drawn(self) -> dict[str, Any]:
        drawn = {event: self.log[event] for event in self.drawn}
        self.drawn.clear()
        self.learn(drawn)
        return drawn

    def successes(self, event: str, tries: int, chance: float) -> int:
        made = super().successes(event, tries, chance)
        self.attempts.append(Attempt(name=event, tried=tries, made=made))
        return made

    def _words(self, event: str, count: int) -> tuple[int, ...]:
        self.drawn.append(event)
        return super()._words(event, count)


@dataclass(frozen=True, slots=True)
class Moment:
    """An event for all seats. Views are worked out on demand, as they are far larger."""

    observations: dict[int, bytes]
    """For the seats that the dealer was asked to watch."""
    to_move: tuple[int, ...]
    round: int
    over: bool
    moves: int
    """How many have been made."""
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
    sides: tuple[int, ...]
    too_long: bool


class Setup(NamedTuple):
    game: str
    rules: Mapping[str, Any]
    seed: int
    watched: tuple[int, ...]
    """The seats whose observations are kept."""
    key: str
    """Tells this table from any other that a worker has seen."""


class Dealer:
    """It follows a ledger from its start, and refuses one that no longer plays as it did."""

    def __init__(self, setup: Setup, excerpt: Excerpt, observe_from: int = 1) -> None:
        self._setup, self._observe_from = setup, observe_from
        self._game = game = GAMES[setup.game]
        self._chance = _WatchedChance(setup.seed)
        self._chance.learn(excerpt.chance)
        rules = complete_rules(game, setup.rules)
        self.moments: list[Moment] = []
        self.moves = 0
        self._last_move: list[Any] = []
        with self._replaying(stored=bool(excerpt.result or excerpt.chance)):
            self._match = Match(game, rules, self._chance)
            self._note_deal()

    @property
    def needs_from(self) -> int:
        """Where an excerpt must start at the latest. Its own last move has to be confirmed."""
        return max(self.moves - 1, 0)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        recent = self.moments[-_OBSERVATIONS_KEPT:]
        seen = sum(len(each) for moment in recent for each in moment.observations.values())
        return 50_000 + 1000 * len(self.moments) + seen

    def leads_to(self, excerpt: Excerpt) -> bool:
        """It does not after a move that was never stored."""
        at = self.moves - excerpt.start
        return not self.moves or excerpt.moves[at - 1 : at] == [self._last_move]

    def follow(self, excerpt: Excerpt, most: int | None = None) -> bool:
        """Plays on, for so many moves at most. Says whether it has reached the excerpt's end."""
        match, at = self._match, self.moves - excerpt.start
        self._chance.learn(excerpt.chance)
        with self._replaying(stored=True):
            for seat, move in excerpt.moves[at : most and at + most]:
                self._play(seat, move)
            if self.moves < excerpt.stop:
                return False
            if excerpt.result:
                result = {"over": match.over, "scores": match.scores, "winners": match.winners}
                if result != excerpt.result or not self._chance.is_as_recorded:
                    raise InvalidArgumentError("is not what the rules make of the moves", "record")
        return True

    def can_describe(self, sequences: range) -> bool:
        return all(m.observations for m in self.moments[sequences[0] - 1 : sequences[-1]])

    def describe(self, excerpt: Excerpt, seat: int, sequences: range) -> list[DescribeResponse]:
        self._observe_from, known = sequences[0], len(self.moments)
        self.follow(excerpt)
        descriptions = [self.moments[sequence - 1].describe(seat) for sequence in sequences]
        for moment in self.moments[max(known - _OBSERVATIONS_KEPT, 0) : -_OBSERVATIONS_KEPT]:
            moment.observations.clear()
        return descriptions

    @contextmanager
    def _replaying(self, stored: bool) -> Iterator[None]:
        try:
            yield
        except (InvalidArgumentError, GameOverError, NotYourTurnError):
            if not (self._game.version and stored):
                raise
            # A version may be set by hand. The cause is left out, as it could name a hidden card.
            raise RulesError(
                f"the rules of {self._game.id} have changed, though their version has not: this "
                "table's match no longer plays as it did. Nothing is lost: load the earlier rules"
            ) from None

    def progress(self, after: int) -> Progress:
        return Progress(self.moments[after:], self._match.sides, is_too_long(self._match))

    def deal(self) -> tuple[Entry, Progress]:
        """The first entry of a new table."""
        self._chance.take_drawn()
        return self._match.record(), self.progress(0)

    def play(self, seat: int, text: str) -> tuple[Entry, Progress]:
        """A refused move changes nothing."""
        match, before = self._match, len(self.moments)
        self._play(seat, read_move(text, self._game.parse_move, match.legal_moves(seat)))
        entry: dict[str, Any] = {"moves": [self._last_move], "scores": match.scores}
        if drawn := self._chance.take_drawn():
            entry["chance"] = drawn
        if match.over:
            entry |= {"over": True, "winners": match.winners}
        return entry, self.progress(before)

    def observe_turn(self, seat: int) -> Observation:
        """What a bot is given, for a seat that is to move."""
        self._match.legal_moves(seat)
        return self._match.observation(seat)

    def _play(self, seat: int, move: str) -> None:
        match = self._match
        scores, number, secret = match.scores, match.round, match._is_secret(seat)
        self._chance.attempts.clear()
        match.play(move, seat)
        self.moves, self._last_move = self.moves + 1, [seat, move]
        new_round = match.round != number
        gains = tuple(
            round(now) - round(before) for now, before in zip(match.scores, scores, strict=True)
        )
        moved = Moment(
            self._observe(match.previous_round if new_round else match.observation),
            to_move=() if new_round else match.to_move,
            round=number,
            over=match.over,
            moves=self.moves,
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
        self.moments.append(Moment(seen, match.to_move, match.round, match.over, self.moves))

    def _observe(self, observe: Callable[[int], Observation]) -> dict[int, bytes]:
        if len(self.moments) + 1 < self._observe_from:
            return {}
        return {seat: observe(seat).SerializeToString() for seat in self._setup.watched}
