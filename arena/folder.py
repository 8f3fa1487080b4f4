"""A tournament's folder: its settings, and the matches so far, one a line and in order.

In order, so that resuming needs only a count and the results cannot depend on who finished first.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from facedown.arena.director import ENTRY_VERSION
from facedown.arena.settings import Settings
from facedown.arena.values import printable
from facedown.base.errors import FailedPreconditionError, InvalidArgumentError
from facedown.base.reading import parse_json

SETTINGS_VERSION = 1
SETTINGS_FILE = "tournament.json"
RECORD_FILE = "matches.jsonl"
REPORT_FILES = ("results.json", "standings.csv", "pairs.csv", "report.html")


class Folder:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        self._settings = settings
        self._whole_bytes = 0

    def recorded(self) -> Iterator[dict[str, Any]]:
        """The matches so far, without a torn last line. It changes nothing."""
        file = self.path / RECORD_FILE
        if not file.exists():
            return
        with file.open("rb") as lines:
            for index, line in enumerate(lines):
                record: Any
                try:
                    record = json.loads(line) if line.endswith(b"\n") else None
                except (ValueError, RecursionError):
                    record = None
                if record is None and not lines.peek(1):
                    return
                entry = record.get("tournament") if isinstance(record, dict) else None
                expected = {"version": ENTRY_VERSION, "id": self._settings.digest, "match": index}
                if not isinstance(entry, dict) or any(
                    entry.get(k) != v for k, v in expected.items()
                ):
                    raise self.damaged(index)
                self._whole_bytes += len(line)
                yield record

    def damaged(self, index: int) -> FailedPreconditionError:
        return FailedPreconditionError(
            f"line {index + 1} of {self.path / RECORD_FILE} is not match {index + 1} of this "
            "tournament. Remove the lines from there on to play them again, or use another folder"
        )

    def begin(self) -> None:
        """After `recorded`: saves the settings, and drops a torn last line."""
        if not (self.path / SETTINGS_FILE).exists():
            saved = {"version": SETTINGS_VERSION, "settings": self._settings.to_json()}
            self.write(SETTINGS_FILE, json.dumps(saved, indent=2) + "\n")
        with (self.path / RECORD_FILE).open("ab") as file:
            if file.tell() > self._whole_bytes:
                file.truncate(self._whole_bytes)

    def append(self, lines: list[str]) -> None:
        with (self.path / RECORD_FILE).open("ab") as file:
            file.write("".join(f"{line}\n" for line in lines).encode())

    def write(self, name: str, text: str) -> None:
        """Replaces a file in one step."""
        draft = self.path / f".{name}.part"
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / name)

    def refuse_another_tournament(self) -> None:
        file = self.path / SETTINGS_FILE
        if not file.exists():
            # Records name their tournament, so they can stand in for the settings.
            if next(Folder(self.path, self._settings).recorded(), None) is None:
                for name in (RECORD_FILE, *REPORT_FILES):
                    if (self.path / name).exists():
                        raise _taken(self.path, f"a {name} that is not this tournament's")
            return
        try:
            saved = parse_json(file.read_bytes(), limit=2**20)
            if saved["version"] != SETTINGS_VERSION:
                raise _taken(self.path, "a tournament in a format that this release cannot read")
            changes = list(_differences(saved["settings"], self._settings.to_json(), ""))
        except (InvalidArgumentError, KeyError, TypeError):
            raise _taken(self.path, f"a {SETTINGS_FILE} that cannot be read") from None
        if changes:
            raise _taken(self.path, f"a tournament with other settings ({'; '.join(changes)})")


@contextmanager
def open_folder(path: Path, settings: Settings) -> Iterator[Folder]:
    """Holds the folder's lock, which the system frees however this process ends."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path / ".lock", blocking=False):
            folder = Folder(path, settings)
            folder.refuse_another_tournament()
            yield folder
    except filelock.Timeout:
        raise FailedPreconditionError(f"another tournament is running in {path}", "out") from None
    except OSError as error:
        reason = f"cannot use {error.filename or path}: {error.strerror or error}"
        raise FailedPreconditionError(reason, "out") from None


def _taken(path: Path, what: str) -> FailedPreconditionError:
    return FailedPreconditionError(f"{path} holds {what}: use another folder", "out")


def _differences(old: Any, new: Any, field: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**new, **old}:
            yield from _differences(old.get(key), new.get(key), f"{field}.{key}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, f"{field}[{index}]")
    elif old != new and field.endswith(".source"):
        yield f"the file of {field.removesuffix('.source')} has changed"
    elif old != new:
        yield printable(f"{field} was {json.dumps(old)} and is now {json.dumps(new)}")
