"""One table's match as a list of events, and what each seat may see of them."""

import asyncio
import uuid
from collections.abc import AsyncGenerator, Callable, Mapping
from typing import Any, Self, TypeVar

from facedown.engine.registry import GAMES
from facedown.engine.turns import MAX_MOVES
from facedown.engine.typed import read_move
from facedown.errors import (
    FailedPreconditionError,
    InvalidArgumentError,
    ResourceExhaustedError,
)
from facedown.server.runner import Runner
from facedown.server.tables.dealer import (
    Dealer,
    Moment,
    Progress,
    Setup,
    describe_events,
    with_dealer,
)
from facedown.server.tables.seating import Seating
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.game_pb2 import Observation

_Result = TypeVar("_Result")

_EVENTS_AT_A_TIME = 10


class History:
    """A move is first `attempt`ed, and counts once that is `commit`ted.

    Seats see only what is committed, so no seat is ever told of a move that a crash could undo.
    """

    latest: Progress

    def __init__(self, runner: Runner, seating: Seating, record: Mapping[str, Any]) -> None:
        self.seating = seating
        self.game = GAMES[record["game"]]
        self._runner = runner
        self._record = record
        self._players = seating.public_players()
        seats = range(len(self._players))
        people = tuple(seat for seat in seats if not seating.is_bot(seat))
        watched = tuple(seat for seat in seats if seating.seat_hashes[seat])
        watched = () if self.game.keeps_log else watched
        self._setup = Setup(seating.seed, people, watched, uuid.uuid4().hex)
        self._dealer: Dealer | None = None
        self._moments: list[Moment] = []
        self._sequences: list[list[int]] = [[] for _ in seats]
        """For each seat, the events of its moves."""

    @classmethod
    async def open(cls, runner: Runner, seating: Seating, record: Mapping[str, Any]) -> Self:
        history = cls(runner, seating, record)
        history.commit(await history._ask(Dealer.progress))
        return history

    @property
    def sequence(self) -> int:
        return len(self._moments)

    @property
    def over(self) -> bool:
        return self._moments[-1].over

    def require_room(self) -> None:
        if self.latest.too_long and not self.over:
            raise ResourceExhaustedError(f"the match has reached the limit of {MAX_MOVES} moves")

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
        expected = self.next_turn(seat)
        if turn == expected:
            return None
        if turn > expected:
            raise FailedPreconditionError(f"{turn} has not come yet: get the view again", "turn")
        sequence = self._sequences[seat][turn - 1]
        made = self._moments[sequence - 1].move
        if read_move(move, self.game.parse_move, [made]) != made:
            reason = f"{turn} is stale, as the seat made another move in it: get the view again"
            raise FailedPreconditionError(reason, "turn")
        return sequence

    async def observe_turn(self, seat: int) -> Observation:
        """No move may be pending."""
        return await self._ask(Dealer.observe_turn, seat)

    async def attempt(self, seat: int, move: str) -> Progress:
        return await self._ask(Dealer.play, seat, move)

    def commit(self, progress: Progress) -> None:
        self.latest, self._record = progress, progress.record
        for moment in progress.moments:
            self._moments.append(moment)
            if moment.seat is not None:
                self._sequences[moment.seat].append(self.sequence)

    async def event(self, seat: int, sequence: int) -> pb.TableEvent:
        (event,) = [event async for event in self.events(seat, sequence - 1, sequence)]
        return event

    async def events(self, seat: int, after: int, last: int) -> AsyncGenerator[pb.TableEvent, None]:
        """Other calls get their turn between them."""
        while after < last:
            wanted = range(after + 1, min(after + _EVENTS_AT_A_TIME, last) + 1)
            descriptions = await self._describe(seat, wanted)
            for sequence, description in zip(wanted, descriptions, strict=True):
                yield self._event(seat, sequence, description)
            if (after := wanted[-1]) < last:
                await asyncio.sleep(0)

    async def _describe(self, seat: int, sequences: range) -> list[DescribeResponse]:
        if not self.game.keeps_log:
            return [self._moments[sequence - 1].describe(seat) for sequence in sequences]
        return await self._runner.in_worker(
            self.game, describe_events, self._setup, self._record, seat, sequences, for_table=True
        )

    def _event(self, seat: int, sequence: int, description: DescribeResponse) -> pb.TableEvent:
        moment = self._moments[sequence - 1]
        # An observation does not say who has already made their part of a simultaneous move.
        description.to_move[:] = moment.to_move
        on_turn = seat in moment.to_move
        if not on_turn:
            description.ClearField("legal_moves")
        view = pb.SeatView(
            seat=seat,
            sequence=sequence,
            turn=1 + sum(made <= sequence for made in self._sequences[seat]) if on_turn else 0,
            description=description,
            players=self._players,
            sides=self.latest.sides,
            round=moment.round,
            over=moment.over,
        )
        return pb.TableEvent(
            sequence=sequence,
            kind=pb.EVENT_KIND_DEAL if moment.seat is None else pb.EVENT_KIND_MOVE,
            seat=moment.seat,
            move="" if moment.secret and moment.seat != seat else moment.move,
            gains=moment.gains,
            attempts=moment.attempts,
            view=view,
        )

    async def _ask(self, method: Callable[..., _Result], *arguments: object) -> _Result:
        """Calls a method of a dealer that stands at the last committed move."""
        if self.game.supervised:
            return await self._runner.in_worker(
                self.game,
                with_dealer,
                self._setup,
                self._record,
                method,
                *arguments,
                for_table=True,
            )
        if self._dealer is None or len(self._dealer.moments) != self.sequence:
            self._dealer = await asyncio.to_thread(
                Dealer(self._setup, self._record).follow, self._record
            )
        return method(self._dealer, *arguments)
