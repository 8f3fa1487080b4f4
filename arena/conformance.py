"""Tells whether a server's `GetMove` is fit for a tournament, and what it could do better."""

import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

from google.protobuf.json_format import MessageToDict

from facedown.arena.remote import RemotePlayer
from facedown.arena.values import printable
from facedown.base.clocks import awake_clock
from facedown.base.text import quote
from facedown.engine.match import new_match
from facedown.engine.registry import GAMES, open_view
from facedown.engine.spec import GameSpec
from facedown.engine.turns import turns
from facedown.errors import FacedownError
from facedown.v1.bot_service_pb2 import GetMoveResponse
from facedown.v1.game_pb2 import Observation

_POSITIONS_PER_PHASE = 4
_LATE_MS = 100
_CALLS_AT_ONCE = 4


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["pass", "warn", "fail"]
    detail: str = ""
    observation: dict[str, Any] | None = None
    """The position at fault."""


class _FlawError(Exception):
    def __init__(self, detail: str, observation: Observation) -> None:
        super().__init__(detail)
        self.observation = observation


class Examiner:
    def __init__(self, player: RemotePlayer, games: Sequence[GameSpec], time_ms: int) -> None:
        self._player = player
        self._time_ms = time_ms
        self._positions: dict[str, list[Observation]] = {}
        self._endings: list[Observation] = []
        self._answers: list[tuple[Observation, GetMoveResponse, float]] = []
        for game in games:
            for seats in game.seat_counts:
                self._collect(game, seats)

    def findings(self) -> Iterator[Finding]:
        """A failure would be a fault in a tournament. A warning departs from the API's letter."""
        self._player.reach(next(iter(self._positions.values()))[0])
        for title, positions in self._positions.items():
            yield self._find(f"Legal moves in {title}", "fail", self._plays, positions)
        if not self._answers:
            return
        sound = [observation for observation, _, _ in self._answers]
        sample = sorted(sound, key=lambda seen: -len(open_view(seen).moves))[:_CALLS_AT_ONCE]
        yield self._find("Keeps to its time budget", "warn", self._is_prompt)
        yield self._find("Candidates, if any, are sound", "warn", self._ranks_soundly)
        yield self._find("Answers several calls at once", "fail", self._multitasks, sample)
        yield self._find("Repeats an answer from a seed", "warn", self._repeats, sample)
        malformed = Observation()
        getattr(malformed, str(sample[0].WhichOneof("game"))).SetInParent()
        for what, position, code in (
            ("a malformed observation", malformed, "INVALID_ARGUMENT"),
            ("a finished match", self._endings[0], "FAILED_PRECONDITION"),
        ):
            yield self._find(f"Refuses {what}", "warn", self._refuses, position, code)
        yield self._find("Still answers after bad input", "fail", self._plays, sample[:1])

    def _collect(self, game: GameSpec, seats: int) -> None:
        """A few positions of every phase, out of order: no call may rely on an earlier one."""
        rules = {"players": seats} if len(game.seat_counts) > 1 else None
        luck = random.Random(seats)
        phases: dict[str, list[Observation]] = {}
        for seed in range(_POSITIONS_PER_PHASE):
            match = new_match(game.id, seed=seed, rules=rules)
            for turn in turns(match):
                observation = turn.observation()
                phases.setdefault(open_view(observation).phase, []).append(observation)
                turn.play(luck.choice(turn.legal_moves()))
        self._endings.append(match.observation(0))
        self._positions[f"{game.title}, {seats} players"] = [
            position
            for seen in phases.values()
            for position in luck.sample(seen, min(len(seen), _POSITIONS_PER_PHASE))
        ]

    def _find(
        self,
        title: str,
        status: Literal["warn", "fail"],
        check: Callable[..., None],
        *given: object,
    ) -> Finding:
        try:
            check(*given)
        except _FlawError as flaw:
            detail = printable(self._player.redact(str(flaw)))
            return Finding(title, status, detail, MessageToDict(flaw.observation))
        return Finding(title, "pass")

    def _ask(self, position: Observation, **changes: int | None) -> GetMoveResponse:
        try:
            answer = self._player.ask(position, 1, **changes)
        except FacedownError as error:
            raise _FlawError(f"{error.code}: {error}", position) from None
        view = open_view(position)
        if _canonical(view.game, answer.move) not in view.moves.values():
            move, legal = quote(self._player.redact(answer.move)), " ".join(view.legal_moves())
            raise _FlawError(f"it played {move}, but the legal moves are {legal}", position)
        return answer

    def _plays(self, positions: list[Observation]) -> None:
        for position in positions:
            started = awake_clock().now()
            answer = self._ask(position, time_ms=self._time_ms)
            self._answers.append((position, answer, 1000 * (awake_clock().now() - started)))

    def _is_prompt(self) -> None:
        # Not the very slowest, which may be the network's doing.
        ranked = sorted(self._answers, key=lambda answered: answered[2])
        position, _, taken = ranked[int(0.9 * (len(ranked) - 1))]
        if taken > self._time_ms + _LATE_MS:
            reason = f"one call in ten took {taken:.0f} ms or more, with timeMs {self._time_ms}"
            raise _FlawError(reason, position)

    def _ranks_soundly(self) -> None:
        for position, answer, _ in self._answers:
            moves = [candidate.move for candidate in answer.candidates]
            if moves and sorted(moves) != open_view(position).legal_moves():
                raise _FlawError("candidates must list each legal move once", position)
            if moves and moves[0] != answer.move:
                raise _FlawError("the first candidate must be the move", position)
            if not all(0 <= candidate.value <= 1 for candidate in answer.candidates):
                raise _FlawError("a candidate's value must be from 0 to 1", position)

    def _multitasks(self, positions: list[Observation]) -> None:
        with ThreadPoolExecutor(len(positions)) as threads:
            list(threads.map(lambda seen: self._ask(seen, time_ms=self._time_ms), positions))

    def _repeats(self, positions: list[Observation]) -> None:
        for position in positions:
            moves = {self._ask(position, iterations=100, time_ms=None).move for _ in range(3)}
            if len(moves) > 1:
                reason = "one seed and iteration budget gave different moves, so runs will differ"
                raise _FlawError(reason, position)

    def _refuses(self, position: Observation, code: str) -> None:
        try:
            self._player.ask(position, 1, time_ms=self._time_ms)
            outcome = "a move"
        except FacedownError as error:
            outcome = error.code
        if outcome != code:
            raise _FlawError(f"the answer should be {code}, not {outcome}", position)


def _canonical(game: str, move: str) -> str | None:
    try:
        return GAMES[game].parse_move(move)
    except FacedownError:
        return None
