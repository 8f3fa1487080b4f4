"""A tournament's folder: its settings, and the matches so far, one a line and in order.

In order, so that resuming needs only a count and the results cannot depend on who finished first.
A new entrant changes that order. The records are then set aside in a file of their own, and each is
copied back when its turn comes, so that no moment leaves the folder without them.
"""

import heapq
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count, groupby
from pathlib import Path
from typing import Any

import filelock

from facedown.arena.director import ENTRY_VERSION
from facedown.arena.growth import before_growth, with_versions
from facedown.arena.settings import Settings, digest_of
from facedown.arena.values import whole
from facedown.base.files import write_atomically
from facedown.base.reading import parse_json
from facedown.engine.registry import GAMES
from facedown.errors import FailedPreconditionError, InvalidArgumentError

SETTINGS_VERSION = 2
SETTINGS_FILE = "tournament.json"
RECORD_FILE = "matches.jsonl"
REPORT_FILES = ("results.json", "standings.csv", "pairs.csv", "report.html")
_SET_ASIDE = "earlier-{}.jsonl"

Record = dict[str, Any]


class Folder:
    def __init__(self, path: Path, settings: Settings) -> None:
        """Refuses a folder of another tournament, unless `settings` only add to that."""
        self.path = path
        self.settings = settings
        """With the folder's seed, unless one was given."""
        self.held = settings
        """The settings by which the recorded matches are ordered."""
        # A folder of version 1 has the digest as its id.
        stored = settings.without_imports()
        self._ids = [settings.id, stored.id, stored.digest]
        self._whole_bytes = 0
        if (path / SETTINGS_FILE).exists():
            self._read_settings()
        elif not settings.seed_given and any(line for line, _ in _read_lines(path / RECORD_FILE)):
            reason = f"{path} has matches but no {SETTINGS_FILE}: give the seed that they had"
            raise FailedPreconditionError(reason, "seed")
        # Records name their tournament, so they can stand in for the settings.
        elif next(self.recorded(), None) is None:
            for name in (RECORD_FILE, *REPORT_FILES):
                if (path / name).exists():
                    raise self._taken(f"a {name} that is not this tournament's")

    def recorded(self) -> Iterator[Record]:
        """The matches so far, without a torn last line. It changes nothing."""
        self._whole_bytes = 0
        for index, (record, size) in enumerate(_read_lines(self.path / RECORD_FILE)):
            if not self._is_ours(record) or record["tournament"].get("match") != index:
                raise self.damaged(index)
            self._whole_bytes += size
            yield record

    def damaged(self, index: int) -> FailedPreconditionError:
        return FailedPreconditionError(
            f"line {index + 1} of {self.path / RECORD_FILE} is not match {index + 1} of this "
            "tournament. Remove the lines from there on to play them again, or use another folder"
        )

    def begin(self) -> None:
        """After `recorded`: drops a torn last line, makes way for new entrants, saves settings."""
        records = self.path / RECORD_FILE
        if records.exists() and records.stat().st_size > self._whole_bytes:
            os.truncate(records, self._whole_bytes)
        if self.held.schedule != self.settings.schedule and self._whole_bytes:
            names = (self.path / _SET_ASIDE.format(number) for number in count(1))
            records.rename(next(name for name in names if not name.exists()))
        saved = {
            "version": SETTINGS_VERSION,
            "settings": self.settings.to_json(),
            "seedGiven": self.settings.seed_given,
            "ids": sorted({*self._ids}),
        }
        self.write(SETTINGS_FILE, json.dumps(saved, indent=2) + "\n")
        records.touch()

    def set_aside(self) -> Iterator[tuple[int, Record]]:
        """The earlier records that the tournament has a place for, in order, with that place."""
        files = map(self._placed, self._set_aside_files())
        merged = heapq.merge(*files, key=lambda placed: placed[1]["tournament"]["deal"])
        for _, deal in groupby(merged, lambda placed: placed[1]["tournament"]["deal"]):
            yield from sorted({place: record for place, record in deal if place >= 0}.items())

    def append(self, lines: list[str]) -> None:
        with (self.path / RECORD_FILE).open("ab") as file:
            file.write("".join(f"{line}\n" for line in lines).encode())

    def tidy(self) -> list[Path]:
        """After the last match: removes what is all copied back, and gives the files that stay."""
        for file in self._set_aside_files():
            with file.open("rb") as lines:
                copied = sum(place >= 0 for place, _ in self._placed(file)) == sum(1 for _ in lines)
            if copied:
                with (self.path / RECORD_FILE).open("ab") as records:
                    os.fsync(records.fileno())
                file.unlink()
        return self._set_aside_files()

    def write(self, name: str, text: str) -> None:
        write_atomically(self.path / name, text.encode())

    def _read_settings(self) -> None:
        try:
            saved = parse_json((self.path / SETTINGS_FILE).read_bytes(), limit=2**20)
            if saved["version"] not in (1, SETTINGS_VERSION):
                raise self._taken("a tournament in a format that this release cannot read")
            if not self.settings.seed_given:
                seed = whole(saved["settings"]["seed"], 0, 2**128, "seed")
                self.settings = replace(self.settings, seed=seed)
            held = before_growth(saved["settings"], self.settings)
            ids = [digest_of(saved["settings"])] if saved["version"] == 1 else saved["ids"]
            self._ids = [self.settings.id, *map(str, ids)]
        except (InvalidArgumentError, LookupError, TypeError, AttributeError):
            raise self._taken(f"a {SETTINGS_FILE} that cannot be read") from None
        if isinstance(held, str):
            raise self._taken(f"a tournament with other settings ({held})")
        self.held = held
        # The seed 0 was the default. A new entrant plays the old deals, so no new seed would help.
        is_known = self.settings.seed == 0 and not (
            self.settings.seed_given or saved.get("seedGiven")
        )
        outsiders = any(bot.kind in ("function", "server") for bot in self.settings.bots)
        if is_known and outsiders and held.matches < self.settings.matches:
            raise FailedPreconditionError(
                f"{self.path} has the seed 0, from which any entrant can work out the cards: use "
                "another folder, or give that seed to let it grow all the same",
                "seed",
            )

    def _is_ours(self, record: Any) -> bool:
        entry = record.get("tournament") if isinstance(record, dict) else None
        if not isinstance(entry, dict):
            return False
        return entry.get("version") == ENTRY_VERSION and entry.get("id") in self._ids

    def _set_aside_files(self) -> list[Path]:
        return sorted(self.path.glob(_SET_ASIDE.format("*")))

    def _placed(self, file: Path) -> Iterator[tuple[int, Record]]:
        """Each record with its number in this tournament, or -1 if its lineup is not played."""
        settings = self.settings
        ours = (record for record, _ in _read_lines(file) if self._is_ours(record))
        for deal, records in groupby(ours, lambda record: record["tournament"]["deal"]):
            lineups = settings.schedule.lineups(settings.seed, deal)
            first = deal * len(lineups)
            places = {settings.seated(each): place for place, each in enumerate(lineups, first)}
            for record in records:
                yield places.get(tuple(record["tournament"]["seats"]), -1), record

    def _taken(self, what: str) -> FailedPreconditionError:
        return FailedPreconditionError(f"{self.path} holds {what}: use another folder", "out")


