"""The steps of a check that run the author's code. A `Workbench` lives in a watched process."""

import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from itertools import islice
from typing import Any, NamedTuple, cast

from facedown.authoring.checking import faults, luck, notes
from facedown.authoring.checking.faults import Fault
from facedown.authoring.checking.peeking import Examiner
from facedown.authoring.checking.playthrough import Playthrough
from facedown.authoring.checking.source import Source
from facedown.authoring.declaring import AuthoredGame
from facedown.authoring.rules.events import write_log
from facedown.base.child import pulse
from facedown.engine.loading import load_file
from facedown.engine.registry import complete_rules
from facedown.errors import FacedownError, InvalidArgumentError, RulesError
from facedown.search.calls import best_move
from facedown.v1.game_pb2 import Observation
from facedown.v1.own_pb2 import OwnObservation

_COMPANION_MOVES, _BOT_ITERATIONS = 12, 8
RulesReader = Callable[[str], Mapping[str, Any]]
"""Gives a game's options. It runs where that game is loaded."""


class Case(NamedTuple):
    """A game under one set of options."""

    game: str
    rules: Mapping[str, Any]
    seats: int
    is_one_of_several: bool


class Loaded(NamedTuple):
    games: list[str]
    files: list[str]


class Played(NamedTuple):
    digest: int
    events: int
    moves: int
    twins: int
    notes: list[Fault]


class Workbench:
    def __init__(self, file: str) -> None:
        self._source = Source(file)
        self._games: dict[str, AuthoredGame] = {}
        self._importing: list[luck.Step] = []

    def load(self, traced: bool) -> Loaded | Fault:
        try:
            with luck.tracing(self._source, self._importing, int) if traced else nullcontext():
                games = load_file(self._source.path)
        except InvalidArgumentError as error:
            if error.__cause__ is None:
                return Fault(error.reason)
            stack = faults.stack_of(self._source, error.__cause__)
            return faults.raised("Importing the file", error.__cause__, stack)
        self._games = {game.id: cast(AuthoredGame, game) for game in games}
        return Loaded(list(self._games), self._source.files())

    def cases(self, name: str, read_rules: RulesReader | None) -> list[Case]:
        """One for each number of seats, unless the rules choose."""
        game, rules = self._games[name], read_rules(name) if read_rules else {}
        counts = {game.players(complete_rules(game, rules, count)) for count in game.seat_counts}
        return [Case(name, rules, count, len(counts) > 1) for count in sorted(counts)]

    def take_up(self, case: Case) -> None:
        """The steps below are about this case."""
        game = self._games[case.game]
        self._setup = game.definition.setup(complete_rules(game, case.rules, case.seats))

    def play(self, seed: int, shows_prints: bool) -> Played | Fault:
        game, again, watch = self._deal(seed), self._deal(seed), luck.CallWatch(self._source)
        with watch, redirect_stdout(sys.stderr if shows_prints else sys.stdout):
            game.play()
        if watch.fault:
            return watch.fault
        self._play_in_company(again, nullcontext)
        if (transcript := game.transcript()) != again.transcript():
            return luck.unexplained()
        examiner = Examiner(game)
        if fault := game.fault(watch.returns) or examiner.examine():
            return fault
        counts = len(game.log), len(game.questions), examiner.twins
        return Played(luck.digest(transcript), *counts, list(notes.in_play(game, examiner)))

    def ask_a_bot(self, seed: int) -> Fault | bool:
        """Says whether a bot could move at one of the game's later choices."""
        game = self._deal(seed)
        game.play()
        choices = [event for event in game.questions if len(set(game.log[event].text)) > 1]
        for event in choices[len(choices) * (4 + seed % 4) // 8 :][:1]:
            seat = game.log[event].first
            seen = OwnObservation(rules=self._setup.rules, seat=seat)
            observation = Observation(own=write_log(game.log[: event + 1], seat, seen))
            try:
                answer = best_move(observation, iterations=_BOT_ITERATIONS, seed=seed % 2**32)
                return not answer.fallback
            except FacedownError as error:
                cause = error.__cause__ if isinstance(error, RulesError) else None
                stack = faults.stack_of(self._source, cause) if cause else ()
                return (
                    faults.raised("In a bot's search, the game", cause, stack) if cause else False
                )
        return True

    def digest(self, seed: int) -> int:
        game = self._deal(seed)
        game.play()
        return luck.digest(game.transcript())

    def trace(self, seed: int, in_company: bool) -> luck.Trace:
        game, steps = self._deal(seed), list[luck.Step]()

        def traced() -> AbstractContextManager[None]:
            return luck.tracing(self._source, steps, lambda: len(game.log))

        if in_company:
            self._play_in_company(game, traced)
        else:
            with traced():
                game.play()
        return luck.Trace(self._importing, steps, game.transcript())

    def _deal(self, seed: int) -> Playthrough:
        return Playthrough(self._source, self._setup, seed, pulse)

    def _play_in_company(
        self, game: Playthrough, around: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """Another game runs between its first moves, as a bot's replays would."""
        steps, companion = game.steps(), islice(self._deal(game.seed + 1).steps(), _COMPANION_MOVES)
        while True:
            with around():
                if not next(steps, False):
                    return
            next(companion, False)
