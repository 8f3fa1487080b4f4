"""Everything that an operator can choose."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from facedown.base.text import quote
from facedown.base.tokens import check_token
from facedown.engine.checks import in_range
from facedown.errors import InvalidArgumentError
from facedown.search.budget import DEFAULT_MEMORY_MB, MAX_TIME_MS

_HOST_NAME = r"(\[[0-9a-f:.]+\]|[\w.-]+)"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is a flag of `facedown serve`, whose help explains it. Port 0 takes a free one."""

    host: str = "127.0.0.1"
    port: int = 50051
    http_port: int | None = None
    allow_origins: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    token: str | None = field(default=None, repr=False)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    cores: int | None = None
    max_queue: int = 256
    max_search_ms: int = MAX_TIME_MS
    search_memory_mb: int = DEFAULT_MEMORY_MB
    total_memory_mb: int | None = None
    rules_seconds: int = 5
    drain_seconds: int | None = None
    grace_seconds: int = 20
    weights: Path | None = None
    data_dir: Path | None = None
    database: str | None = field(default=None, repr=False)
    max_tables: int = 10_000
    table_idle_seconds: int | None = None

    def __post_init__(self) -> None:
        for name, low, high in (
            ("port", 0, 65_535),
            ("http_port", 0, 65_535),
            ("cores", 1, 1024),
            ("max_queue", 0, 10_000),
            ("max_search_ms", 1, 86_400_000),
            ("search_memory_mb", 1, 65_536),
            ("total_memory_mb", 2 * self.search_memory_mb, 2**24),
            ("rules_seconds", 1, 3600),
            ("drain_seconds", 0, 3600),
            ("grace_seconds", 0, 3600),
            ("max_tables", 0, 10**9),
            ("table_idle_seconds", 1, 10**10),
        ):
            if (value := getattr(self, name)) is not None:
                in_range(value, low, high, "--" + name.replace("_", "-"))
        if self.token is not None:
            object.__setattr__(self, "token", check_token(self.token))
        object.__setattr__(self, "allow_origins", tuple(map(_read_origin, self.allow_origins)))
        object.__setattr__(self, "allow_hosts", tuple(map(_read_host, self.allow_hosts)))
        if self.tls_cert or self.tls_key:
            self._check_tls()

    def _check_tls(self) -> None:
        # The Python of a browser has none.
        import ssl

        if not (self.tls_cert and self.tls_key):
            raise InvalidArgumentError("give both --tls-cert and --tls-key, or neither")
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.tls_cert, self.tls_key, password="")
        except ssl.SSLError:
            reason = "--tls-cert and --tls-key must be a PEM certificate and its unencrypted key"
            raise InvalidArgumentError(reason) from None
        except OSError as error:
            reason = f"cannot read {self.tls_cert} or {self.tls_key}: {error.strerror}"
            raise InvalidArgumentError(reason) from None


def _read_origin(text: str) -> str:
    """As a browser sends it: in lower case, with no slash and no default port."""
    origin = text.strip().lower().removesuffix("/")
    if origin != "*" and not re.fullmatch(rf"[a-z][a-z0-9+.-]*://{_HOST_NAME}(:[0-9]+)?", origin):
        reason = f"{quote(text)} is not an origin: give one such as https://example.com, or *"
        raise InvalidArgumentError(reason, "--allow-origin")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _read_host(text: str) -> str:
    match = re.fullmatch(rf"(\*)|{_HOST_NAME}(:[0-9]+)?", text.strip().lower())
    if not match:
        reason = f"{quote(text)} is not a host: give a name such as cards.example.com, or *"
        raise InvalidArgumentError(reason, "--allow-host")
    return match[1] or match[2].strip("[]")
