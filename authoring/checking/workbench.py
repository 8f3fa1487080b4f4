"""The steps of a check that run the author's code. A `Workbench` lives in a watched process."""

import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from itertools import islice
from typing import Any, NamedTuple, cast

from facedown.authoring.checking import carrying, dealing, faults, luck, notes
from facedown.authoring.checking.ending import Unfinished, unfinished
from facedown.authoring.checking.faults import Fault
from facedown.authoring.checking.peeking import Examiner
from facedown.authoring.checking.players import Plan
from facedown.authoring.checking.playthrough import Playthrough
from facedown.authoring.checking.source import Source
from facedown.authoring.declaring import AuthoredGame
from facedown.base.child import pulse
from facedown.engine.loading import load_file
from facedown.engine.registry import complete_rules
from facedown.errors import InvalidArgumentError

_COMPANION_MOVES, _DEALS_REFUSED = 12, 20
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
    plan: Plan
    digest: int
    events: int
    moves: int
    twins: int
    notes: list[Fault]
    scoring: notes.Scoring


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

    def play(self, plan: Plan, shows_prints: bool, must_end: bool) -> Played | Unfinished | Fault:
        """Raises `InvalidArgumentError` if the rules refuse their options."""
        game, again, watch = self._deal(plan), self._deal(plan), luck.CallWatch(self._source)
        with watch, redirect_stdout(sys.stderr if shows_prints else sys.stdout):
            game.play()
        if fault := watch.fault or self._refusal(game) or carrying.by_exception(game):
            return fault
        if must_end and (so_far := unfinished(game)):
            return so_far
        self._play_in_company(again, nullcontext)
        if (transcript := game.transcript()) != again.transcript():
            return luck.unexplained()
        examiner, carrier = Examiner(game), carrying.Inspector(game)
        if fault := game.fault(watch.returns) or carrier.inspect() or examiner.examine():
            return fault
        counts = len(game.log), len(game.questions), examiner.twins
        noted = [*notes.in_play(game, examiner), *carrier.notes()]
        return Played(plan, luck.digest(transcript), *counts, noted, notes.scoring_of(game))

    def attempt(self, plan: Plan) -> Unfinished | None:
        """Only sees whether the game comes to an end. One that fails has come to one."""
        game = self._deal(plan)
        game.play()
        return unfinished(game)

    def ask_a_bot(self, plan: Plan, positions: int, searches: bool) -> dealing.Tally | Fault:
        game = self._deal(plan)
        game.play()
        return dealing.ask_a_bot(game, positions, searches)

    def digest(self, plan: Plan) -> int:
        game = self._deal(plan)
        game.play()
        return luck.digest(game.transcript())

    def trace(self, plan: Plan, in_company: bool, since: int) -> luck.Trace:
        game, steps = self._deal(plan), list[luck.Step]()

        def traced() -> AbstractContextManager[None]:
            return luck.tracing(self._source, steps, lambda: len(game.log), since)

        if in_company:
            self._play_in_company(game, traced)
        else:
            with traced():
                game.play()
        return luck.Trace(self._importing, steps, game.transcript())

    def _deal(self, plan: Plan) -> Playthrough:
        return Playthrough(self._source, self._setup, plan, pulse)

    def _refusal(self, game: Playthrough) -> Fault | None:
        if not isinstance(game.error, InvalidArgumentError):
            return None
        for seed in range(game.seed + 1, game.seed + _DEALS_REFUSED):
            other = self._deal(Plan(seed))
            next(other.steps(), False)
            if not isinstance(other.error, InvalidArgumentError):
                return Fault(
                    f"The rules refuse their options after some deals only: {game.error}",
                    faults.with_callers(faults.stack_of(self._source, game.cause)),
                    "Test the options before the first shuffle. After a bad deal, deal again.",
                )
        raise game.error

    def _play_in_company(
        self, game: Playthrough, around: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """Another game runs between its first moves, as a bot's replays would."""
        steps = game.steps()
        companion = islice(self._deal(Plan(game.seed + 1)).steps(), _COMPANION_MOVES)
        while True:
            with around():
                if not next(steps, False):
                    return
            next(companion, False)
