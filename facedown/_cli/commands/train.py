"""`facedown train`."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from facedown._cli.rules import RulesFile, read_rules
from facedown.errors import InvalidArgumentError

if TYPE_CHECKING:
    from facedown.engine.spec import GameSpec
    from facedown.training.learner import Learner, Plan

_INTERRUPTED = 130
_MOST_EFFORT = 1000
_MINUTES, _MOST_MINUTES = 10, 100_000
_MATCH_ITERATIONS = 200
_SECONDS_PER_LINE = 30


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    game: Annotated[str, Argument(help="A game of your own, or a built-in one.")],
    minutes: Annotated[
        float | None, Option(help="How long to train your game.", show_default=str(_MINUTES))
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The folder for weights. The same command resumes it.",
            show_default="the one that the game carries, or else weights",
        ),
    ] = None,
    rule: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE",
            help="Train for these rules. Repeat it for more options.",
            show_default="every number of seats; a built-in game's mix of options",
        ),
    ] = None,
    rules_file: RulesFile = None,
    also: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Practise your game with this option too. Repeatable."),
    ] = None,
    start: Annotated[
        Path | None,
        Option("--from", metavar="DIR", help="Start your game from these weights, of any rules."),
    ] = None,
    no_policy: Annotated[
        bool,
        Option("--no-policy", help="Learn your game from its rules alone, and not its policy."),
    ] = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Train your game on a Dask cluster.")
    ] = None,
    network: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only this network of a built-in game.", show_default="all"),
    ] = None,
    from_shipped: Annotated[
        bool, Option("--from-shipped", help="Refine the shipped weights, and do not start anew.")
    ] = False,
    effort: Annotated[
        float | None,
        Option(help="Scales the length of a run that can be repeated exactly.", show_default="1"),
    ] = None,
    seed: Annotated[int, Option(min=0, help="Fixes all the luck.")] = 0,
    jobs: Annotated[int | None, Option(min=1, max=1024, help="Cores.", show_default="all")] = None,
    deals: Annotated[int, Option(min=0, help="Of the closing match; 0 for none.")] = 100,
    checkpoint_seconds: Annotated[float, Option(min=0, help="Between checkpoints.")] = 20,
) -> None:
    """Train a game's bots by self-play, and match them against those that it had."""
    from facedown.base.cores import usable_cores
    from facedown.engine.registry import BUILT_IN, complete_rules, find_game
    from facedown.search.bots import carried_weights

    for flag, value, most in (
        ("--effort", effort, _MOST_EFFORT),
        ("--minutes", minutes, _MOST_MINUTES),
    ):
        if value is not None and not 0 < value <= most:
            raise InvalidArgumentError(f"must be above 0 and at most {most}", flag)
    spec = find_game(game)
    out = (out or carried_weights(spec, "expert") or Path("weights")).expanduser()
    given = read_rules(spec.id, rules_file, rule)
    with _stopping(out):
        if spec.id in BUILT_IN:
            _refuse("a built-in game, whose length --effort sets", minutes=minutes)
            _refuse("a built-in game", also=also, no_policy=no_policy, scheduler=scheduler)
            _refuse("a built-in game: use --from-shipped", **{"from": start})
            from facedown.training.learner import Plan

            rules = complete_rules(spec, given) if rule or rules_file else None
            plan = Plan(rules, effort or 1.0, seed, from_shipped)
            _train_courses(spec, plan, network or [], out, jobs, deals, checkpoint_seconds)
            return
        _refuse("a game of your own", network=network, from_shipped=from_shipped)
        _refuse("a run of so many --minutes", effort=minutes and effort)
        _refuse("a run on a scheduler, whose workers all train", jobs=scheduler and jobs)
        from facedown._cli import practice
        from facedown.training.authored import run

        own = run.Plan(
            practice.variants(spec, given, also or []),
            60 * (minutes or _MINUTES * (effort or 1)),
            counted=effort is not None,
            seed=seed,
            imitates=not no_policy,
            start=start and start.expanduser(),
            deals=deals,
            checkpoint_seconds=checkpoint_seconds,
        )
        practice.practise(spec, own, out, jobs or usable_cores(), scheduler)


def _refuse(case: str, **flags: object) -> None:
    for name, value in flags.items():
        if value:
            raise InvalidArgumentError(f"is not for {case}", f"--{name.replace('_', '-')}")


@contextlib.contextmanager
def _stopping(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print(f"Stopped. The same command resumes from {out}", file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    except OSError as error:
        if error.filename is None:
            raise
        raise InvalidArgumentError(f"{error.filename}: {error.strerror}", "--out") from None


def _train_courses(
    game: "GameSpec",
    plan: "Plan",
    names: list[str],
    out: Path,
    jobs: int | None,
    deals: int,
    checkpoint_seconds: float,
) -> None:
    from facedown.base.cores import usable_cores
    from facedown.training import train as training

    courses = training.choose_courses(game, names, plan)
    with _progress() as report:
        files = training.train(
            game,
            courses,
            plan,
            out,
            jobs=jobs or usable_cores(),
            checkpoint_seconds=checkpoint_seconds,
            report=report,
        )
    for file in files:
        print(f"Wrote {file}", flush=True)
    for name, course in courses.items() if deals else ():
        played = course.usual_rules if plan.rules is None else plan.rules
        outcome = _match(game.id, played, out, deals=deals, seed=plan.seed, jobs=jobs)
        print(f"{game.id}/{name} against the shipped weights: {outcome}", flush=True)


@contextlib.contextmanager
def _progress() -> Iterator[Callable[["Learner"], None]]:
    """A bar on a terminal, and otherwise a line now and then."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console, due = Console(stderr=True), 0.0
    tasks: dict[str, TaskID] = {}

    def report(learner: "Learner") -> None:
        nonlocal due
        label, done, batches = learner.label, learner.done, learner.batches
        if is_new := label not in tasks:
            tasks[label] = bar.add_task(label, total=batches, completed=done)
        bar.update(tasks[label], completed=done)
        if not console.is_terminal and (is_new or done == batches or time.monotonic() >= due):
            print(f"{label}: {done} of {batches} batches", file=sys.stderr, flush=True)
            due = time.monotonic() + _SECONDS_PER_LINE

    with Progress(console=console, disable=not console.is_terminal) as bar:
        yield report


def _match(game: str, rules: Any, out: Path, **settings: Any) -> str:
    from facedown.arena.api import run_tournament

    expert = f"expert:iterations={_MATCH_ITERATIONS}"
    bots = {"trained": f"{expert},weights={game}", "shipped": expert}
    # The folder's own name may hold characters that an entrant's settings cannot.
    with contextlib.chdir(out):
        results = run_tournament(game, bots, rules=rules, progress=True, **settings)
    ahead = results["pairs"][0]["ahead"]
    return (
        f"ahead in {ahead['value']:.1%} of {results['matches']} matches "
        f"(95% interval {ahead['low']:.1%} to {ahead['high']:.1%})"
    )
