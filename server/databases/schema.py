"""The schema, and the steps that bring an older one up to it."""

import sqlalchemy as sa

VERSION = 2
UNCLAIMED = ""

_metadata = sa.MetaData()

# A move changes no indexed column but `bot_server`, and that only when the turn passes between
# people and bots. So expiry is found by a scan, once in a while.
tables = sa.Table(
    "facedown_tables",
    _metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("stamp", sa.Text, nullable=False),
    sa.Column("seating", sa.Text, nullable=False),  # JSON: the players, the seed, tokens' hashes
    sa.Column("moved_at", sa.Double, nullable=False),  # Unix time
    sa.Column("idle_seconds", sa.BigInteger),
    sa.Column("bot_server", sa.Text),  # Who plays the bot that is to move. Null if none is.
)
entries = sa.Table(
    "facedown_entries",
    _metadata,
    sa.Column("table_id", sa.ForeignKey(tables.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("entry", sa.Text, nullable=False),  # JSON: see tables/ledger.py
    sqlite_with_rowid=False,
)
# Each one's claims on bots hold for as long as it renews its lease.
servers = sa.Table(
    "facedown_servers",
    _metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("leased_until", sa.DateTime(timezone=True), nullable=False),
)
# It has one row.
summary = sa.Table(
    "facedown_summary",
    _metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("tables_at_most", sa.BigInteger, nullable=False),  # Deleting does not lower it.
)


def _index_where(name: str, column: sa.Column[str], rows: sa.ColumnElement[bool]) -> None:
    sa.Index(name, column, sqlite_where=rows, postgresql_where=rows)


_index_where("facedown_bots_to_move", tables.c.bot_server, tables.c.bot_server.is_not(None))
_index_where("facedown_unknown_lifetimes", tables.c.id, tables.c.idle_seconds.is_(None))


def upgrade(db: sa.Connection, version: int) -> None:
    """Call it in a transaction, so that a kill leaves the old version whole. 0 is an empty one."""
    if version == VERSION:
        return
    _metadata.create_all(db)
    db.execute(summary.insert().values(version=VERSION, tables_at_most=0))
    if version == 1:
        _from_version_1(db)


def _from_version_1(db: sa.Connection) -> None:
    """A record becomes a first entry as it is, so even one that cannot be read is kept."""
    names = ("id", "seating", "moved_at", "bot_to_move", "record")
    old = sa.table("tables", *map(sa.column, names)).c
    bot_server = sa.case((old.bot_to_move != 0, UNCLAIMED))
    rows = sa.select(old.id, sa.literal("1"), old.seating, old.moved_at, sa.null(), bot_server)
    db.execute(tables.insert().from_select(tables.c.keys(), rows))
    firsts = sa.select(old.id, sa.literal(0), old.record)
    db.execute(entries.insert().from_select(entries.c.keys(), firsts))
    db.execute(sa.schema.DropTable(sa.Table("tables", sa.MetaData())))
