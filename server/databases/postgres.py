"""A PostgreSQL database, which any number of servers share.

A server holds a lease, by the database's clock, and its claims on bots lapse with that. Servers
tell each other of changes by NOTIFY. Neither is needed for safety, which rests on the stamps.
"""

import asyncio
import logging
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy.dialects.postgresql import insert

from facedown.errors import (
    FacedownError,
    FailedPreconditionError,
    InvalidArgumentError,
    UnavailableError,
)
from facedown.server.databases import schema
from facedown.server.databases.schema import servers, summary
from facedown.server.databases.sql import Result, SqlStore, Work, batches
from facedown.server.logs import log

_LEASE_SECONDS = 5.0
_RENEW_SECONDS = 1.0
_CALL_SECONDS = 10.0
_CONNECTIONS = 8
_CHANNEL = "facedown_tables"
# A notice holds 8,000 bytes.
_IDS_IN_A_NOTICE = 250
_SCHEMA_LOCK = int.from_bytes(b"facedown")
# The URL may override these. They notice a database whose machine has gone.
_CLIENT_OPTIONS = {
    "application_name": "facedown",
    "client_encoding": "utf8",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}
# With these the database ends the session of a frozen server, whose locks would hold up others.
_SESSION_OPTIONS = "SET idle_in_transaction_session_timeout = '3s'; SET tcp_user_timeout = '30s'"


