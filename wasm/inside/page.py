"""The worker's way to its page, as Python sees it. `web/worker.js` is the other side."""

from collections.abc import Awaitable
from typing import Protocol


class Page(Protocol):
    def send(self, call: int, message: bytes, request: bytes | None) -> None:
        """With the `request` that would take a stream up again after this message."""

    def end(self, call: int, error: str | None) -> None:
        """An error is JSON, as in the Connect protocol."""

    def running_rules(self, for_whom: str | None) -> None:
        """Says that an author's code is about to run, or with None that it has returned."""

    def fetch_network(self, label: str) -> Awaitable[str | None]:
        """Puts the file of a network such as `hasp/four` in its place, or says why it cannot."""

    def store(self, request: str) -> Awaitable[str]:
        """Calls a method of `web/storage.js`. Both ways it is JSON."""
