"""Runs the HTTP port under uvicorn, on the loop that gRPC uses."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from facedown.server import sockets
from facedown.server.dispatch import Dispatcher
from facedown.server.http_app import HttpApp
from facedown.server.settings import Settings


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever runs the whole server."""
        yield


class HttpPort:
    def __init__(self, dispatcher: Dispatcher, address: str, settings: Settings) -> None:
        config = uvicorn.Config(
            HttpApp(dispatcher, settings),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            # Longer than the minute for which proxies keep an idle connection, or they reuse one
            # just as it closes, and answer 502.
            timeout_keep_alive=75,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
        )
        self._server = _Uvicorn(config)
        self._socket = sockets.listen(address, settings.http_port or 0, "--http-port")
        self.port: int = self._socket.getsockname()[1]
        self._serving: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._serving = asyncio.create_task(self._server.serve([self._socket]))
        while not self._server.started:
            if (await asyncio.wait([self._serving], timeout=0.005))[0]:
                return self._serving.result()
        return None

    async def stop(self, deadline: float) -> None:
        """Takes no more calls, and gives those in flight until the deadline."""
        if self._serving:
            self._server.config.timeout_graceful_shutdown = (
                int(max(deadline - time.monotonic(), 0)) + 1
            )
            self._server.should_exit = True
            await self._serving
        self._socket.close()
