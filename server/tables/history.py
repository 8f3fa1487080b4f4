"""One table's match as a list of events, and what each seat may see of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from facedown.base.errors import (
    FailedPreconditionError,
    InvalidArgumentError,
    ResourceExhaustedError,
)
from facedown.engine.chance import Chance
from facedown.engine.match import Match
from facedown.engine.registry import GAMES, complete_rules, open_view
from facedown.engine.spec import GameSpec, View
from facedown.engine.turns import MAX_MOVES, Turn, is_too_long, turns
from facedown.server.tables.seating import Seating
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.game_pb2 import Observation


class _WatchedChance(Chance):
    """Notes the luck that happens in the open. Shuffles stay in the record alone."""

    def __init__(self, seed: int, recorded: Mapping[str, Any] | None) -> None:
        super().__init__(seed, recorded)
        self.attempts: list[pb.Attempt] = []

    def successes(self, event: str, tries: int, chance: float) -> int:
        made = super().successes(event, tries, chance)
        self.attempts.append(pb.Attempt(name=event, tried=tries, made=made))
        return made


@dataclass(frozen=True, slots=True)
class Moment:
    """An event for all seats. Views are worked out on demand, as they are far larger."""

    observations: dict[int, bytes]
    """For the seats that have a token."""
    to_move: tuple[int, ...]
    round: int
    over: bool
    seat: int | None = None
    move: str = ""
    secret: bool = False
    gains: tuple[int, ...] = ()
    attempts: tuple[pb.Attempt, ...] = ()


class History:
    """A move is first `attempt`ed, and then either `commit`ted or `abandon`ed.

    Seats see only what is committed, so no seat is ever told of a move that a crash could undo.
    """

    def __init__(
        self, seating: Seating, game: GameSpec, rules: Any, luck: Mapping[str, Any] | None = None
    ) -> None:
        self.seating = seating
        self._game = game
        self._rules = rules
        self._players = seating.public_players()
        self._watchers = [seat for seat, known in enumerate(seating.seat_hashes) if known]
        self._people = [seat for seat in range(len(self._players)) if not seating.is_bot(seat)]
        self._deal(luck)
        self._moments = [self._dealt()]
        self._pending: list[Moment] = []
        self._sequences: list[list[int]] = [[] for _ in seating.players]
        """For each seat, the events of its moves."""

    @classmethod
    def restore(cls, seating: Seating, record: Mapping[str, Any]) -> Self:
        game = GAMES[record["game"]]
        history = cls(seating, game, complete_rules(game, record["rules"]), record["chance"])
        for seat, move in record["moves"]:
            history.attempt(seat, move)
            history.commit()
        return history

    @property
    def sequence(self) -> int:
        return len(self._moments)

    @property
    def over(self) -> bool:
        return self._moments[-1].over

    def bot_turn(self) -> Turn | None:
        """The next move that a bot is to make. Counts an attempted move as made."""
        return next(turns(self._match, without=self._people), None)

    def require_room(self) -> None:
        if is_too_long(self._match) and not (self.over or self._pending):
            raise ResourceExhaustedError(f"the match has reached the limit of {MAX_MOVES} moves")

    def record(self) -> dict[str, Any]:
        """With every hidden card. Counts an attempted move as made."""
        return self._match.record()

    def open_turn(self, seat: int) -> View:
        """What a bot is given, for a seat that is to move. No move may be pending."""
        self._match.legal_moves(seat)
        return open_view(self._match.observation(seat))

    def next_turn(self, seat: int) -> int:
        return len(self._sequences[seat]) + 1

    def sequences(self, seat: int) -> list[int]:
        return list(self._sequences[seat])

    def find_retry(self, seat: int, turn: int, move: str) -> int | None:
        """The event of this very move if it is already made. Refuses any other turn but the next.

        It reads only the seat's own moves, so its answer cannot depend on another seat's secret.
        """
        if turn < 1:
            reason = "is required: give the turn of a view in which the seat is to move"
            raise InvalidArgumentError(reason, "turn")
        move = self._game.parse_move(move)
        expected = self.next_turn(seat)
        if turn == expected:
            return None
        if turn > expected:
            raise FailedPreconditionError(f"{turn} has not come yet: get the view again", "turn")
        sequence = self._sequences[seat][turn - 1]
        if self._moments[sequence - 1].move != move:
            reason = f"{turn} is stale, as the seat made another move in it: get the view again"
            raise FailedPreconditionError(reason, "turn")
        return sequence

    def attempt(self, seat: int, move: str) -> None:
        """A refused move changes nothing."""
        match = self._match
        scores, number, simultaneous = match.scores, match.round, len(match.to_move) > 1
        self._chance.attempts.clear()
        match.play(move, seat)
        new_round = match.round != number
        observe = match.previous_round if new_round else match.observation
        gains = tuple(now - before for now, before in zip(match.scores, scores, strict=True))
        moved = Moment(
            {watcher: observe(watcher).SerializeToString() for watcher in self._watchers},
            to_move=() if new_round else match.to_move,
            round=number,
            over=match.over,
            seat=seat,
            move=self._game.parse_move(move),
            secret=simultaneous,
            gains=gains if any(gains) else (),
            attempts=tuple(self._chance.attempts),
        )
        self._pending = [moved, self._dealt()] if new_round else [moved]

    def commit(self) -> None:
        for moment in self._pending:
            self._moments.append(moment)
            if moment.seat is not None:
                self._sequences[moment.seat].append(self.sequence)
        self._pending = []

    def abandon(self) -> None:
        self._pending = []
        self._deal(self._chance.log)
        for moment in self._moments:
            if moment.seat is not None:
                self._match.play(moment.move, moment.seat)

    def view(self, seat: int, sequence: int) -> pb.SeatView:
        moment = self._moments[sequence - 1]
        description = open_view(Observation.FromString(moment.observations[seat])).describe()
        # An observation does not say who has already made their part of a simultaneous move.
        description.to_move[:] = moment.to_move
        on_turn = seat in moment.to_move
        if not on_turn:
            description.ClearField("legal_moves")
        return pb.SeatView(
            seat=seat,
            sequence=sequence,
            turn=1 + sum(made <= sequence for made in self._sequences[seat]) if on_turn else 0,
            description=description,
            players=self._players,
            sides=self._match.sides,
            round=moment.round,
            over=moment.over,
        )

    def event(self, seat: int, sequence: int) -> pb.TableEvent:
        moment = self._moments[sequence - 1]
        return pb.TableEvent(
            sequence=sequence,
            kind=pb.EVENT_KIND_DEAL if moment.seat is None else pb.EVENT_KIND_MOVE,
            seat=moment.seat,
            move="" if moment.secret and moment.seat != seat else moment.move,
            gains=moment.gains,
            attempts=moment.attempts,
            view=self.view(seat, sequence),
        )

    def _deal(self, luck: Mapping[str, Any] | None) -> None:
        self._chance = _WatchedChance(self.seating.seed, luck)
        self._match = Match(self._game, self._rules, self._chance)

    def _dealt(self) -> Moment:
        match = self._match
        seen = {seat: match.observation(seat).SerializeToString() for seat in self._watchers}
        return Moment(seen, match.to_move, match.round, over=False)
