"""Copies the tables of a data folder into PostgreSQL."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from facedown.errors import InvalidArgumentError, UnavailableError
from facedown.server.databases import postgres, sqlite
from facedown.server.databases.schema import entries, summary, tables
from facedown.server.databases.sql import batches

_TABLES_AT_A_TIME = 50


class Copied(NamedTuple):
    new: int
    present: int
    """Those that the database had already. They may have been played on, and are left alone."""


def copy_tables(folder: Path, url: str) -> Copied:
    """The folder stays as it is. Each table arrives whole, so a broken copy can be rerun."""
    engine = postgres.create_engine(postgres.read_url(url))
    if not (path := folder / sqlite.FILE_NAME).is_file():
        raise InvalidArgumentError(f"{folder} holds no {sqlite.FILE_NAME}", "--data-dir")
    try:
        with sqlite.connect(path) as source, engine.connect() as target:
            with target.begin():
                postgres.upgrade(target)
                # Long matches take a while to read.
                target.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
            # This is never committed, so the release that wrote the file can still open it.
            sqlite.upgrade(source)
            ids = list(source.scalars(sa.select(tables.c.id)))
            new = sum(_copy(source, target, batch) for batch in batches(ids, _TABLES_AT_A_TIME))
    except (sa.exc.DBAPIError, OSError) as error:
        cause = error if isinstance(error, OSError) else postgres.cause_of(error)
        raise UnavailableError(f"cannot copy the tables of {folder}: {cause}") from None
    finally:
        engine.dispose()
    return Copied(new, len(ids) - new)


def _copy(source: sa.Connection, target: sa.Connection, ids: list[str]) -> int:
    with target.begin():
        add = insert(tables).on_conflict_do_nothing().returning(tables.c.id)
        new = target.scalars(add, _rows(source, tables.c.id, ids)).all()
        if theirs := _rows(source, entries.c.table_id, new):
            target.execute(entries.insert(), theirs)
        target.execute(summary.update().values(tables_at_most=summary.c.tables_at_most + len(new)))
    return len(new)


def _rows(db: sa.Connection, key: sa.Column[str], ids: Sequence[str]) -> list[dict[str, Any]]:
    rows = db.execute(key.table.select().where(key.in_(ids))).mappings()
    return [{name: _storable(value) for name, value in row.items()} for row in rows]


def _storable(value: object) -> object:
    """Only a damaged table holds a NUL, which PostgreSQL refuses. It must not stop the rest."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
