"""The queries, for SQLite and PostgreSQL alike. They run in threads, off the event loop."""

import secrets
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

from facedown.server.databases.schema import UNCLAIMED, entries, servers, summary, tables
from facedown.server.tables.store import Row, Store

Result = TypeVar("Result")
Work = Callable[[sa.Connection], Result]

_DELETED_AT_A_TIME = 100
_IDS_IN_A_QUERY = 500

# Those that run at every move are built once, which takes longer than to run them.
_THIS_TABLE = tables.c.id == sa.bindparam("table")
_ME = sa.bindparam("me", type_=sa.Text)
_SINCE = sa.bindparam("since", type_=sa.Integer)
_OTHERS = sa.select(servers.c.id).where(servers.c.leased_until > sa.func.now(), servers.c.id != _ME)
_OURS_OR_NOBODYS = tables.c.bot_server.is_not(None) & tables.c.bot_server.not_in(_OTHERS)
# One statement, so that it sees the table at one moment. Only its first row needs the seating.
_READ = (
    sa.select(
        tables.c.stamp,
        sa.case((sa.func.coalesce(entries.c.number, _SINCE) == _SINCE, tables.c.seating)),
        tables.c.moved_at,
        tables.c.idle_seconds,
        tables.c.bot_server,
        entries.c.entry,
    )
    .outerjoin(entries, (entries.c.table_id == tables.c.id) & (entries.c.number >= _SINCE))
    .where(_THIS_TABLE)
    .order_by(entries.c.number)
)
_STAMPS = sa.select(tables.c.id, tables.c.stamp)
_STAMPS_OF = _STAMPS.where(tables.c.id.in_(sa.bindparam("ids", expanding=True)))
_WAITING = _STAMPS.where(_OURS_OR_NOBODYS)
_BOT_SERVER = sa.select(tables.c.bot_server).where(_THIS_TABLE, _OURS_OR_NOBODYS)
# Whoever gives a bot its turn plays it, unless another server's bot is still thinking there.
_SWAP = (
    tables.update()
    .where(_THIS_TABLE, tables.c.stamp == sa.bindparam("old_stamp"))
    .values(
        bot_server=sa.case(
            (sa.bindparam("bot", type_=sa.Boolean), sa.func.coalesce(tables.c.bot_server, _ME))
        )
    )
)
_APPEND = entries.insert()


