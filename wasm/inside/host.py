"""Takes the page's calls to the server's own services."""

import asyncio
import base64
import json
from collections.abc import Mapping
from contextlib import aclosing
from pathlib import Path
from typing import Any

from facedown.base.status import to_status
from facedown.engine.loading import load_file
from facedown.engine.registry import GAMES, use_packed
from facedown.errors import (
    FacedownError,
    InvalidArgumentError,
    ResourceExhaustedError,
    UnimplementedError,
)
from facedown.server.bot_service import BotService
from facedown.server.dispatch import Dispatcher, parse_binary, parse_json, write_json
from facedown.server.logs import log_to_stderr
from facedown.server.service import Method, methods_of, working_for
from facedown.server.settings import Settings
from facedown.server.tables.service import TableService
from facedown.v1 import bot_service_pb2, table_service_pb2
from facedown.wasm.inside.page import Page
from facedown.wasm.inside.runner import LocalRunner
from facedown.wasm.inside.store import PageStore

STARTING = 0
"""The start is answered like a call, with this number."""
# WebAssembly has 4 GB at most, and never gives any back.
_TOTAL_MEMORY_MB = 1024


class Host:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._tasks: dict[int, asyncio.Task[None]] = {}

    async def start(self, plan: str) -> None:
        """`plan` is the JSON of `_start`'s arguments."""
        try:
            await self._start(**json.loads(plan))
        except FacedownError as error:
            self._page.end(STARTING, _as_json(error))
        else:
            self._page.end(STARTING, None)

    def call(self, number: int, path: str, data: Any, is_json: bool, ms: float | None) -> None:
        answering = self._answer(number, path, data.to_bytes(), is_json, ms and ms / 1000)
        self._tasks[number] = task = asyncio.ensure_future(answering)
        task.add_done_callback(lambda _: self._tasks.pop(number))

    def cancel(self, number: int) -> None:
        if task := self._tasks.get(number):
            task.cancel()

    async def _start(
        self, games: list[str], load: list[str], weights: str | None, faults: Mapping[str, str]
    ) -> None:
        log_to_stderr("warning")
        use_packed(games)
        for file in load:
            self._page.running_rules(f"call {STARTING}")
            load_file(file)
            self._page.running_rules(None)
        if not GAMES:
            raise InvalidArgumentError("names no game, and none is loaded", "games")
        folder = Path(weights) if weights else None
        settings = Settings(cores=1, total_memory_mb=_TOTAL_MEMORY_MB, weights=folder)
        runner = LocalRunner(settings, self._page, faults)
        tables = TableService(runner, settings, PageStore(self._page))
        methods = [
            *methods_of(
                bot_service_pb2.DESCRIPTOR.services_by_name["BotService"], BotService(runner)
            ),
            *methods_of(table_service_pb2.DESCRIPTOR.services_by_name["TableService"], tables),
        ]
        self._methods = {method.path: method for method in methods}
        self._dispatcher = Dispatcher(methods, token=None, metrics=None)
        await tables.start()

    async def _answer(
        self, number: int, path: str, data: bytes, is_json: bool, seconds: float | None
    ) -> None:
        working_for.set(f"call {number}")
        parse, write = (parse_json, write_json) if is_json else (parse_binary, _write_binary)
        try:
            method = self._admit(path, data)
            with self._dispatcher.call(method, "worker", "", seconds) as call:
                request = parse(data, method.request)
                if method.streams:
                    async with aclosing(method.handler(request, call)) as responses:
                        async for response in responses:
                            again = write(request) if _move_past(request, response) else None
                            self._page.send(number, write(response), again)
                else:
                    self._page.send(number, write(await method.handler(request, call)), None)
        except FacedownError as error:
            self._page.end(number, _as_json(error))
        else:
            self._page.end(number, None)

    def _admit(self, path: str, data: bytes) -> Method:
        if path not in self._methods:
            raise UnimplementedError(f"there is nothing at {path}")
        if len(data) > (most := self._dispatcher.max_message_bytes):
            raise ResourceExhaustedError(f"message is larger than configured max {most}")
        return self._methods[path]


def _write_binary(message: Any) -> bytes:
    return bytes(message.SerializeToString())


def _move_past(request: Any, response: Any) -> bool:
    """So that another worker would go on with a table's events, and not repeat them."""
    if not isinstance(response, table_service_pb2.WatchEventsResponse):
        return False
    request.after = max(request.after, response.event.sequence)
    if response.HasField("seating"):
        request.seating_after = response.seating.revision
    return True


def _as_json(error: FacedownError) -> str:
    details = [
        {"type": detail.TypeName(), "value": base64.b64encode(detail.value).decode()}
        for detail in to_status(error).details
    ]
    return json.dumps({"code": error.code.lower(), "message": str(error), "details": details})
