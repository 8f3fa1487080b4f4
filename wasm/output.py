"""Writes a folder again without touching what else its owner keeps there."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from facedown.errors import InvalidArgumentError

LISTING = "facedown-files.json"


def check_folder(folder: Path) -> None:
    """Before a long build."""
    with _as_refusal(folder):
        if folder.exists() and not (folder / LISTING).exists():
            others = [entry.name for entry in folder.iterdir() if not entry.name.startswith(".")]
            if others:
                reason = f"{folder} already has {min(others)}: give a new folder, or an empty one"
                raise InvalidArgumentError(reason, "--out")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    check_folder(folder)
    with _as_refusal(folder):
        earlier = _listed(folder)
        folder.mkdir(parents=True, exist_ok=True)
        # First, so that a run that is killed leaves a folder that the next one knows.
        (folder / LISTING).write_text(json.dumps(sorted({*earlier, *files})))
        _write(folder, files)
        for name in earlier - files.keys():
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                (folder / name).parent.rmdir()
        (folder / LISTING).write_text(json.dumps(sorted(files)))


@contextmanager
def temporary_copy(files: Mapping[str, bytes]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="facedown-") as scratch:
        _write(Path(scratch), files)
        yield Path(scratch)


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _listed(folder: Path) -> set[str]:
    try:
        names = json.loads((folder / LISTING).read_bytes())
        return {name for name in names if folder.resolve() in (folder / name).resolve().parents}
    except (FileNotFoundError, ValueError, TypeError):
        return set()


@contextmanager
def _as_refusal(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"cannot write {error.filename or folder}: {error.strerror}"
        raise InvalidArgumentError(reason, "--out") from None
