"""The Python call behind `facedown tournament`."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

Bot = str | Callable[[Any], object] | Mapping[str, Any]


def run_tournament(
    game: str,
    bots: Sequence[Bot] | Mapping[str, Bot],
    *,
    deals: int | None = None,
    seed: int | None = None,
    rules: object = None,
    partner: Bot | None = None,
    gauntlet: bool = False,
    sprt: bool | Mapping[str, float] = False,
    move_timeout_ms: int | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """Plays a tournament, or resumes or extends the one in `out`, and returns what `--json` prints.

    A bot is written as on the command line, or is a function at the top level of a module,
    or a `functools.partial` of one. A mapping gives the bots names. Without `out`, no file is kept.
    Without `seed` it uses that of `out`, or draws a secret one: see the results' `settings`.
    """
    # Every worker process imports this package, and has no use for NumPy.
    from facedown.arena.runner import run
    from facedown.arena.settings import read_settings

    settings = read_settings(
        game=game,
        bots=bots,
        deals=deals,
        seed=seed,
        rules=rules,
        partner=partner,
        gauntlet=gauntlet,
        sprt=sprt,
        move_timeout_ms=move_timeout_ms,
    )
    return run(settings, out=out, jobs=jobs, scheduler=scheduler, progress=progress)
