"""What the server and the clients both need to know of a host."""

import ipaddress


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        # RFC 6761 keeps every name under localhost for loopback.
        return host.lower().removesuffix(".").rpartition(".")[2] == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
