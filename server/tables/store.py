"""The SQLite file that holds the tables. One thread does all of its work, off the event loop."""

import asyncio
import errno
import logging
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from facedown.errors import FailedPreconditionError, UnavailableError
from facedown.server.logs import log

_Result = TypeVar("_Result")

FILE_NAME = "tables.sqlite3"
# Each script makes the next version of the schema from the one before it.
_MIGRATIONS = (
    """
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        moved_at REAL NOT NULL,   -- Unix time of the last move, or of the deal
        bot_to_move INTEGER NOT NULL,
        seating TEXT NOT NULL,    -- JSON: the players, the seed and the hashes of the tokens
        record TEXT NOT NULL      -- JSON: the match so far, with its deals written out
    );
    CREATE INDEX tables_by_age ON tables (moved_at);
    """,
    """
    ALTER TABLE tables ADD COLUMN idle_seconds INTEGER;
    DROP INDEX tables_by_age;
    CREATE INDEX tables_by_expiry ON tables (moved_at + idle_seconds);
    CREATE INDEX tables_by_lifetime ON tables (idle_seconds);
    """,
)
SCHEMA_VERSION = len(_MIGRATIONS)


@dataclass(frozen=True)
class Row:
    id: str
    moved_at: float
    bot_to_move: bool
    seating: str
    record: str
    idle_seconds: int | None
    """How long it is kept without a move. Version 1 did not store that, so it may be unknown."""


class Store:
    """No file is made until the first `insert`. While the file is open, the folder is locked.

    Tables of unknown lifetime are given `idle_seconds`. Without it they stay, and take up no room.
    """

    def __init__(self, folder: Path, idle_seconds: int | None) -> None:
        self._idle_seconds = idle_seconds
        self._path = folder / FILE_NAME
        self._lock = FileLock(folder / "tables.lock", thread_local=False)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="facedown-tables")
        self._db: sqlite3.Connection | None = None
        self._files: list[int | None] = []

    @property
    def is_open(self) -> bool:
        return self._db is not None

    async def insert(self, row: Row, max_rows: int) -> bool:
        """Says whether there was room."""
        return await self._run(self._insert, row, max_rows)

    async def update(self, row: Row) -> None:
        sql = "UPDATE tables SET moved_at = ?, bot_to_move = ?, record = ? WHERE id = ?"
        await self._run(self._query, sql, (row.moved_at, row.bot_to_move, row.record, row.id))

    async def find(self, table_id: str) -> Row | None:
        rows = await self._run(self._query, "SELECT * FROM tables WHERE id = ?", (table_id,))
        return Row(*rows[0]) if rows else None

    async def delete(self, table_id: str) -> None:
        await self._run(self._query, "DELETE FROM tables WHERE id = ?", (table_id,))

    async def delete_expired(self, now: float) -> list[str]:
        return await self._run(self._delete_expired, now)

    async def waiting_for_bots(self) -> list[str]:
        sql = "SELECT id FROM tables WHERE bot_to_move ORDER BY moved_at DESC"
        return [row[0] for row in await self._run(self._query, sql, ())]

    async def release(self) -> None:
        """Frees the folder for another server. The next call opens it again."""
        await self._run(self._close)

    async def close(self) -> None:
        await self.release()
        self._thread.shutdown()

    async def _run(self, work: Callable[..., _Result], *arguments: object) -> _Result:
        try:
            return await asyncio.wrap_future(self._thread.submit(work, *arguments))
        except (sqlite3.Error, OSError) as error:
            # Paths are for the operator, not for every caller.
            log(logging.ERROR, "cannot use the data folder", path=self._path, cause=error)
            cause = error.strerror if isinstance(error, OSError) else error
            raise UnavailableError(
                f"the server cannot use its data folder ({cause}): mend it or change --data-dir"
            ) from None

    def _insert(self, row: Row, max_rows: int) -> bool:
        if self._query("SELECT count(idle_seconds) FROM tables", (), create=True)[0][0] >= max_rows:
            return False
        self._query("INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?)", astuple(row))
        return True

    def _delete_expired(self, now: float) -> list[str]:
        # Not RETURNING, which the SQLite of some supported systems lacks.
        rows = self._query("SELECT id FROM tables WHERE moved_at + idle_seconds < ?", (now,))
        if rows:
            self._query("DELETE FROM tables WHERE moved_at + idle_seconds < ?", (now,))
        return [row[0] for row in rows]

    def _query(self, sql: str, values: Sequence[object], create: bool = False) -> list[Any]:
        if self._db is None:
            if not (create or self._path.exists()):
                return []
            self._db = self._open()
        self._require_files()
        rows = self._db.execute(sql, values).fetchall()
        self._require_files()
        return rows

    def _require_files(self) -> None:
        """SQLite goes on writing to a file that has been deleted, and says that all is well."""
        if self._identify() != self._files:
            raise OSError(errno.ESTALE, "its files were removed or replaced: restart the server")

    def _identify(self) -> list[int | None]:
        files = (self._path, self._path.with_name(f"{FILE_NAME}-wal"))
        return [file.stat().st_ino if file.exists() else None for file in files]

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise FailedPreconditionError(
                "another server keeps its tables in this server's data folder: "
                "stop it, or give each server its own --data-dir"
            ) from None
        try:
            # The file holds every hand. SQLite gives its side files the same mode.
            self._path.touch(mode=0o600)
            self._db = sqlite3.connect(self._path, isolation_level=None)
            _prepare(self._db)
            if self._idle_seconds:
                sql = "UPDATE tables SET idle_seconds = ? WHERE idle_seconds IS NULL"
                self._db.execute(sql, (self._idle_seconds,))
            self._files = self._identify()
        except BaseException:
            self._close()
            raise
        return self._db

    def _close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None
        self._lock.release()


def _prepare(db: sqlite3.Connection) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if not 0 <= version <= SCHEMA_VERSION:
        raise FailedPreconditionError(
            f"the server's {FILE_NAME} has schema version {version}, and this release reads "
            f"version {SCHEMA_VERSION}: upgrade Facedown, or change --data-dir"
        )
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = FULL")
    # On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
    db.execute("PRAGMA fullfsync = ON")
    # A row with damaged text must still be found, so that it can be deleted.
    db.text_factory = lambda text: text.decode(errors="replace")
    for made, script in enumerate(_MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN; {script} PRAGMA user_version = {made}; COMMIT;")
    # The first read makes the log's file.
    db.execute("SELECT 1 FROM tables LIMIT 1").fetchall()
