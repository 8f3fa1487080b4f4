"""Runs a check: what is played, in which process, and how a fault is repeated."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from typing import Self

from facedown.authoring.checking import luck, notes
from facedown.authoring.checking.faults import NO_DEAL, Fault
from facedown.authoring.checking.source import Source, uses_hashes
from facedown.authoring.checking.watchdog import FaultFoundError, Watched
from facedown.authoring.checking.workbench import Case, Loaded, Played, RulesReader, Workbench

MOVE_SECONDS, SLOW_STEP_SECONDS = 3.0, 15.0
# Two items of a set lie the same way round in half of all processes.
_WITNESSES_OF_SETS = 6
_GAMES_FOR_EVERY_WITNESS, _GAMES_FOR_A_BOT = 8, 4
# Unless told how many, it plays games until they add up to so many events.
_EVENTS, _FEWEST_GAMES, _MOST_GAMES = 80_000, 20, 1000


@dataclass
class Verdict:
    case: Case
    seeds: range
    """That were played, or that repeat the fault."""
    played: list[Played] = field(default_factory=list)
    fault: Fault | None = None
    baffles_bots: bool = False

    def notes(self) -> list[Fault]:
        """The first of each kind."""
        found = {note.advice: note for game in self.played[::-1] for note in game.notes}
        return [*found.values(), *[NO_DEAL] * self.baffles_bots]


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
        """A verdict for each number of seats, up to the first fault."""
        cases = self._process(0).run(SLOW_STEP_SECONDS, Workbench.cases, game, read_rules)
        for case in cases:
            verdict = Verdict(case, range(seed, seed))
            try:
                self._play(verdict, count, _EVENTS // len(cases))
                self._call_witnesses(verdict)
            except FaultFoundError as found:
                verdict.fault = found.fault
                self._start_afresh()
                yield self._narrowed(verdict)
                return
            self._ask_a_bot(verdict)
            yield verdict
            if verdict.fault:
                return

    @property
    def _witnesses(self) -> range:
        return range(
            1, 1 + (_WITNESSES_OF_SETS if any(map(uses_hashes, self._loaded.files)) else 1)
        )

    def _play(self, verdict: Verdict, count: int | None, events: int) -> None:
        main, first = self._process(0, verdict.case), verdict.seeds.start
        for seed in range(first, first + (count or _MOST_GAMES)):
            verdict.seeds = range(first, seed + 1)
            verdict.played.append(main.run(MOVE_SECONDS, Workbench.play, seed, count == 1))
            events -= verdict.played[-1].events
            if not count and events < 0 and len(verdict.played) >= _FEWEST_GAMES:
                return

    def _call_witnesses(self, verdict: Verdict) -> None:
        witnesses = self._witnesses
        for number in witnesses:
            witness = self._process(number, verdict.case)
            for place, played in enumerate(verdict.played):
                if place < _GAMES_FOR_EVERY_WITNESS or place % len(witnesses) == number - 1:
                    seed = verdict.seeds[place]
                    if witness.run(MOVE_SECONDS, Workbench.digest, seed) != played.digest:
                        verdict.seeds = verdict.seeds[: place + 1]
                        raise FaultFoundError(luck.unexplained())

    def _ask_a_bot(self, verdict: Verdict) -> None:
        main = self._process(0, verdict.case)
        for seed in verdict.seeds[:_GAMES_FOR_A_BOT]:
            try:
                verdict.baffles_bots = not main.run(SLOW_STEP_SECONDS, Workbench.ask_a_bot, seed)
            except FaultFoundError as found:
                self._start_afresh()
                # A long search for a deal looks like a loop of the rules, but is none.
                verdict.baffles_bots = found.fault.is_endless
                if not found.fault.is_endless:
                    verdict.fault, verdict.seeds = found.fault, range(seed, seed + 1)
            if verdict.baffles_bots or verdict.fault:
                return

    def _narrowed(self, verdict: Verdict) -> Verdict:
        """Traces the cause of luck, and keeps only the last seed if that repeats the fault."""
        assert verdict.fault
        last = verdict.seeds[-1:]
        if verdict.fault.is_luck:
            with suppress(FaultFoundError):
                if traced := self._trace(verdict.case, last.start):
                    verdict.fault, verdict.seeds = traced, last
        elif len(verdict.seeds) > 1 and self._last_seed_repeats(verdict):
            verdict.seeds = last
        self._start_afresh()
        return verdict

    def _last_seed_repeats(self, verdict: Verdict) -> bool:
        try:
            self._process(0, verdict.case).run(
                MOVE_SECONDS, Workbench.play, verdict.seeds[-1], False
            )
        except FaultFoundError:
            return True
        return False

    def _trace(self, case: Case, seed: int) -> Fault | None:
        def trace(number: int, in_company: bool = False) -> luck.Trace:
            process = self._process(number, case, traced=True)
            return process.run(SLOW_STEP_SECONDS, Workbench.trace, seed, in_company)

        first = trace(0)
        fault = luck.explain(first, trace(0, in_company=True), across_processes=False)
        for number in self._witnesses:
            fault = fault or luck.explain(first, trace(number), across_processes=True)
        return fault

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