class SqlStore(Store):
    """Tables of unknown lifetime get `idle_seconds`. Without it they stay, and take up no room."""

    def __init__(self, idle_seconds: int | None) -> None:
        self._idle_seconds = idle_seconds
        self._me = secrets.token_hex(8)

    @abstractmethod
    async def _read(self, query: sa.Executable, **values: object) -> Sequence[Any]: ...

    @abstractmethod
    async def _write(self, work: Work[Result]) -> Result:
        """In one transaction."""

    def _announce(self, table_id: str) -> None:
        """Tells other servers of a change that has been stored."""

    async def insert(self, row: Row, first_entry: str, max_tables: int) -> bool:
        def work(db: sa.Connection) -> bool:
            if not _take_room(db, max_tables):
                return False
            columns = vars(row).copy()
            columns["bot_server"] = self._me if columns.pop("bot_to_move") else None
            db.execute(tables.insert(), columns)
            db.execute(_APPEND, {"table_id": row.id, "number": 0, "entry": first_entry})
            return True

        return await self._write(work)

    async def read(self, table_id: str, since: int) -> tuple[Row, list[str]] | None:
        if not (rows := await self._read(_READ, table=table_id, since=since)):
            return None
        stamp, seating, moved_at, idle_seconds, bot_server, _ = rows[0]
        row = Row(table_id, stamp, seating or "", moved_at, idle_seconds, bot_server is not None)
        return row, [each.entry for each in rows if each.entry is not None]

    async def append(self, row: Row, stamp: str, number: int, entry: str) -> bool:
        def work(db: sa.Connection) -> bool:
            if swapped := self._swap(db, row, stamp):
                db.execute(_APPEND, {"table_id": row.id, "number": number, "entry": entry})
            return swapped

        return await self._change(row.id, work)

    async def reseat(self, row: Row, stamp: str) -> bool:
        return await self._change(
            row.id, lambda db: self._swap(db, row, stamp, seating=row.seating)
        )

    async def delete(self, table_id: str) -> None:
        delete = tables.delete().where(tables.c.id == table_id)
        await self._change(table_id, lambda db: bool(db.execute(delete).rowcount))

    async def delete_expired(self, now: float) -> list[str]:
        expired = tables.c.moved_at + tables.c.idle_seconds < now
        found = await self._read(sa.select(tables.c.id).where(expired).order_by(tables.c.id))
        deleted: list[str] = []
        for batch in batches([row.id for row in found], _DELETED_AT_A_TIME):
            deleted += await self._write(_deletion(tables.c.id.in_(batch) & expired))
        return deleted

    async def waiting_for_bots(self) -> dict[str, str]:
        return {row.id: row.stamp for row in await self._read(_WAITING, me=self._me)}

    async def stamps(self, table_ids: Collection[str]) -> dict[str, str]:
        return {
            row.id: row.stamp
            for batch in batches(list(table_ids), _IDS_IN_A_QUERY)
            for row in await self._read(_STAMPS_OF, ids=batch)
        }

    async def claim_bots(self, table_id: str) -> bool:
        if not self.shared:
            return True
        values = {"table": table_id, "me": self._me}
        if not (found := await self._read(_BOT_SERVER, **values)):
            return False
        if (holder := found[0].bot_server) == self._me:
            return True
        return await self._hand_over(table_id, holder, self._me)

    async def release_bots(self, table_id: str) -> None:
        if self.shared:
            await self._hand_over(table_id, self._me, UNCLAIMED)

    async def _hand_over(self, table_id: str, holder: str, taker: str) -> bool:
        update = tables.update().where(tables.c.id == table_id, tables.c.bot_server == holder)
        return await self._write(lambda db: db.execute(update, {"bot_server": taker}).rowcount == 1)

    async def _change(self, table_id: str, work: Work[bool]) -> bool:
        if changed := await self._write(work):
            self._announce(table_id)
        return changed

    def _swap(self, db: sa.Connection, row: Row, stamp: str, **more: object) -> bool:
        where = {"table": row.id, "old_stamp": stamp, "me": self._me, "bot": row.bot_to_move}
        values = {"stamp": row.stamp, "moved_at": row.moved_at}
        return db.execute(_SWAP, where | values | more).rowcount == 1

    def _give_lifetimes(self, db: sa.Connection) -> None:
        if self._idle_seconds:
            unknown = tables.update().where(tables.c.idle_seconds.is_(None))
            if db.execute(unknown, {"idle_seconds": self._idle_seconds}).rowcount:
                recount(db)


def recount(db: sa.Connection) -> None:
    # The first statement waits for inserts that are under way, so that the second counts them.
    db.execute(sa.select(summary).with_for_update())
    count = sa.select(sa.func.count(tables.c.idle_seconds)).scalar_subquery()
    db.execute(summary.update().values(tables_at_most=count))


def batches(ids: list[str], size: int) -> Iterator[list[str]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))


def _take_room(db: sa.Connection, max_tables: int) -> bool:
    """To count reads every table, so it is done only when there may be too many."""
    bound = summary.c.tables_at_most
    take = summary.update().where(bound < max_tables).values(tables_at_most=bound + 1)
    if db.execute(take).rowcount:
        return True
    recount(db)
    return bool(db.execute(take).rowcount)


def _deletion(which: sa.ColumnElement[bool]) -> Work[list[str]]:
    def work(db: sa.Connection) -> list[str]:
        # Not RETURNING, which the SQLite of some supported systems lacks.
        ids = list(db.scalars(sa.select(tables.c.id).where(which).order_by("id").with_for_update()))
        db.execute(tables.delete().where(tables.c.id.in_(ids)))
        return ids

    return work
