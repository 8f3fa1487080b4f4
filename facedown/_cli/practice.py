"""The part of `facedown train` that is for a game in plain Python."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from facedown.arena.config import overlay, read_rule_flags
from facedown.base.text import fold_name
from facedown.engine.registry import complete_rules
from facedown.engine.spec import GameSpec
from facedown.training.authored import progress as training
from facedown.training.authored import run, tuning


def variants(game: GameSpec, given: Mapping[str, Any], also: Sequence[str]) -> list[Any]:
    """The given rules, and each change to them. They are practised as much as all the others.

    Unless they name a number of seats, every other number is such a change.
    """
    changes = [read_rule_flags([flag], game.id) for flag in also]
    usual = complete_rules(game, given)
    if "players" not in map(fold_name, game.options_in(given) if "options" in given else given):
        changes += [
            {"players": seats} for seats in game.seat_counts if seats != game.players(usual)
        ]
    others = [complete_rules(game, overlay(given, change)) for change in changes]
    return [usual] * max(len(others), 1) + others


def practise(game: GameSpec, plan: run.Plan, out: Path, jobs: int, scheduler: str | None) -> None:
    console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        result = run.train(game, plan, out, _Display(bar, game.id), jobs, scheduler)
    progress = result.progress
    print(f"Wrote {result.folder.weights} and {result.folder.report}")
    print(
        f"It practised {progress.decisions:,} decisions, {progress.rate:,.0f} a second on each core"
    )
    print(f"instinct: {progress.curve[-1]}")
    if closing := result.closing:
        conditions = f"over {closing.deals} deals at {tuning.DUEL_MS} ms a move"
        print(f"expert: {closing.against('the untrained one')}, {conditions}")


class _Display:
    def __init__(self, bar: Progress, game: str) -> None:
        self._bar, self._task = bar, bar.add_task(game, total=1)

    def update(self, progress: training.Progress) -> None:
        self._bar.update(self._task, completed=progress.share, description=_how_far(progress))

    def read(self, progress: training.Progress) -> None:
        self.note(f"{_how_far(progress)}: {progress.curve[-1]}")

    def note(self, text: str) -> None:
        self._bar.console.print(text)


def _how_far(progress: training.Progress) -> str:
    minutes = (
        f"{min(progress.spent, progress.planned) / 60:.1f} of {progress.planned / 60:.1f} minutes"
    )
    return f"{minutes}, {progress.decisions:,} decisions"
