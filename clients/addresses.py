"""Turns a server's address, or a list of replicas, into what gRPC takes."""

import re
import socket
from typing import Any

from facedown.base.hosts import is_loopback
from facedown.base.text import quote
from facedown.errors import InvalidArgumentError, UnavailableError

DEFAULT_TARGET = "127.0.0.1:50051"
_ADDRESS = re.compile(r"(?:grpc://)?(\[[0-9a-fA-F:.]+\]|[\w.-]+):([0-9]{1,5})/?")
# gRPC's own forms: SCHEME:NAME, SCHEME:/NAME or SCHEME://AUTHORITY/NAME. dns:53 is a host and port.
_GRPC_TARGET = re.compile(
    r"(?:dns(?!:[0-9]+$)|unix|unix-abstract|vsock|ipv4|ipv6|xds(?=:/)):(?://[^/]*/|/)?(.*)"
)


def read_target(text: str) -> tuple[str, list[tuple[str, Any]]]:
    """gRPC's target, and the channel options that go with it."""
    options: list[tuple[str, Any]] = []
    own_form = _GRPC_TARGET.fullmatch(text)
    # A proxy would be asked for a whole list as if it were one host.
    if "," in text or _is_this_machine(own_form[1] if own_form else "{}:{}".format(*_split(text))):
        options.append(("grpc.enable_http_proxy", 0))
    if own_form:
        return text, options
    addresses = [_split(part.strip()) for part in text.split(",")]
    first = "{}:{}".format(*addresses[0])
    if len(addresses) == 1:
        return f"dns:///{first}", options
    # gRPC balances over a list of numeric addresses only, all of one family.
    found = dict.fromkeys(f"[{ip}]:{port}" for host, port in addresses for ip in _resolve(host))
    if not found:
        raise UnavailableError(f"cannot find any host of {text}")
    return "ipv6:" + ",".join(found), [*options, ("grpc.default_authority", first)]


def _is_this_machine(address: str) -> bool:
    """A server on every interface prints 0.0.0.0 or [::], and people pass that on."""
    host = address.rpartition(":")[0]
    return is_loopback(address) or is_loopback(host) or host in ("0.0.0.0", "[::]")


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
