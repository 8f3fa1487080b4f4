"""What both Python clients share: addresses, TLS, the token, and when to try again."""

import json
import math
import os
import random
import re
import socket
import ssl
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import grpc

from facedown.base.errors import (
    DeadlineExceededError,
    FacedownError,
    InvalidArgumentError,
    ResourceExhaustedError,
    UnavailableError,
)
from facedown.base.hosts import is_loopback
from facedown.base.status import DETAILS_KEY, from_status
from facedown.base.text import quote
from facedown.base.tokens import check_token
from facedown.clients.calls import Call
from facedown.v1.bot_service_pb2_grpc import BotServiceStub

Tls = bool | str | os.PathLike[str] | bytes | grpc.ChannelCredentials
"""True for the system's roots; or the roots to trust, as a PEM file's path or its bytes."""

DEFAULT_TARGET = "127.0.0.1:50051"
DEFAULT_TIMEOUT = 120.0
_ADDRESS = re.compile(r"(?:grpc://)?(\[[0-9a-fA-F:.]+\]|[\w.-]+):([0-9]{1,5})/?")
_GRPC_SCHEMES = ("dns:/", "unix:", "ipv4:", "ipv6:", "xds:/")
# BotService keeps no state, so any call may be sent again.
_SERVICE_CONFIG = json.dumps(
    {
        "loadBalancingConfig": [{"round_robin": {}}],
        "methodConfig": [
            {
                "name": [{"service": "facedown.v1.BotService"}],
                "retryPolicy": {
                    "maxAttempts": 5,
                    "initialBackoff": "0.02s",
                    "maxBackoff": "0.5s",
                    "backoffMultiplier": 2,
                    "retryableStatusCodes": ["UNAVAILABLE"],
                },
            }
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
            ("grpc.service_config", _SERVICE_CONFIG),
            # A new client must not inherit an old one's wait before reconnecting.
            ("grpc.use_local_subchannel_pool", 1),
            # By default a server that is back may go unnoticed for two minutes.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 2000),
        ]
        listed = isinstance(target, Iterable) and not isinstance(target, str | bytes)
        self.name = ",".join(map(str, target)) if listed else str(target)
        self.target = self._read_target(self.name.strip())
        self.credentials = _credentials(tls)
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
        return Opened(channel, BotServiceStub(channel))  # type: ignore[no-untyped-call]

    def _read_target(self, text: str) -> str:
        if text.startswith(_GRPC_SCHEMES):
            return text
        addresses = [_split(part.strip()) for part in text.split(",")]
        if all(is_loopback(host) for host, _ in addresses):
            self.options.append(("grpc.enable_http_proxy", 0))
        first = "{}:{}".format(*addresses[0])
        if len(addresses) == 1:
            return f"dns:///{first}"
        # gRPC balances over a list of numeric addresses only, all of one family.
        self.options.append(("grpc.default_authority", first))
        found = dict.fromkeys(f"[{ip}]:{port}" for host, port in addresses for ip in _resolve(host))
        if not found:
            raise UnavailableError(f"cannot find any host of {self.name}")
        return "ipv6:" + ",".join(found)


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


def _split(address: str) -> tuple[str, int]:
    match = _ADDRESS.fullmatch(address)
    if not match or not 0 < int(match[2]) < 65_536:
        reason = (
            f"{quote(address)} is not a server's address: give HOST:PORT, as in {DEFAULT_TARGET}"
        )
        raise InvalidArgumentError(reason)
    return match[1], int(match[2])


def _resolve(host: str) -> list[str]:
    """A host's addresses in IPv6 form. A replica that has no name now is one that is down."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [
        f"::ffff:{at[0]}" if family == socket.AF_INET else str(at[0]) for family, *_, at in found
    ]


def _credentials(tls: Tls) -> grpc.ChannelCredentials | None:
    if isinstance(tls, grpc.ChannelCredentials):
        return tls
    if not tls:
        return None
    if tls is True:
        return grpc.ssl_channel_credentials()
    try:
        roots = tls if isinstance(tls, bytes) else Path(tls).read_bytes()
        ssl.create_default_context(cadata=roots.decode("ascii", errors="ignore") or " ")
    except ssl.SSLError:
        raise InvalidArgumentError("holds no certificate in PEM form", "tls") from None
    except OSError as error:
        raise InvalidArgumentError(f"cannot read {tls!s}: {error.strerror}", "tls") from None
    return grpc.ssl_channel_credentials(roots)
