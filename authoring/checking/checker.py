"""Runs a check: what is played, in which process, and how a fault is repeated."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from typing import Self

from facedown.authoring.checking import dealing, luck, notes
from facedown.authoring.checking.ending import Finisher, Unfinished
from facedown.authoring.checking.faults import Fault, FaultFoundError
from facedown.authoring.checking.players import Plan
from facedown.authoring.checking.source import Source, uses_hashes
from facedown.authoring.checking.watchdog import Watched
from facedown.authoring.checking.workbench import Case, Loaded, Played, RulesReader, Workbench
from facedown.errors import InvalidArgumentError

MOVE_SECONDS, SLOW_STEP_SECONDS = 3.0, 15.0
# Two items of a set lie the same way round in half of all processes.
_WITNESSES_OF_SETS = 6
_GAMES_FOR_EVERY_WITNESS, _EVENTS_FOR_EVERY_WITNESS = 8, 10_000
_POSITIONS, _MOST_POSITIONS_A_GAME, _GAMES_FOR_DEALS, _GAMES_FOR_A_SEARCH = 48, 6, 12, 4
# Before a difference that comes too late to be traced from the start.
_EVENTS_TRACED = (200, 20, 0)
# Unless told how many, it plays games until they add up to so many events.
_EVENTS, _FEWEST_GAMES, _MOST_GAMES = 80_000, 20, 1000
# Fewer will do once they have taken so many times those events.
_MOST_BUDGETS, _FEWEST_LONG_GAMES = 1.5, 6


@dataclass
class Verdict:
    case: Case
    seeds: range
    """That were played, or that repeat the fault."""
    played: list[Played] = field(default_factory=list)
    fault: Fault | None = None
    plan: Plan = field(default_factory=lambda: Plan(0))
    """Of the last of the seeds."""
    refusal: InvalidArgumentError | None = None
    """Of the options, by the rules themselves."""
    limit: Fault | None = None
    tallies: list[dealing.Tally] = field(default_factory=list)

    def notes(self) -> list[Fault]:
        """The first of each kind."""
        found = {note.advice: note for game in self.played[::-1] for note in game.notes}
        scoring = notes.on_scoring([game.scoring for game in self.played])
        return [
            *found.values(),
            *scoring,
            *filter(None, [self.limit]),
            *dealing.notes(self.tallies),
        ]


class Checker:
    """One process plays. The others, the witnesses, hash differently and must get the same games.

    The author's code never runs in the caller's process.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._processes: dict[int, Watched] = {}
        self._closing = ExitStack()
        self._loaded = Loaded([], [str(source.path)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._start_afresh()

    def games(self) -> list[str]:
        """Raises `FaultFoundError` if the file cannot be imported."""
        self._process(0)
        return self._loaded.games

    def slips(self) -> list[Fault]:
        return [slip for file in self._loaded.files for slip in notes.in_source(file)]

    def check(
        self, game: str, read_rules: RulesReader | None, seed: int, count: int | None
    ) -> Iterator[Verdict]:
        """A verdict for each number of seats, up to the first fault.

        Raises `InvalidArgumentError` if the rules refuse the given options for all of them.
        """
        cases = self._process(0).run(SLOW_STEP_SECONDS, Workbench.cases, game, read_rules)
        # A refusal is reported only once another number of seats has been accepted.
        refused: list[Verdict] = []
        is_playable = False
        for case in cases:
            verdict = self._judge(case, seed, count, len(cases))
            refused.append(verdict)
            is_playable |= not verdict.refusal
            if is_playable:
                yield from refused
                refused.clear()
            if verdict.fault:
                return
        if refused and (refusal := refused[0].refusal):
            if read_rules:
                raise refusal
            advice = "Give defaults in options= that the rules accept."
            fault = Fault(f"The rules refuse their own default options: {refusal}", advice=advice)
            yield Verdict(cases[0]._replace(is_one_of_several=False), refused[0].seeds, fault=fault)

    def _judge(self, case: Case, seed: int, count: int | None, cases: int) -> Verdict:
        verdict = Verdict(case, range(seed, seed))
        try:
            self._play(verdict, count, _EVENTS // cases, shows_prints=count == 1)
            self._call_witnesses(verdict)
        except InvalidArgumentError as refusal:
            verdict.refusal = refusal
        except FaultFoundError as found:
            verdict.fault = found.fault
            self._start_afresh()
            self._narrow(verdict)
        else:
            self._ask_a_bot(verdict, _POSITIONS // min(cases, 2))
        return verdict

    @property
    def _witnesses(self) -> range:
        return range(
            1, 1 + (_WITNESSES_OF_SETS if any(map(uses_hashes, self._loaded.files)) else 1)
        )

    def _play(self, verdict: Verdict, count: int | None, budget: int, shows_prints: bool) -> None:
        main, first = self._process(0, verdict.case), verdict.seeds.start
        finisher, events = Finisher(lambda plan: main.run(MOVE_SECONDS, Workbench.attempt, plan)), 0
        for seed in range(first, first + (count or _MOST_GAMES)):
            verdict.seeds, verdict.plan = range(first, seed + 1), finisher.plan(seed)
            played = main.run(MOVE_SECONDS, Workbench.play, verdict.plan, shows_prints, True)
            if isinstance(played, Unfinished):
                verdict.plan = finisher.finish(verdict.plan, played)
                played = main.run(MOVE_SECONDS, Workbench.play, verdict.plan, shows_prints, False)
            assert isinstance(played, Played)
            verdict.played.append(played)
            verdict.limit = finisher.note
            events += played.events
            # An attempt at an ending costs far less than a game that is checked.
            is_dear = events + finisher.events // 8 > _MOST_BUDGETS * budget
            fewest = _FEWEST_LONG_GAMES if is_dear else _FEWEST_GAMES
            if not count and (is_dear or events > budget) and len(verdict.played) >= fewest:
                return

    def _call_witnesses(self, verdict: Verdict) -> None:
        witnesses = self._witnesses
        for number in witnesses:
            witness, events = self._process(number, verdict.case), 0
            for place, played in enumerate(verdict.played):
                is_for_all = place < _GAMES_FOR_EVERY_WITNESS and events < _EVENTS_FOR_EVERY_WITNESS
                events += played.events
                if not is_for_all and place % len(witnesses) != number - 1:
                    continue
                if witness.run(MOVE_SECONDS, Workbench.digest, played.plan) != played.digest:
                    verdict.seeds, verdict.plan = verdict.seeds[: place + 1], played.plan
                    raise FaultFoundError(luck.unexplained())

    def _ask_a_bot(self, verdict: Verdict, positions: int) -> None:
        main, games = self._process(0, verdict.case), verdict.played[:_GAMES_FOR_DEALS]
        each = min(-(-positions // len(games)), _MOST_POSITIONS_A_GAME)
        for place, played in enumerate(games):
            searches = place < _GAMES_FOR_A_SEARCH
            try:
                tally = main.run(
                    SLOW_STEP_SECONDS, Workbench.ask_a_bot, played.plan, each, searches
                )
            except FaultFoundError as found:
                self._start_afresh()
                # A slow search looks like a loop of the rules, but is none.
                if found.fault.is_endless:
                    verdict.tallies.append(dealing.Tally(1, [()]))
                else:
                    verdict.fault, verdict.seeds = found.fault, verdict.seeds[: place + 1]
                return
            verdict.tallies.append(tally)

    def _narrow(self, verdict: Verdict) -> None:
        """Traces the cause of luck, and keeps only the last seed if that repeats the fault."""
        assert verdict.fault
        last = verdict.seeds[-1:]
        if verdict.fault.is_luck:
            with suppress(FaultFoundError):
                if traced := self._trace(verdict.case, verdict.plan):
                    verdict.fault = traced
                    verdict.seeds = last if verdict.plan == Plan(last.start) else verdict.seeds
        elif len(verdict.seeds) > 1:
            try:
                self._play(Verdict(verdict.case, last), 1, 0, shows_prints=False)
            except FaultFoundError:
                verdict.seeds = last
        self._start_afresh()

    def _trace(self, case: Case, plan: Plan) -> Fault | None:
        def trace(number: int, since: int, in_company: bool = False) -> luck.Trace:
            process = self._process(number, case, traced=True)
            return process.run(SLOW_STEP_SECONDS, Workbench.trace, plan, in_company, since)

        first = trace(0, 0)
        for number in (0, *self._witnesses):
            one, other = first, trace(number, 0, in_company=not number)
            for back in _EVENTS_TRACED:
                if (event := luck.beyond_the_steps(one, other)) and (since := event - back) > 0:
                    one, other = trace(0, since), trace(number, since, in_company=not number)
            if fault := luck.explain(one, other, across_processes=bool(number)):
                return fault
        return None

    def _process(self, number: int, case: Case | None = None, traced: bool = False) -> Watched:
        if number not in self._processes:
            process = self._closing.enter_context(closing(Watched(self._source, number)))
            self._loaded = process.run(SLOW_STEP_SECONDS, Workbench.load, traced)
            self._processes[number] = process
        if case:
            self._processes[number].run(SLOW_STEP_SECONDS, Workbench.take_up, case)
        return self._processes[number]

    def _start_afresh(self) -> None:
        self._closing.close()
        self._processes.clear()
