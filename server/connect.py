"""Serves the services as Connect, gRPC-Web and plain JSON."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, NamedTuple

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.server import ConnectASGIApplication, Endpoint
from protobuf.wkt import Any as Detail

from facedown.base.status import to_status
from facedown.errors import FacedownError
from facedown.server.dispatch import Dispatcher, parse_binary, parse_json, write_json
from facedown.server.service import Method

# JSON of more than this takes milliseconds to read or write, so a thread does it.
_LARGE_BYTES = 8192


class _Codec:
    """Leaves the work to an `_Exchange`."""

    def decode(self, data: bytes | bytearray, message_class: Any) -> Any:
        return _Exchange(self, bytes(data), message_class)

    def encode(self, written: Any) -> bytes:
        return bytes(written)

    def read(self, data: bytes, kind: Any) -> Any:
        raise NotImplementedError

    def write(self, message: Any) -> bytes:
        raise NotImplementedError


class _Exchange(NamedTuple):
    """Puts off the reading of a request until its token is checked and its errors are counted."""

    codec: _Codec
    data: bytes
    kind: Any

    async def read(self) -> Any:
        if len(self.data) > _LARGE_BYTES:
            return await asyncio.to_thread(self.codec.read, self.data, self.kind)
        return self.codec.read(self.data, self.kind)

    async def write(self, response: Any) -> bytes:
        if response.ByteSize() > _LARGE_BYTES:
            return await asyncio.to_thread(self.codec.write, response)
        return self.codec.write(response)


class _Binary(_Codec):
    def name(self) -> str:
        return "proto"

    def read(self, data: bytes, kind: Any) -> Any:
        return parse_binary(data, kind)

    def write(self, message: Any) -> bytes:
        return bytes(message.SerializeToString())


class _Json(_Codec):
    def name(self) -> str:
        return "json"

    def read(self, data: bytes, kind: Any) -> Any:
        return parse_json(data, kind)

    def write(self, message: Any) -> bytes:
        return write_json(message)


class ConnectApp(ConnectASGIApplication[None]):
    def __init__(self, dispatcher: Dispatcher) -> None:
        endpoints = {m.path: _endpoint(dispatcher, m) for m in dispatcher.methods}
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            read_max_bytes=dispatcher.max_message_bytes,
            codecs=[_Binary(), _Json()],
        )

    @property
    def path(self) -> str:
        return "/"


def _endpoint(dispatcher: Dispatcher, method: Method) -> Any:
    def enter(context: Any) -> Any:
        left = None if context.timeout_ms is None else context.timeout_ms / 1000
        return dispatcher.call(
            method, "http", context.request_headers.get("authorization", ""), left
        )

    async def unary(exchange: Any, context: Any) -> Any:
        try:
            with enter(context) as call:
                return await exchange.write(await method.handler(await exchange.read(), call))
        except FacedownError as error:
            raise _refusal(error, context) from None

    async def stream(exchange: Any, context: Any) -> AsyncIterator[Any]:
        # Or nginx holds each message back until its buffer is full.
        context.response_headers["x-accel-buffering"] = "no"
        try:
            with enter(context) as call:
                async with aclosing(method.handler(await exchange.read(), call)) as responses:
                    async for response in responses:
                        yield await exchange.write(response)
        except FacedownError as error:
            raise _refusal(error, context) from None

    info = MethodInfo(
        name=method.name,
        service_name=method.service,
        input=method.request,
        output=method.response,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.streams else StreamType.UNARY,
    )
    return Endpoint.server_stream(info, stream) if method.streams else Endpoint.unary(info, unary)


def _refusal(error: FacedownError, context: Any) -> ConnectError:
    if (seconds := getattr(error, "retry_after", None)) is not None:
        context.response_headers["retry-after"] = str(math.ceil(seconds))
    details = [Detail(type_url=d.type_url, value=d.value) for d in to_status(error).details]
    return ConnectError(Code[error.code], str(error), details)
