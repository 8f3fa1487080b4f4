"""Which of this computer's addresses `play --web` may offer to friends."""

import socket
from ipaddress import ip_address

import psutil

from facedown.errors import InvalidArgumentError
from facedown.server.sockets import resolve


def local_addresses() -> list[str]:
    """Those on a home or office network, as the system lists them. It sends nothing."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = (
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    )
    return [str(a) for a in found if not (a.is_global or a.is_loopback or a.is_link_local)]


def check_local(host: str) -> str:
    """Gives the host's numeric address. The page is plain HTTP, so it stays off the internet."""
    address = ip_address(resolve(host))
    if address.is_global or address.is_unspecified:
        choices = " or ".join(local_addresses())
        example = choices and f", such as {choices}"
        raise InvalidArgumentError(
            f"must be this computer's address on a local network{example}"
            ". For the internet, use facedown serve with TLS and a token",
            "--host",
        )
    return str(address)
