"""Tables in the page's storage, which outlives the worker."""

import json
from collections.abc import Callable
from typing import Any

from facedown.errors import FailedPreconditionError, UnavailableError
from facedown.server.tables.store import Row, Store
from facedown.wasm.inside.page import Page


class PageStore(Store):
    """Other tabs are its other servers. The room notices their changes by the stamps."""

    shared = True

    def __init__(self, page: Page) -> None:
        self._page = page

    @property
    def is_open(self) -> bool:
        return True

    async def start(self, on_change: Callable[[str], None]) -> None:
        pass

    async def close(self) -> None:
        pass

    async def insert(self, row: Row, first_entry: str, max_tables: int) -> bool:
        return bool(await self._ask("insert", vars(row), first_entry, max_tables))

    async def read(self, table_id: str, since: int) -> tuple[Row, list[str]] | None:
        found = await self._ask("read", table_id, since)
        return (Row(**found["row"]), found["entries"]) if found else None

    async def append(self, row: Row, stamp: str, number: int, entry: str) -> bool:
        return bool(await self._ask("replace", vars(row), stamp, {"number": number, "text": entry}))

    async def reseat(self, row: Row, stamp: str) -> bool:
        return bool(await self._ask("replace", vars(row), stamp))

    async def delete(self, table_id: str) -> None:
        await self._ask("delete", table_id)

    async def delete_expired(self, now: float) -> list[str]:
        return list(await self._ask("deleteExpired", now))

    async def waiting_for_bots(self) -> dict[str, str]:
        """No tab plays a table that it was not asked about. Any call to one wakes its bots."""
        return {}

    async def _ask(self, method: str, *arguments: object) -> Any:
        reply = json.loads(await self._page.store(json.dumps([method, *arguments])))
        if reply.get("error") == "VersionError":
            raise FailedPreconditionError(
                "a later release of Facedown has stored this browser's tables: reload the page"
            )
        if "error" in reply:
            raise UnavailableError(f"the browser's storage failed, with {reply['error']}")
        return reply.get("result")
