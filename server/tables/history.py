"""One table's match as a list of events, and what each seat may see of them."""

import asyncio
import uuid
from bisect import bisect_right
from collections import deque
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from facedown.engine.registry import GAMES
from facedown.engine.turns import MAX_MOVES
from facedown.engine.typed import read_move
from facedown.errors import (
    FailedPreconditionError,
    InvalidArgumentError,
    ResourceExhaustedError,
)
from facedown.server.tables.dealer import Dealer, Moment, Progress, Setup
from facedown.server.tables.dealers import Behind, describe_events, with_dealer
from facedown.server.tables.ledger import Entry, Excerpt, Ledger
from facedown.server.tables.seating import Seating
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.game_pb2 import Observation

if TYPE_CHECKING:
    from facedown.server.runner import Runner

_Result = TypeVar("_Result")

_EVENTS_AT_A_TIME = 10
_MOVES_AT_A_TIME = 50
# A worker that is further behind than this asks for more.
_MOVES_RESENT = 16
# More than a seat's turns in a round of any trick game, whose first searches are the longest.
_SEARCHES_RECALLED = 20


class History:
    """A move is first `attempt`ed, and counts once that is `commit`ted.

    Seats see only what is committed, so no seat is ever told of a move that a crash could undo.
    Begin with `deal`, or `follow` stored entries. Only one call that needs the dealer may run.
    """

    latest: Progress

    def __init__(
        self, runner: "Runner", seating: Seating, game: str, rules: Mapping[str, Any]
    ) -> None:
        self.game = GAMES[game]
        self.ledger = Ledger(game, rules)
        self.reseat(seating)
        self._runner = runner
        seats = range(len(seating.players))
        watched = tuple(s for s in seats if seating.seat_hashes[s] or not seating.is_bot(s))
        watched = () if self.game.keeps_log else watched
        self._setup = Setup(game, rules, seating.seed, watched, uuid.uuid4().hex)
        self._dealer: Dealer | None = None
        self._moments: list[Moment] = []
        self._sequences: list[list[int]] = [[] for _ in seats]
        """For each seat, the events of its moves."""
        self.search_ms = [deque[float](maxlen=_SEARCHES_RECALLED) for _ in seats]
        """For each seat, what its bot's latest searches took, on any server."""

    @property
    def sequence(self) -> int:
        return len(self._moments)

    @property
    def over(self) -> bool:
        return self._moments[-1].over

    @property
    def bot_to_move(self) -> int | None:
        return bot_to_move(self.seating, self.latest)

    def reseat(self, seating: Seating) -> None:
        self.seating, self._players = seating, seating.public_players()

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

    async def deal(self) -> Entry:
        entry, progress = await self._ask(Dealer.deal)
        self.commit([entry], progress)
        return entry

    async def follow(self, entries: Sequence[Entry]) -> None:
        """Takes in entries that are stored already."""
        self.commit(entries, await self._ask(Dealer.progress, self.sequence, pending=entries))

    async def attempt(self, seat: int, move: str) -> tuple[Entry, Progress]:
        return await self._ask(Dealer.play, seat, move)

    def commit(self, entries: Sequence[Entry], progress: Progress) -> None:
        self.latest = progress
        for entry in entries:
            self.ledger.add(entry)
            if "search_ms" in entry:
                self.search_ms[entry["moves"][0][0]].append(entry["search_ms"])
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
        if seat in self._setup.watched:
            return [self._moments[sequence - 1].describe(seat) for sequence in sequences]
        stop = self._moments[sequences[-1] - 1].moves
        excerpt = partial(self.ledger.excerpt, stop=stop)
        return await self._run(describe_events, excerpt, stop, seat, sequences)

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
            turn=1 + bisect_right(self._sequences[seat], sequence) if on_turn else 0,
            description=description,
            players=self._players,
            sides=self.latest.sides,
            round=moment.round,
            over=moment.over,
        )
        event = self.event_without_view(seat, sequence)
        event.view.CopyFrom(view)
        return event

    def event_without_view(self, seat: int, sequence: int) -> pb.TableEvent:
        moment = self._moments[sequence - 1]
        return pb.TableEvent(
            sequence=sequence,
            kind=pb.EVENT_KIND_DEAL if moment.seat is None else pb.EVENT_KIND_MOVE,
            seat=moment.seat,
            move="" if moment.secret and moment.seat != seat else moment.move,
            gains=moment.gains,
            attempts=moment.attempts,
        )

    async def _ask(
        self, method: Callable[..., _Result], *arguments: object, pending: Sequence[Entry] = ()
    ) -> _Result:
        """Calls a method of a dealer that stands after the committed and the pending entries."""
        rest, made = partial(self.ledger.rest, pending=pending), len(self.ledger.moves)
        if self.game.supervised:
            answer: _Result = await self._run(with_dealer, rest, made, method, *arguments)
            return answer
        dealer, self._dealer = self._dealer, None
        if not (dealer and dealer.leads_to(excerpt := rest(min(dealer.needs_from, made)))):
            dealer = Dealer(self._setup, excerpt := rest(0))
        while not dealer.follow(excerpt, _MOVES_AT_A_TIME):
            await asyncio.sleep(0)
        self._dealer = dealer
        return method(dealer, *arguments)

    async def _run(
        self,
        function: Callable[..., _Result | Behind],
        excerpt_from: Callable[[int], Excerpt],
        stop: int,
        *arguments: object,
    ) -> _Result:
        """Calls a function of `dealers` with the last few moves, and with more if it asks."""
        answer: _Result | Behind = Behind(max(stop - _MOVES_RESENT, 0))
        while isinstance(answer, Behind):
            given = self._setup, excerpt_from(answer.start), *arguments
            if self.game.supervised:
                answer = await self._runner.in_worker(self.game, function, *given, for_table=True)
            else:
                answer = function(*given)
        return answer


def bot_to_move(seating: Seating, progress: Progress) -> int | None:
    seats = () if progress.too_long else progress.moments[-1].to_move
    return next(filter(seating.is_bot, seats), None)
