"""Trains a game's networks into a folder, and resumes there after any interruption."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from facedown.base.files import write_atomically
from facedown.base.text import fold_name, quote
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError
from facedown.search.skills import Course, courses_of
from facedown.search.weights import SHIPPED
from facedown.training.learner import SHARDS, Learner, Plan


def choose_courses(game: GameSpec, names: Sequence[str], plan: Plan) -> Mapping[str, Course]:
    """The named networks, or else all that play under the plan's rules."""
    courses = {
        name: course
        for name, course in courses_of(game).items()
        if plan.rules is None or course.serves(plan.rules)
    }
    if not courses:
        raise InvalidArgumentError(f"{game.id} has no weights to train", "game")
    spellings = {fold_name(name): name for name in courses}
    for name in names:
        if fold_name(name) not in spellings:
            under = "" if plan.rules is None else " under these rules"
            reason = f"{quote(name)} is no network of {game.id}{under}: choose {', '.join(courses)}"
            raise InvalidArgumentError(reason, "--network")
    chosen = [spellings[fold_name(name)] for name in names] or list(courses)
    return {name: courses[name] for name in chosen}


def train(
    game: GameSpec,
    courses: Mapping[str, Course],
    plan: Plan,
    out: Path,
    *,
    jobs: int,
    checkpoint_seconds: float,
    report: Callable[[Learner], object],
) -> list[Path]:
    """Writes `out/GAME/NAME.weights`. The bytes depend on the plan, and not on jobs or stops.

    The last checkpoint stays beside them. It says which run they are of, and that it has ended.
    """
    folder, jobs = out / game.id, min(jobs, SHARDS)
    folder.mkdir(parents=True, exist_ok=True)
    learners = {}
    with ThreadPoolExecutor(jobs) as pool, ExitStack() as locks:
        # Any refusal comes before the hours of work.
        for name, course in courses.items():
            file = folder / f"{name}.weights"
            locks.enter_context(lock(file))
            start = SHIPPED.load(game.id, name) if plan.from_shipped else None
            learners[file] = Learner(f"{game.id}/{name}", course, plan, start)
            _resume(learners[file], file)
        for file, learner in learners.items():
            report(learner)
            saved_at = time.monotonic()
            while learner.done < learner.batches:
                learner.learn_batch(pool, jobs)
                due = time.monotonic() - saved_at >= checkpoint_seconds
                if due or learner.done == learner.batches:
                    write_atomically(file.with_suffix(".checkpoint"), learner.checkpoint())
                    saved_at = time.monotonic()
                report(learner)
            _write_weights(file, learner.weights_file())
    return list(learners)


def _resume(learner: Learner, file: Path) -> None:
    checkpoint = file.with_suffix(".checkpoint")
    try:
        learner.resume(checkpoint.read_bytes())
    except FileNotFoundError:
        if file.exists():
            raise _taken(f"{file} holds finished weights", "delete it to train anew") from None
    except ValueError as error:
        files = f"it and {file.name}" if file.exists() else "it"
        raise _taken(f"{checkpoint} {error}", f"delete {files} to start again") from None


def _write_weights(file: Path, data: bytes) -> None:
    """Other weights may be there by the time that a run ends."""
    if file.exists():
        if file.read_bytes() == data:
            return
        print(set_aside(file), file=sys.stderr)
    write_atomically(file, data)


def set_aside(file: Path) -> str:
    """Keeps it under another name, and says so."""
    names = (file.with_suffix(f".earlier-{number}") for number in count(1))
    kept = file.rename(next(name for name in names if not name.exists()))
    return f"The weights that were in {file} are now in {kept}"


def lock(file: Path) -> AbstractContextManager[object]:
    try:
        return FileLock(file.with_name(f".{file.stem}.lock")).acquire(blocking=False)
    except Timeout:
        raise _taken(f"another run is training {file}", "wait for it") from None


def _taken(what: str, remedy: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"{what}: choose another folder, or {remedy}", "--out")
