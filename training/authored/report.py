"""The page that a run leaves beside its weights: the learning curve, and the closing match."""

import jinja2

from facedown.training.authored import tuning
from facedown.training.authored.progress import Progress, Strength

_TICKS = 4


def report(title: str, progress: Progress, closing: Strength | None) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("facedown.training.authored"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    strengths = [s for reading in progress.curve for s in reading.strengths.values()]
    scores = [n for s in strengths if s.rival is not None for n in (s.value, s.rival)]
    low, high = (min(0, *scores), max(1, *scores)) if scores else (0, 1)

    def height(value: float) -> float:
        """In hundredths, from the top."""
        return round(100 * min(max((high - value) / (high - low), 0), 1), 2)

    page = environment.get_template("report.html").render(
        title=title,
        progress=progress,
        closing=closing,
        move_ms=tuning.DUEL_MS,
        is_score=bool(scores),
        rivals=list(progress.curve[-1].strengths),
        ticks=[low + (high - low) * tick / _TICKS for tick in range(_TICKS + 1)],
        x=lambda reading: round(100 * reading.seconds / progress.spent, 2),
        y=height,
    )
    return page.encode()
