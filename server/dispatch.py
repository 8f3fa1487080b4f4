"""What happens around every call on either port: the token, errors, metrics and the log."""

import asyncio
import hmac
import json
import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError

from facedown.base.reading import read_message
from facedown.engine.registry import message_limit
from facedown.errors import (
    FacedownError,
    InternalError,
    InvalidArgumentError,
    UnauthenticatedError,
)
from facedown.server.logs import log
from facedown.server.service import Call, Method

if TYPE_CHECKING:
    from facedown.server.metrics import Metrics


class Dispatcher:
    def __init__(
        self, methods: Sequence[Method], token: str | None, metrics: "Metrics | None"
    ) -> None:
        self.methods = methods
        self.metrics = metrics
        self.max_message_bytes = message_limit()
        self.healthy = True
        self.closing = asyncio.Event()
        self._token = token
        self._in_flight: set[object] = set()

    def authenticate(self, authorization: str) -> None:
        if self._token is None:
            return
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise UnauthenticatedError(
                "this server needs a token: send Authorization: Bearer TOKEN"
            )
        if not hmac.compare_digest(token.strip().encode(errors="replace"), self._token.encode()):
            raise UnauthenticatedError("the token is not this server's")

    @contextmanager
    def call(
        self, method: Method, transport: str, authorization: str, seconds_left: float | None
    ) -> Iterator[Call]:
        """Surrounds one call. Only a `FacedownError` or a cancellation comes out."""
        began, code, ticket = time.monotonic(), "CANCELLED", object()
        deadline = math.inf if seconds_left is None else began + seconds_left
        self._in_flight.add(ticket)
        try:
            self.authenticate(authorization)
            yield Call(deadline, self.closing)
            code = "OK"
        except FacedownError as error:
            code = error.code
            raise
        except Exception as error:
            code = InternalError.code
            log(logging.ERROR, "call failed", error, method=method.name)
            raise InternalError("the server failed: its log says where") from None
        finally:
            self._in_flight.remove(ticket)
            seconds = time.monotonic() - began
            if self.metrics:
                self.metrics.count_call(transport, method.name, code, seconds)
            ms = round(1000 * seconds, 2)
            log(logging.DEBUG, "call", transport=transport, method=method.name, code=code, ms=ms)

    async def finish_calls(self, deadline: float) -> None:
        """Waits for the calls that are in flight now, but not for later ones."""
        calls = set(self._in_flight)
        while calls & self._in_flight and time.monotonic() < deadline:
            await asyncio.sleep(0.01)


def parse_binary(data: bytes, kind: Any) -> Any:
    try:
        return kind.FromString(data)
    except DecodeError:
        reason = f"the request is not a valid {kind.DESCRIPTOR.full_name} in binary protobuf"
        raise InvalidArgumentError(reason) from None


def parse_json(data: bytes, kind: Any) -> Any:
    try:
        return read_message(data or {}, kind, limit=len(data))
    except InvalidArgumentError as error:
        # Everywhere else, an observation's fields are named from its own root.
        raise type(error)(error.reason, error.field.removeprefix("observation.")) from None


def write_json(message: Any) -> bytes:
    return json.dumps(MessageToDict(message), separators=(",", ":")).encode()
