"""The whole server: the services, their scheduler and both ports."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AsyncExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Self

from facedown.base.hosts import is_loopback
from facedown.server import sockets
from facedown.server.bot_service import BotService
from facedown.server.databases.choice import choose_store
from facedown.server.dispatch import Dispatcher
from facedown.server.grpc_port import GrpcPort
from facedown.server.logs import log
from facedown.server.metrics import Metrics
from facedown.server.runner import Runner
from facedown.server.scheduler import Scheduler
from facedown.server.service import methods_of
from facedown.server.settings import Settings
from facedown.server.tables.service import TableService
from facedown.v1 import bot_service_pb2, table_service_pb2

if TYPE_CHECKING:
    from facedown.server.http_port import HttpPort

_BOT_SERVICE = bot_service_pb2.DESCRIPTOR.services_by_name["BotService"]
_TABLE_SERVICE = table_service_pb2.DESCRIPTOR.services_by_name["TableService"]
_DRAIN_SECONDS = 5


class Server:
    """Serves inside `async with`, and lets the calls in flight finish on leaving it."""

    address: str
    """The gRPC port, as HOST:PORT."""
    http_url: str | None = None
    """The HTTP port, as http://HOST:PORT."""
    scheduler: Scheduler

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._http: HttpPort | None = None
        self._hurried = asyncio.Event()
        self._drain_seconds = 0

    async def __aenter__(self) -> Self:
        settings = self.settings
        host = sockets.resolve(settings.host)
        async with AsyncExitStack() as stack:
            runner = Runner(settings)
            stack.callback(runner.close)
            self.scheduler = runner.scheduler
            self._tables = TableService(runner, settings, choose_store(settings))
            stack.push_async_callback(self._tables.close)
            methods = [
                *methods_of(_BOT_SERVICE, BotService(runner)),
                *methods_of(_TABLE_SERVICE, self._tables),
            ]
            self._dispatcher = Dispatcher(methods, settings.token, Metrics(self.scheduler))
            self._grpc = GrpcPort(self._dispatcher, host, settings)
            self.address = sockets.join(host, self._grpc.port)
            await self._tables.start()
            await self._grpc.start()
            stack.push_async_callback(self._stop_ports)
            if settings.http_port is not None:
                await self._start_http(host)
            self._stack = stack.pop_all()
        usual = 0 if is_loopback(host) else _DRAIN_SECONDS
        self._drain_seconds = usual if settings.drain_seconds is None else settings.drain_seconds
        log(
            logging.INFO,
            "serving",
            grpc=self.address,
            http=self.http_url,
            cores=self.scheduler.cores,
            weights=runner.weights.digest or None,
        )
        if not is_loopback(host):
            _warn_of_exposure(settings)
        return self

    async def __aexit__(self, *_: object) -> None:
        log(logging.INFO, "stopping", searches=self.scheduler.searches)
        await self._stack.aclose()
        log(logging.INFO, "stopped")

    def hurry(self) -> None:
        """Cuts a shutdown short: every search answers now with its best move so far."""
        self._hurried.set()
        self.scheduler.finish_by(0.0)

    async def _start_http(self, host: str) -> None:
        # A server without this port never loads its libraries.
        from facedown.server.http_port import HttpPort

        self._http = HttpPort(self._dispatcher, host, self.settings)
        scheme = "https" if self.settings.tls_cert else "http"
        self.http_url = f"{scheme}://{sockets.join(host, self._http.port)}"
        await self._http.start()

    async def _stop_ports(self) -> None:
        """Calls are served as usual for a while, so that a balancer can see the health turn."""
        self._dispatcher.healthy = False
        await self._grpc.report_closing()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hurried.wait(), self._drain_seconds)
        last_search = time.monotonic() + self.settings.grace_seconds
        deadline = last_search + 1
        self._tables.stop_bots()
        self.scheduler.finish_by(last_search)
        self._dispatcher.closing.set()
        await self._dispatcher.finish_calls(deadline)
        await asyncio.gather(*(port.stop(deadline) for port in (self._grpc, self._http) if port))


def _warn_of_exposure(settings: Settings) -> None:
    if settings.token is None:
        warning = "listening beyond loopback without a token: anyone who can connect may call"
        log(logging.WARNING, warning, remedy="set FACEDOWN_TOKEN")
    elif not settings.tls_cert:
        warning = "listening beyond loopback without TLS: the token travels in the clear"
        log(logging.WARNING, warning, remedy="give --tls-cert and --tls-key, or use a TLS proxy")


@contextmanager
def running(settings: Settings) -> Iterator[Server]:
    """Serves from a thread of its own, for a caller that has no event loop."""
    started: Future[Server] = Future()
    leave: Future[None] = Future()

    async def serve() -> None:
        try:
            async with Server(settings) as server:
                started.set_result(server)
                await asyncio.wrap_future(leave)
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = threading.Thread(target=lambda: asyncio.run(serve()), name="server", daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        leave.set_result(None)
        thread.join()
