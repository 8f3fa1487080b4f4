"""What both Python clients share: the channel's settings, the token, and when to try again."""

import json
import math
import random
import time
from collections.abc import Iterable, Sequence
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from facedown.base.channels import LEAN_OPTIONS
from facedown.base.status import DETAILS_KEY, from_status
from facedown.base.text import quote
from facedown.base.tokens import check_token
from facedown.clients.addresses import read_target
from facedown.clients.calls import Call
from facedown.clients.tls import Tls, read_credentials
from facedown.errors import (
    DeadlineExceededError,
    FacedownError,
    InvalidArgumentError,
    ResourceExhaustedError,
    UnavailableError,
)
from facedown.v1.bot_service_pb2_grpc import BotServiceStub
from facedown.v1.table_service_pb2_grpc import TableServiceStub

DEFAULT_TIMEOUT = 120.0
KEEPALIVE_MS = 10_000
_TABLES = "facedown.v1.TableService"
# BotService keeps no state, and a table takes a repeated call once. Only two calls are not resent.
_SERVICE_CONFIG = json.dumps(
    {
        "loadBalancingConfig": [{"round_robin": {}}],
        "methodConfig": [
            {
                "name": [{"service": "facedown.v1.BotService"}, {"service": _TABLES}],
                "retryPolicy": {
                    "maxAttempts": 5,
                    "initialBackoff": "0.02s",
                    "maxBackoff": "0.5s",
                    "backoffMultiplier": 2,
                    "retryableStatusCodes": ["UNAVAILABLE"],
                },
            },
            {"name": [{"service": _TABLES, "method": m} for m in ("CreateTable", "DeleteTable")]},
        ],
    }
)


class Opened(NamedTuple):
    channel: Any
    stub: Any


class Connection:
    """A client's checked settings, in the form that gRPC takes."""

    def __init__(
        self, target: str | Sequence[str], token: str | None, tls: Tls, timeout: float | None
    ) -> None:
        self.options: list[tuple[str, Any]] = [
            *LEAN_OPTIONS,
            ("grpc.service_config", _SERVICE_CONFIG),
            # A new client must not inherit an old one's wait before reconnecting.
            ("grpc.use_local_subchannel_pool", 1),
            # By default a server that is back may go unnoticed for two minutes.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 2000),
            # A frozen server keeps its connections open, so only a ping finds it out. gRPC gives
            # up on one by the second timeout, whatever its guide says of the first.
            ("grpc.keepalive_time_ms", KEEPALIVE_MS),
            ("grpc.keepalive_timeout_ms", KEEPALIVE_MS),
            ("grpc.http2.ping_timeout_ms", KEEPALIVE_MS),
            # An answer to many observations, with beliefs, can pass the default of 4 MiB.
            ("grpc.max_receive_message_length", 64 << 20),
        ]
        listed = isinstance(target, Iterable) and not isinstance(target, str | bytes)
        self.name = ",".join(map(str, target)) if listed else str(target)
        self.target, address_options = read_target(self.name.strip())
        self.options += address_options
        if "," in self.target:
            # Replicas are watched between calls too. A lone server may be another make, which
            # would hang up on so many pings.
            self.options.append(("grpc.keepalive_permit_without_calls", 1))
            self.options.append(("grpc.http2.max_pings_without_data", 0))
        self.credentials = read_credentials(tls)
        self.metadata = (
            () if token is None else (("authorization", f"Bearer {check_token(token)}"),)
        )
        self.timeout = _check_timeout(timeout)

    def open(self, flavour: ModuleType) -> Opened:
        """`flavour` is `grpc` or `grpc.aio`."""
        channel = (
            flavour.secure_channel(self.target, self.credentials, self.options)
            if self.credentials
            else flavour.insecure_channel(self.target, self.options)
        )
        stubs = BotServiceStub(channel), TableServiceStub(channel)  # type: ignore[no-untyped-call]
        return Opened(channel, SimpleNamespace(**vars(stubs[0]), **vars(stubs[1])))


class Attempts:
    """One call's deadline, which all its attempts share."""

    def __init__(self, connection: Connection, call: Call[Any]) -> None:
        self._connection, self._call = connection, call
        self.begun = False
        """A stream has given an answer, so it cannot be sent again."""
        self._timeout = connection.timeout if call.timeout is None else _check_timeout(call.timeout)
        self._deadline = time.monotonic() + self._timeout

    def send(self, stub: Any) -> Any:
        left = None if self._timeout == math.inf else max(self._deadline - time.monotonic(), 0)
        method = getattr(stub, self._call.method)
        return method(self._call.request, timeout=left, metadata=self._connection.metadata)

    def pause_after(self, failure: Any) -> float:
        """The seconds to wait if a busy server invites another attempt. Otherwise it raises."""
        error = self._explain(failure)
        if isinstance(error, ResourceExhaustedError) and error.retry_after is not None:
            # Callers that were refused together should not return together.
            pause = max(error.retry_after, 0.01) * random.SystemRandom().uniform(1, 1.5)
            if not self.begun and time.monotonic() + 2 * pause < self._deadline:
                return pause
        raise error from None

    def _explain(self, failure: Any) -> FacedownError:
        details = next((v for k, v in failure.trailing_metadata() or () if k == DETAILS_KEY), b"")
        error = from_status(failure.code().name, failure.details() or "", details)
        server = self._connection.name
        if isinstance(error, UnavailableError) and not details:
            return UnavailableError(f"cannot reach {server}: {error.reason}")
        if isinstance(error, DeadlineExceededError) and not details:
            return DeadlineExceededError(f"{server} did not answer within {self._timeout:g} s")
        return error


def _check_timeout(timeout: float | None) -> float:
    if timeout is None:
        return math.inf
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InvalidArgumentError(f"must be seconds above 0, not {quote(timeout)}", "timeout")
    # gRPC's clock overflows into the past.
    return timeout if timeout < 1e8 else math.inf