class PostgresStore(SqlStore):
    shared = True

    def __init__(self, url: str, idle_seconds: int | None) -> None:
        super().__init__(idle_seconds)
        self._options = read_url(url)
        self._writer = create_engine(self._options)
        self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")
        self._threads = ThreadPoolExecutor(_CONNECTIONS, thread_name_prefix="facedown-tables")
        self._prepared, self._preparing = False, threading.Lock()
        self._unannounced: set[str] = set()
        self._announcer: asyncio.Task[None] | None = None
        self._lessee: asyncio.Task[None] | None = None
        self._resigned, self._closed = asyncio.Event(), threading.Event()

    @property
    def is_open(self) -> bool:
        return True

    async def start(self, on_change: Callable[[str], None]) -> None:
        loop = asyncio.get_running_loop()

        def hear(table_ids: list[str]) -> None:
            for table_id in table_ids:
                on_change(table_id)

        def listen() -> None:
            # The loop may close while this thread still waits for the database.
            with suppress(RuntimeError):
                self._listen(lambda table_ids: loop.call_soon_threadsafe(hear, table_ids))

        threading.Thread(target=listen, name="facedown-listener", daemon=True).start()
        self._lessee = asyncio.create_task(self._hold_lease())
        await self._run(lambda: None)

    def resign(self) -> None:
        self._resigned.set()

    async def close(self) -> None:
        self.resign()
        self._closed.set()
        await asyncio.gather(*filter(None, (self._lessee, self._announcer)))
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._writer.dispose()

    async def _read(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        def read() -> Sequence[Any]:
            with self._reader.connect() as db:
                return db.execute(query, values).all()

        return await self._run(read)

    async def _write(self, work: Work[Result]) -> Result:
        def write() -> Result:
            with self._writer.begin() as db:
                return work(db)

        return await self._run(write)

    async def _run(self, work: Callable[[], Result]) -> Result:
        def run() -> Result:
            if not self._prepared:
                self._prepare()
            return work()

        try:
            async with asyncio.timeout(_CALL_SECONDS):
                return await asyncio.wrap_future(self._threads.submit(run))
        except sa.exc.DBAPIError as error:
            cause = cause_of(error)
        except TimeoutError:
            cause = f"no answer in {_CALL_SECONDS:g} s"
        # Hosts and users are for the operator, not for every caller.
        log(logging.ERROR, "cannot use the database", cause=cause)
        raise UnavailableError("the server cannot use its database: try again soon")

    def _prepare(self) -> None:
        with self._preparing:
            if not self._prepared:
                with self._writer.begin() as db:
                    upgrade(db)
                    self._give_lifetimes(db)
                    db.execute(servers.delete().where(servers.c.leased_until < sa.func.now()))
                    self._renew(db)
                self._prepared = True

    def _renew(self, db: sa.Connection) -> None:
        lease = {"leased_until": sa.func.now() + timedelta(seconds=_LEASE_SECONDS)}
        new = insert(servers).values(id=self._me, **lease)
        db.execute(new.on_conflict_do_update(index_elements=[servers.c.id], set_=lease))

    async def _hold_lease(self) -> None:
        """On the event loop, so that the lease lapses if the loop is stuck."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._resigned.wait(), _RENEW_SECONDS)
                break
            with suppress(FacedownError):
                await self._write(self._renew)
        if self._prepared:
            with suppress(UnavailableError):
                ours = servers.delete().where(servers.c.id == self._me)
                await self._write(lambda db: db.execute(ours))

    def _announce(self, table_id: str) -> None:
        self._unannounced.add(table_id)
        if self._announcer is None or self._announcer.done():
            self._announcer = asyncio.create_task(self._send_notices())

    async def _send_notices(self) -> None:
        """Apart from the changes, as transactions that notify wait for the disk one at a time."""
        while self._unannounced:
            table_ids, self._unannounced = list(self._unannounced), set()
            with suppress(UnavailableError):
                for batch in batches(table_ids, _IDS_IN_A_NOTICE):
                    await self._read(_NOTIFY, notice=" ".join([self._me, *batch]))

    def _listen(self, hear: Callable[[list[str]], object]) -> None:
        while not self._closed.is_set():
            with suppress(psycopg.Error), _connect(self._options) as db:
                db.autocommit = True
                db.execute(f"LISTEN {_CHANNEL}")
                while not self._closed.is_set():
                    for notice in db.notifies(timeout=_RENEW_SECONDS):
                        sender, *table_ids = notice.payload.split(" ")
                        if sender != self._me:
                            hear(table_ids)
            self._closed.wait(_RENEW_SECONDS)


_NOTIFY = sa.select(sa.func.pg_notify(_CHANNEL, sa.bindparam("notice", type_=sa.Text)))


def read_url(url: str) -> dict[str, Any]:
    """No refusal quotes the URL, and no part of a password can pass for a host or a name."""
    with suppress(psycopg.Error, ValueError):
        if re.fullmatch(r"postgres(ql)?://([^@/?]*@)?[^@]*", url):
            options = conninfo_to_dict(url)
            if re.fullmatch(r"[0-9,]*", str(options.get("port", ""))):
                return _CLIENT_OPTIONS | options
    raise InvalidArgumentError(
        "must be a URL such as postgresql://USER:PASSWORD@HOST:5432/NAME, with only libpq's "
        "parameters. In a password, write @ as %40, / as %2F, ? as %3F and % as %25",
        "--database",
    )


def create_engine(options: dict[str, Any]) -> sa.Engine:
    return sa.create_engine(
        "postgresql+psycopg://",
        creator=lambda: _connect(options),
        isolation_level="READ COMMITTED",
        pool_size=_CONNECTIONS,
        hide_parameters=True,
    )


def upgrade(db: sa.Connection) -> None:
    """Servers that start together do this one at a time."""
    db.execute(sa.select(sa.func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
    is_new = not sa.inspect(db).has_table(summary.name)
    version = 0 if is_new else db.execute(sa.select(summary.c.version)).scalar_one()
    if version > schema.VERSION:
        raise FailedPreconditionError(
            f"the server's database has schema version {version}, and this release reads "
            f"version {schema.VERSION}: upgrade Facedown, or change --database"
        )
    schema.upgrade(db, version)


def cause_of(error: sa.exc.DBAPIError) -> str:
    """Its first line. Later ones may quote a row, with its cards."""
    return str(error.orig).partition("\n")[0]


def _connect(options: dict[str, Any]) -> psycopg.Connection[Any]:
    db = psycopg.connect(**options)
    db.execute(_SESSION_OPTIONS)
    db.commit()
    return db
