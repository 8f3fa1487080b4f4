"""Serves the services over gRPC, with health checks and reflection."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import aclosing
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from facedown.base.channels import LEAN_OPTIONS
from facedown.base.status import DETAILS_KEY, to_status
from facedown.errors import FacedownError, FailedPreconditionError
from facedown.server import sockets
from facedown.server.dispatch import Dispatcher, parse_binary
from facedown.server.reflection import serve_reflection
from facedown.server.service import Method
from facedown.server.settings import Settings

_OPTIONS = (
    # Otherwise two servers silently share a port.
    ("grpc.so_reuseport", 0),
    *LEAN_OPTIONS,
    # Notices a caller that vanished without a word, and frees what it held.
    ("grpc.keepalive_time_ms", 60_000),
    # By default gRPC hangs up on a caller that pings more often than every five minutes, or at
    # all between calls. Most libraries never ping faster than every ten seconds, but some do.
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 500),
)


class GrpcPort:
    def __init__(self, dispatcher: Dispatcher, address: str, settings: Settings) -> None:
        self._dispatcher = dispatcher
        self._server = grpc.aio.server(
            options=[*_OPTIONS, ("grpc.max_receive_message_length", dispatcher.max_message_bytes)]
        )
        self._health: Any = health.aio.HealthServicer()
        self._services = sorted({method.service for method in dispatcher.methods})
        for service in self._services:
            handlers = {
                m.name: self._handler(m) for m in dispatcher.methods if m.service == service
            }
            self._server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(service, handlers)]
            )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        serve_reflection(self._server, [*self._services, health.SERVICE_NAME])
        self.port = self._bind(address, settings)

    async def start(self) -> None:
        for service in ("", *self._services):
            await self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()

    async def report_closing(self) -> None:
        await self._health.enter_graceful_shutdown()

    async def stop(self, deadline: float) -> None:
        """Takes no more calls, and gives those in flight until the deadline."""
        grace = max(deadline - time.monotonic(), 0) + 1
        stopping = asyncio.create_task(self._server.stop(grace))
        await asyncio.wait([stopping], timeout=0.1)
        await self._dispatcher.finish_calls(deadline)
        # Only answers on their way are left, and watchers of health, who never hang up.
        await self._server.stop(1)
        await stopping

    def _bind(self, address: str, settings: Settings) -> int:
        # gRPC does not say why it cannot bind.
        sockets.listen(address, settings.port, "--port").close()
        target = sockets.join(address, settings.port)
        try:
            if settings.tls_cert and settings.tls_key:
                pair = (settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())
                return self._server.add_secure_port(target, grpc.ssl_server_credentials([pair]))
            return self._server.add_insecure_port(target)
        except RuntimeError:
            raise FailedPreconditionError(f"cannot listen on {target}") from None

    def _handler(self, method: Method) -> Any:
        def enter(context: Any) -> Any:
            authorization = dict(context.invocation_metadata()).get("authorization", "")
            return self._dispatcher.call(method, "grpc", authorization, context.time_remaining())

        # Requests arrive as bytes, so that a malformed one is refused like any other bad input.
        async def unary(data: bytes, context: Any) -> Any:
            try:
                with enter(context) as call:
                    return await method.handler(parse_binary(data, method.request), call)
            except FacedownError as error:
                await _refuse(context, error)

        async def stream(data: bytes, context: Any) -> None:
            try:
                with enter(context) as call:
                    request = parse_binary(data, method.request)
                    async with aclosing(method.handler(request, call)) as responses:
                        async for response in responses:
                            await _send(context.write(response))
            except FacedownError as error:
                await _refuse(context, error)

        serialize = method.response.SerializeToString
        if method.streams:
            return grpc.unary_stream_rpc_method_handler(stream, response_serializer=serialize)
        return grpc.unary_unary_rpc_method_handler(unary, response_serializer=serialize)


async def _send(sending: Awaitable[None]) -> None:
    try:
        await sending
    except grpc.aio.InternalError:
        # The caller has left, and gRPC has not cancelled this task yet.
        raise asyncio.CancelledError from None


async def _refuse(context: Any, error: FacedownError) -> None:
    """A client retries only an answer that has trailers alone, which `set_code` does not give."""
    trailers = ((DETAILS_KEY, to_status(error).SerializeToString()),)
    await _send(context.abort(grpc.StatusCode[error.code], str(error), trailers))
