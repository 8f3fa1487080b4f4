"""The SQLite file in a data folder. One server has it at a time, and one thread does its work."""

import asyncio
import errno
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock, Timeout

from facedown.errors import FailedPreconditionError, UnavailableError
from facedown.server.databases import schema
from facedown.server.databases.sql import Result, SqlStore, Work
from facedown.server.logs import log

FILE_NAME = "tables.sqlite3"


class SqliteStore(SqlStore):
    """No file is made until the first `insert`. While the file is open, the folder is locked."""

    def __init__(self, folder: Path, idle_seconds: int | None) -> None:
        super().__init__(idle_seconds)
        self._path = folder / FILE_NAME
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="facedown-tables")
        self._stack = ExitStack()
        self._db: sa.Connection | None = None
        self._files: list[int | None] = []

    @property
    def is_open(self) -> bool:
        return self._db is not None

    async def start(self, on_change: Callable[[str], None]) -> None:
        if not await self.waiting_for_bots():
            # This server may be only for BotService, and should not shut out one for tables.
            await self._run(self._close)

    async def close(self) -> None:
        await self._run(self._close)
        self._thread.shutdown()

    async def _read(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        def read() -> Sequence[Any]:
            if self._db is None and not self._path.exists():
                return []
            return self._transact(lambda db: db.execute(query, values).all())

        return await self._run(read)

    async def _write(self, work: Work[Result]) -> Result:
        return await self._run(lambda: self._transact(work))

    async def _run(self, work: Callable[[], Result]) -> Result:
        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        except (sa.exc.DBAPIError, OSError) as error:
            cause = error if isinstance(error, OSError) else error.orig
            # Paths are for the operator, not for every caller.
            log(logging.ERROR, "cannot use the data folder", path=self._path, cause=cause)
            raise UnavailableError(
                f"the server cannot use its data folder ({getattr(cause, 'strerror', cause)}): "
                "mend it or change --data-dir"
            ) from None

    def _transact(self, work: Work[Result]) -> Result:
        db = self._db or self._open()
        self._require_files()
        with db.begin():
            result = work(db)
        self._require_files()
        return result

    def _require_files(self) -> None:
        """SQLite goes on writing to a file that has been deleted, and says that all is well."""
        if self._identify() != self._files:
            raise OSError(errno.ESTALE, "its files were removed or replaced: restart the server")

    def _identify(self) -> list[int | None]:
        files = (self._path, self._path.with_name(f"{FILE_NAME}-wal"))
        return [file.stat().st_ino if file.exists() else None for file in files]

    def _open(self) -> sa.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as stack:
            db = stack.enter_context(connect(self._path))
            with db.begin():
                upgrade(db)
                self._give_lifetimes(db)
            self._db, self._stack, self._files = db, stack.pop_all(), self._identify()
        return db

    def _close(self) -> None:
        self._db = None
        self._stack.close()


@contextmanager
def connect(path: Path) -> Iterator[sa.Connection]:
    """Locks the file's folder meanwhile."""
    try:
        lock = FileLock(path.with_name("tables.lock"), thread_local=False).acquire(timeout=0)
    except Timeout:
        raise FailedPreconditionError(
            "another server keeps its tables in this data folder: "
            "stop it, or give each server its own --data-dir"
        ) from None
    engine = sa.create_engine(
        "sqlite://", creator=lambda: _open_file(path), poolclass=sa.NullPool, hide_parameters=True
    )
    # Left to itself, the driver would run a migration's first statements outside the transaction.
    sa.event.listen(engine, "begin", lambda db: db.exec_driver_sql("BEGIN"))
    with lock, engine.connect() as db:
        yield db


def upgrade(db: sa.Connection) -> None:
    if (version := db.exec_driver_sql("PRAGMA user_version").scalar_one()) != schema.VERSION:
        schema.upgrade(db, version)
        db.exec_driver_sql(f"PRAGMA user_version = {schema.VERSION}")


def _open_file(path: Path) -> sqlite3.Connection:
    # The file holds every hand. SQLite gives its side files the same mode.
    path.touch(mode=0o600)
    with ExitStack() as stack:
        db = sqlite3.connect(path, isolation_level=None)
        stack.callback(db.close)
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if not 0 <= version <= schema.VERSION:
            raise FailedPreconditionError(
                f"the server's {FILE_NAME} has schema version {version}, and this release reads "
                f"version {schema.VERSION}: upgrade Facedown, or change --data-dir"
            )
        # A move changes two pages, so small ones halve what it writes. An older file keeps its own.
        db.execute("PRAGMA page_size = 1024")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        # On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
        db.execute("PRAGMA fullfsync = ON")
        db.execute("PRAGMA foreign_keys = ON")
        # A row with damaged text must still be found, so that it can be deleted.
        db.text_factory = lambda text: text.decode(errors="replace")
        stack.pop_all()
    return db
