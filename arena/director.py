"""Plays scheduled matches in a worker, and turns each into a line of the record file."""

from typing import Any

from facedown.arena.entrants import Entrant
from facedown.arena.isolated import IsolatedPlayer
from facedown.arena.player import ILLEGAL_MOVE, BuiltinPlayer, Choice, FaultError, Player, Sitting
from facedown.arena.settings import Settings
from facedown.arena.values import printable
from facedown.base.child import pulse
from facedown.base.clocks import awake_clock
from facedown.base.text import quote
from facedown.base.version import __version__
from facedown.engine.match import Match, new_match
from facedown.engine.registry import GAMES, complete_rules
from facedown.engine.turns import Turn, turns
from facedown.errors import FacedownError, InvalidArgumentError, RulesError
from facedown.search.seeds import derive
from facedown.search.skills import SkilledGame
from facedown.v1.game_pb2 import Observation

ENTRY_VERSION = 1
_ISOLATED_BUILTIN_SECONDS = 3600.0


class Director:
    """Holds one thread's players. With `isolate`, a built-in bot gets a process as well."""

    def __init__(self, settings: Settings, isolate: bool = False) -> None:
        self._settings = settings
        self._rules = complete_rules(GAMES[settings.game], settings.rules)
        self._players = [self._open(entrant, isolate) for entrant in settings.bots]

    def check(self) -> None:
        for entrant, player in zip(self._settings.bots, self._players, strict=True):
            pulse(waiting=True)
            try:
                player.check(self._first_observation)
            except RulesError:
                continue
            except FacedownError as error:
                raise InvalidArgumentError(str(error), entrant.name) from None

    def close(self) -> None:
        for player in self._players:
            player.close()

    def play(self, index: int) -> dict[str, Any]:
        settings = self._settings
        deal, lineup = settings.lineup_of(index)
        label = settings.schedule.label(deal, lineup)
        clocks = {bot: _Clock() for bot in lineup.bots}
        faults: dict[int, dict[str, Any]] = {}
        match = None
        try:
            match = self._deal(derive(settings.seed, f"deal/{deal}"))
            for turn in turns(match):
                bot, seed = lineup.bots[turn.seat], settings.bot_seed(label, turn.number)
                pulse()
                if bot not in faults:
                    try:
                        sitting = Sitting(deal, index, turn.seat)
                        self._move(turn, self._players[bot], sitting, seed, clocks[bot])
                        continue
                    except FaultError as fault:
                        faults[bot] = _fault_json(fault, settings.bots[bot].name, turn)
                legal = turn.legal_moves()
                pulse()
                turn.play(legal[derive(seed, "stand-in") % len(legal)])
        except RulesError as error:
            return (match.record() if match else {}) | failed_record(settings, index, str(error))
        conduct = {
            "faults": list(faults.values()),
            "timings": {settings.bots[bot].name: clock.to_json() for bot, clock in clocks.items()},
        }
        return with_luck(match.record() | {"tournament": _entry(settings, index) | conduct})

    def _deal(self, seed: int) -> Match:
        pulse()
        return new_match(self._settings.game, seed=seed, rules=self._rules)

    def _first_observation(self) -> Observation:
        try:
            match = self._deal(0)
            return match.observation(match.turn)
        finally:
            pulse(waiting=True)

    def _move(
        self, turn: Turn, player: Player, sitting: Sitting, seed: int, clock: "_Clock"
    ) -> None:
        legal = turn.legal_moves()
        if len(legal) == 1 and not player.asked_when_forced:
            turn.play(legal[0])
            return
        pulse(waiting=not isinstance(player, BuiltinPlayer))
        player.wake(sitting)
        observation = turn.observation()
        started = awake_clock().now()
        choice = player.choose(observation, seed)
        if len(legal) > 1:
            clock.add(awake_clock().now() - started, choice)
        pulse()
        try:
            turn.play(choice.move)
        except InvalidArgumentError:
            reason = f"{quote(player.redact(choice.move))} is not a legal move here"
            raise FaultError(ILLEGAL_MOVE, reason) from None

    def _open(self, entrant: Entrant, isolate: bool) -> Player:
        allowance = (entrant.time_ms + self._settings.move_timeout_ms) / 1000
        if entrant.kind == "server":
            from facedown.arena.remote import RemotePlayer

            return RemotePlayer(entrant, allowance)
        if entrant.kind == "builtin" and not isolate:
            return BuiltinPlayer(entrant)
        seconds = _ISOLATED_BUILTIN_SECONDS if entrant.kind == "builtin" else allowance
        return IsolatedPlayer(entrant, self._settings, seconds)


def failed_record(settings: Settings, index: int, cause: str) -> dict[str, Any]:
    """Of a match that an authored game's rules could not finish."""
    entry = _entry(settings, index) | {"faults": [], "timings": {}, "failure": printable(cause)}
    return {"game": settings.game, "rules": settings.rules, "tournament": entry}


def with_luck(record: dict[str, Any]) -> dict[str, Any]:
    """Adds each side's luck, in a game that can judge it, to a record that lacks it."""
    game, entry = GAMES[record["game"]], record["tournament"]
    judge = game.luck if isinstance(game, SkilledGame) and "luck" not in entry else None
    if lucks := judge and judge(record):
        entry["luck"] = [round(luck, 5) + 0.0 for luck in lucks]
    return record


class _Clock:
    """One bot's time over the moves in which it had a choice."""

    def __init__(self) -> None:
        self.moves = self.iterations = self.fallbacks = 0
        self.seconds = self.longest = 0.0

    def add(self, seconds: float, choice: Choice) -> None:
        self.moves += 1
        self.iterations += max(choice.iterations, 0)
        self.fallbacks += choice.fallback
        self.seconds += seconds
        self.longest = max(self.longest, seconds)

    def to_json(self) -> dict[str, float]:
        return {
            "moves": self.moves,
            "iterations": self.iterations,
            "ms": round(1000 * self.seconds, 3),
            "longestMs": round(1000 * self.longest, 3),
        } | ({"fallbacks": self.fallbacks} if self.fallbacks else {})


def _entry(settings: Settings, index: int) -> dict[str, Any]:
    deal, lineup = settings.lineup_of(index)
    return {
        "version": ENTRY_VERSION,
        "id": settings.id,
        "facedown": __version__,
        "match": index,
        "deal": deal,
        "seats": list(settings.seated(lineup)),
        "sides": list(settings.schedule.sides),
        "entrants": [settings.entrants[entrant].name for entrant in lineup.entrants],
    }


def _fault_json(fault: FaultError, bot: str, turn: Turn) -> dict[str, Any]:
    where = {"bot": bot, "seat": turn.seat, "move": turn.number}
    return where | {"kind": fault.kind, "detail": fault.detail}
