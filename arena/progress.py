"""On stderr: a bar with live standings in a terminal, and now and then a line in a log."""

import time
from typing import Self

from rich import progress as bars
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from facedown.arena import terminal, wording
from facedown.arena.settings import Settings
from facedown.arena.tally import Tally

_REDRAW_SECONDS = 0.5
_LOG_SECONDS = 15.0


class Progress:
    def __init__(self, settings: Settings, tally: Tally, *, shown: bool) -> None:
        self._tally = tally
        self._total = settings.matches
        self._per_deal = settings.schedule.matches_per_deal
        self._console = Console(stderr=True, highlight=False, quiet=not shown)
        self._bar = bars.Progress(
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TextColumn("matches"),
            bars.TimeElapsedColumn(),
            bars.TimeRemainingColumn(),
            console=self._console,
        )
        self._task = self._bar.add_task("", total=self._total, completed=tally.matches)
        self._shown = shown
        self._failures = len(tally.failures)
        self._live: Live | None = None
        self._due = time.monotonic() + _LOG_SECONDS

    def __enter__(self) -> Self:
        if self._shown and self._console.is_interactive:
            self._live = Live(
                self._bar,
                console=self._console,
                transient=True,
                refresh_per_second=1 / _REDRAW_SECONDS,
                redirect_stdout=False,
            )
            self._live.start()
            self._due = 0.0
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def note(self, text: str) -> None:
        self._console.print(Text(text), soft_wrap=True)

    def warn(self, text: str) -> None:
        """Shown even without progress."""
        console = self._console if self._shown else Console(stderr=True, highlight=False)
        console.print(Text(f"warning: {text}"), soft_wrap=True)

    def update(self) -> None:
        matches = self._tally.matches
        if self._live:
            self._bar.update(self._task, completed=matches)
        for failure in self._tally.failures[self._failures :]:
            self._failures += 1
            self.warn(f"match {failure['firstMatch']} does not count: {failure['detail']}")
        between_deals = self._tally.deals and not matches % self._per_deal
        if not (self._shown and between_deals) or time.monotonic() < self._due:
            return
        results = self._tally.results()
        if self._live:
            standings = terminal.standings_table(results)
            self._live.update(Group(standings, terminal.notes(results), self._bar))
        else:
            rates = (f"{row['name']} {row['winRate']['value']:.1%}" for row in results["standings"])
            line = f"{matches:,} of {self._total:,} matches: {', '.join(rates)}"
            self.note("; ".join([line, *wording.notes(results)]))
        self._due = time.monotonic() + (_REDRAW_SECONDS if self._live else _LOG_SECONDS)
