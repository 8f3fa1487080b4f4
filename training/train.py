"""Trains a game's networks into a folder, and resumes there after any interruption."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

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
        raise InvalidArgumentError(
            f"{game.id} has no weights to train: only the built-in games have", "game"
        )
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
    """Writes `out/GAME/NAME.weights`. The bytes depend on the plan, and not on jobs or stops."""
    folder, jobs = out / game.id, min(jobs, SHARDS)
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{name}.weights" for name in courses]
    with ThreadPoolExecutor(jobs) as pool:
        for (name, course), file in zip(courses.items(), files, strict=True):
            start = SHIPPED.load(game.id, name) if plan.from_shipped else None
            learner = Learner(f"{game.id}/{name}", course, plan, start)
            checkpoint = file.with_suffix(".checkpoint")
            _resume(learner, checkpoint)
            report(learner)
            saved_at = time.monotonic()
            while learner.done < learner.batches:
                learner.learn_batch(pool, jobs)
                due = time.monotonic() - saved_at >= checkpoint_seconds
                if due or learner.done == learner.batches:
                    _write_whole(checkpoint, learner.checkpoint())
                    saved_at = time.monotonic()
                report(learner)
            _write_whole(file, learner.weights_file())
    # Until now, a finished network's checkpoint kept it from being trained again.
    for file in files:
        file.with_suffix(".checkpoint").unlink()
    return files


def _resume(learner: Learner, checkpoint: Path) -> None:
    try:
        learner.resume(checkpoint.read_bytes())
    except FileNotFoundError:
        pass
    except ValueError as error:
        reason = f"{checkpoint} {error}: delete it to start again, or choose another folder"
        raise InvalidArgumentError(reason, "--out") from None


def _write_whole(path: Path, data: bytes) -> None:
    """A kill at any moment leaves the old file or the new one."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(data)
    draft.replace(path)