def default_folder(settings: Settings) -> Path:
    """The same command finds it again, so a drawn seed has no part in its name."""

    def named(fields: dict[str, Any]) -> Path:
        return Path("tournaments", f"{settings.game}-{digest_of(fields)}")

    fields = settings.to_json() | ({} if settings.seed_given else {"seed": None})
    # A stored folder may be named by the seed 0, which was the default, and by earlier versions.
    earlier = GAMES[settings.game].earlier_versions or {}
    versions = {now: then for then, now in earlier.items()}
    then = replace(settings, seed=fields["seed"] or 0)
    stored = named(with_versions(then.without_imports().to_json(), versions))
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        saved = json.loads((stored / SETTINGS_FILE).read_bytes())
        is_same = isinstance(before_growth(saved["settings"], then), Settings)
        if is_same and (settings.seed_given or not saved.get("seedGiven")):
            return stored
    return named(fields)


@contextmanager
def open_folder(path: Path, settings: Settings) -> Iterator[Folder]:
    """Holds the folder's lock, which the system frees however this process ends."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path / ".lock", blocking=False):
            yield Folder(path, settings)
    except filelock.Timeout:
        raise FailedPreconditionError(f"another tournament is running in {path}", "out") from None
    except OSError as error:
        reason = f"cannot use {error.filename or path}: {error.strerror or error}"
        raise FailedPreconditionError(reason, "out") from None


def _read_lines(file: Path) -> Iterator[tuple[Any, int]]:
    """Each line's data, or None if it has none, and its size. A torn last line is left out."""
    if not file.exists():
        return
    with file.open("rb") as lines:
        for line in lines:
            try:
                record = json.loads(line) if line.endswith(b"\n") else None
            except (ValueError, RecursionError):
                record = None
            if record is not None or lines.peek(1):
                yield record, len(line)
