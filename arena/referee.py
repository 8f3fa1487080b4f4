"""Plays scheduled matches in a worker, and turns each into a line of the record file."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from facedown._text import quote
from facedown.arena.entrants import Entrant
from facedown.arena.hosted import HostedPlayer
from facedown.arena.player import ILLEGAL_MOVE, BuiltinPlayer, FaultError, Player
from facedown.arena.settings import Settings
from facedown.engine.match import Match, new_match
from facedown.engine.registry import GAMES, complete_rules
from facedown.errors import FacedownError, InvalidArgumentError
from facedown.search.seeds import derive

ENTRY_VERSION = 1
# Some rules let bad play go on for ever. A match stops here, and the top score wins it.
MAX_MOVES = 10_000
_HOSTED_BUILTIN_SECONDS = 3600.0


class Referee:
    """Holds one thread's players. With `isolate`, a built-in bot gets a process as well."""

    def __init__(self, settings: Settings, isolate: bool = False) -> None:
        self._settings = settings
        self._rules = complete_rules(GAMES[settings.game], settings.rules)
        self._players = [self._open(entrant, isolate) for entrant in settings.bots]

    def check(self) -> None:
        match = new_match(self._settings.game, seed=0, rules=self._rules)
        for entrant, player in zip(self._settings.bots, self._players, strict=True):
            try:
                player.check(match.observation(match.turn))
            except FacedownError as error:
                raise InvalidArgumentError(str(error), entrant.name) from None

    def close(self) -> None:
        for player in self._players:
            player.close()

    def play(self, index: int) -> dict[str, Any]:
        settings = self._settings
        deal, slot = divmod(index, settings.schedule.matches_per_deal)
        seating = settings.schedule.seatings(settings.seed, deal)[slot]
        names = [bot.name for bot in settings.bots]
        deal_seed = derive(settings.seed, f"deal/{deal}")
        match = new_match(settings.game, seed=deal_seed, rules=self._rules)
        # A stream apart from the deal's, so a bot's seed says nothing about the cards.
        first_seed = derive(settings.seed, f"bots/{index}") % 2**52
        clocks = {bot: _Clock() for bot in seating.bots}
        faults: dict[int, dict[str, Any]] = {}
        for turn in range(MAX_MOVES):
            if not (seats := match.to_move):
                break
            seat, seed = seats[0], first_seed + turn
            bot, legal = seating.bots[seat], match.legal_moves(seat)
            if bot not in faults:
                try:
                    _move(match, seat, legal, self._players[bot], seed, clocks[bot])
                    continue
                except FaultError as fault:
                    faults[bot] = {"bot": names[bot], "seat": seat, "move": turn}
                    faults[bot] |= {"kind": fault.kind, "detail": fault.detail}
            match.play(legal[derive(seed, "stand-in") % len(legal)], seat)
        return match.record() | {
            "tournament": {
                "version": ENTRY_VERSION,
                "id": settings.digest,
                "match": index,
                "deal": deal,
                "seats": [names[bot] for bot in seating.bots],
                "sides": list(match.sides),
                "entrants": [names[bot] for bot in seating.entrants],
                "faults": list(faults.values()),
                "timings": {names[bot]: clock.to_json() for bot, clock in clocks.items()},
            }
        }

    def _open(self, entrant: Entrant, isolate: bool) -> Player:
        allowance = (entrant.options.get("time_ms", 0) + self._settings.move_timeout_ms) / 1000
        if entrant.kind == "server":
            from facedown.arena.remote import RemotePlayer

            return RemotePlayer(entrant, allowance)
        if entrant.kind != "builtin":
            return HostedPlayer(entrant, self._settings.game, allowance)
        if isolate:
            return HostedPlayer(entrant, self._settings.game, _HOSTED_BUILTIN_SECONDS)
        return BuiltinPlayer(entrant)


class _Clock:
    """One bot's time over the moves in which it had a choice."""

    def __init__(self) -> None:
        self.moves = self.iterations = 0
        self.seconds = self.longest = 0.0

    def add(self, seconds: float, iterations: int) -> None:
        self.moves += 1
        self.iterations += max(iterations, 0)
        self.seconds += seconds
        self.longest = max(self.longest, seconds)

    def to_json(self) -> dict[str, float]:
        return {
            "moves": self.moves,
            "iterations": self.iterations,
            "ms": round(1000 * self.seconds, 3),
            "longestMs": round(1000 * self.longest, 3),
        }


def _move(
    match: Match, seat: int, legal: list[str], player: Player, seed: int, clock: _Clock
) -> None:
    if len(legal) == 1 and not player.asked_when_forced:
        match.play(legal[0], seat)
        return
    player.wake()
    observation = match.observation(seat)
    started = time.perf_counter()
    move, iterations = player.choose(observation, seed)
    if len(legal) > 1:
        clock.add(time.perf_counter() - started, iterations)
    try:
        match.play(move, seat)
    except InvalidArgumentError:
        reason = f"{quote(player.redact(move))} is not a legal move here"
        raise FaultError(ILLEGAL_MOVE, reason) from None


# The tasks that a pool runs. Players last from one task of a run to the next.

_idle: dict[str, list[Referee]] = {}
_idle_lock = Lock()


@contextmanager
def _borrow(run: str, settings: Settings) -> Iterator[Referee]:
    with _idle_lock:
        spare = _idle.setdefault(run, [])
        referee = spare.pop() if spare else None
    referee = referee or Referee(settings)
    try:
        yield referee
    finally:
        with _idle_lock:
            if run in _idle:
                spare.append(referee)
            else:
                referee.close()


def check_entrants(run: str, settings: Settings) -> None:
    with _borrow(run, settings) as referee:
        referee.check()


def play_batch(
    run: str, settings: Settings, matches: range, isolate: bool
) -> tuple[list[str], float]:
    """The record lines, and the seconds that they took."""
    started = time.perf_counter()
    if isolate:
        referee = Referee(settings, isolate=True)
        try:
            records = [referee.play(index) for index in matches]
        finally:
            referee.close()
    else:
        with _borrow(run, settings) as referee:
            records = [referee.play(index) for index in matches]
    lines = [json.dumps(record, separators=(",", ":")) for record in records]
    return lines, time.perf_counter() - started


def release(run: str) -> None:
    with _idle_lock:
        for referee in _idle.pop(run, []):
            referee.close()
