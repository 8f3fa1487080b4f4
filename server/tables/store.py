"""What the tables need of a place that keeps them. It holds text, and knows nothing of games."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """All of a table but its match, which is a list of entries that only grows."""

    id: str
    stamp: str
    """Drawn anew at each change. A change is stored only if it names the stamp before it."""
    seating: str
    moved_at: float
    idle_seconds: int | None
    """How long it is kept without a move. Version 1 did not store that, so it may be unknown."""
    bot_to_move: bool


class Store(ABC):
    """Each change is atomic, and lasts once its call has returned.

    A call that raises `UnavailableError` may or may not have made its change.
    """

    shared = False
    """Other servers change its tables too. Only such a store overrides the plain methods."""

    @property
    @abstractmethod
    def is_open(self) -> bool:
        """Until it is, the room leaves it alone between calls."""

    @abstractmethod
    async def start(self, on_change: Callable[[str], None]) -> None:
        """`on_change` is given the id of a table that another server changed. It may miss some."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def insert(self, row: Row, first_entry: str, max_tables: int) -> bool:
        """Says whether there was room."""

    @abstractmethod
    async def read(self, table_id: str, since: int) -> tuple[Row, list[str]] | None:
        """A table, with its entries from that number on. They count from 0."""

    @abstractmethod
    async def append(self, row: Row, stamp: str, number: int, entry: str) -> bool:
        """Adds an entry, if the table still has that stamp. The seating stays as it is."""

    @abstractmethod
    async def reseat(self, row: Row, stamp: str) -> bool:
        """Stores another seating, if the table still has that stamp."""

    @abstractmethod
    async def delete(self, table_id: str) -> None: ...

    @abstractmethod
    async def delete_expired(self, now: float) -> list[str]: ...

    @abstractmethod
    async def waiting_for_bots(self) -> dict[str, str]:
        """The stamps, by id, of tables where a bot is to move and no other server sees to it."""

    async def stamps(self, table_ids: Collection[str]) -> dict[str, str]:
        """By id, of those that exist."""
        found = [await self.read(table_id, NO_ENTRIES) for table_id in table_ids]
        return {row.id: row.stamp for row, _ in filter(None, found)}

    async def claim_bots(self, table_id: str) -> bool:
        """Says whether this server is the one to play the bot that is to move."""
        return True

    async def release_bots(self, table_id: str) -> None:  # noqa: B027
        """Leaves a table's bots to any other server."""

    def resign(self) -> None:  # noqa: B027
        """Leaves all bots to the other servers, for good."""


NO_ENTRIES = 2**31 - 1
"""A number past any table's last entry."""
