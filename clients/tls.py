"""The roots that a client trusts."""

import os
import ssl
from contextlib import suppress
from pathlib import Path

import grpc

from facedown.errors import InvalidArgumentError

Tls = bool | str | os.PathLike[str] | bytes | grpc.ChannelCredentials
"""True for the system's roots; or the roots to trust, as a PEM file's path or its bytes."""


def read_credentials(tls: Tls) -> grpc.ChannelCredentials | None:
    if isinstance(tls, grpc.ChannelCredentials):
        return tls
    if not tls:
        return None
    if tls is True:
        # Given none, gRPC takes the file that its own variable names, or else its bundled roots.
        is_chosen = os.environ.get("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH")
        return grpc.ssl_channel_credentials(None if is_chosen else _system_roots() or None)
    try:
        roots = tls if isinstance(tls, bytes) else Path(tls).read_bytes()
        ssl.create_default_context(cadata=roots.decode("ascii", errors="ignore") or " ")
    except ssl.SSLError:
        raise InvalidArgumentError("holds no certificate in PEM form", "tls") from None
    except OSError as error:
        raise InvalidArgumentError(f"cannot read {tls!s}: {error.strerror}", "tls") from None
    return grpc.ssl_channel_credentials(roots)


def _system_roots() -> bytes:
    """What Python's `ssl` trusts, which follows SSL_CERT_FILE and SSL_CERT_DIR."""
    listed = ssl.create_default_context().get_ca_certs(binary_form=True)
    roots = [ssl.DER_cert_to_PEM_cert(root).encode() for root in listed]
    # That list leaves out the folder, and a server's own self-signed certificate in the file.
    paths = ssl.get_default_verify_paths()
    files = [Path(paths.cafile)] if paths.cafile else []
    for file in files + (list(Path(paths.capath).glob("*.[0-9]")) if paths.capath else []):
        with suppress(OSError):
            roots.append(file.read_bytes())
    return b"\n".join(roots)
