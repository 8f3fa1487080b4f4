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
    from facedown.training.learner import Learner

_INTERRUPTED = 130
_MOST_EFFORT = 1000
_MATCH_ITERATIONS = 200
_SECONDS_PER_LINE = 30


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    game: Annotated[str, Argument(help="A built-in game.")],
    rule: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE",
            help="Train for exactly these rules. Repeat it for more.",
            show_default="a mix of options",
        ),
    ] = None,
    rules_file: RulesFile = None,
    network: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this network.", show_default="all")
    ] = None,
    out: Annotated[
        Path, Option(metavar="DIR", help="The folder for weights. The same command resumes it.")
    ] = Path("weights"),
    effort: Annotated[float, Option(help="Scales the length of the training.")] = 1.0,
    from_shipped: Annotated[
        bool, Option("--from-shipped", help="Refine the shipped weights, and do not start anew.")
    ] = False,
    seed: Annotated[int, Option(min=0, help="Fixes all the luck.")] = 0,
    jobs: Annotated[
        int | None, Option(min=1, help="Cores, which change no result.", show_default="all")
    ] = None,
    deals: Annotated[
        int, Option(min=0, help="Of the closing match against the shipped weights; 0 for none.")
    ] = 100,
    checkpoint_seconds: Annotated[float, Option(min=0, help="Between checkpoints.")] = 20,
) -> None:
    """Train a game's weights by self-play, and match them against the shipped ones."""
    from facedown.base.cores import usable_cores
    from facedown.engine.registry import complete_rules, find_game
    from facedown.training import train as training
    from facedown.training.learner import Plan

    if not 0 < effort <= _MOST_EFFORT:
        raise InvalidArgumentError(f"must be above 0 and at most {_MOST_EFFORT}", "--effort")
    spec, out = find_game(game), out.expanduser()
    given = read_rules(spec.id, rules_file, rule)
    rules = complete_rules(spec, given) if rule or rules_file else None
    plan = Plan(rules, effort, seed, from_shipped)
    courses = training.choose_courses(spec, network or [], plan)
    try:
        with _progress() as report:
            files = training.train(
                spec,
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
            played = course.usual_rules if rules is None else rules
            outcome = _match(spec.id, played, out, deals=deals, seed=seed, jobs=jobs)
            print(f"{spec.id}/{name} against the shipped weights: {outcome}", flush=True)
    except KeyboardInterrupt:
        print(f"Stopped. The same command resumes from {out}", file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    except OSError as error:
        if error.filename is None:
            raise
        raise InvalidArgumentError(f"{error.filename}: {error.strerror}", "--out") from None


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
