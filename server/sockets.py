"""Opens listening sockets, and says plainly why one cannot be had."""

import errno
import os
import socket
from typing import Any

from facedown.base.text import quote
from facedown.errors import FailedPreconditionError, InvalidArgumentError


def resolve(host: str) -> str:
    """One numeric address: with several, a port could be ours on one and another's on the next."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InvalidArgumentError(f"{quote(host)} is not a known host", "--host") from None
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


def join(address: str, port: int) -> str:
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


class _Listener(socket.socket):
    """Out of descriptors, asyncio means to rest for a second. But it first tries again for each
    place in the backlog, and logs and sets a timer each time. So it is told only once."""

    _failed = False

    def accept(self) -> tuple[socket.socket, Any]:
        if self._failed:
            self._failed = False
            raise BlockingIOError
        try:
            return super().accept()
        except OSError as error:
            self._failed = error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
            raise


def listen(address: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server(
            (address, port), family=family, dualstack_ipv6=address == "::"
        )
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        cause = (
            f"the port is in use, so choose another with {flag}"
            if in_use
            else os.strerror(error.errno or 0)
        )
        raise FailedPreconditionError(f"cannot listen on {join(address, port)}: {cause}") from None
    # Connections inherit it. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return _Listener(fileno=listener.detach())
