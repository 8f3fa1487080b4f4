"""`facedown serve`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from facedown.server.settings import Settings


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def register(app: typer.Typer) -> None:
    app.command()(serve)


def _flag(name: str, summary: str, default: str | bool = False, metavar: str = "N") -> Any:
    variable = "FACEDOWN_" + name.upper().replace("-", "_")
    return typer.Option(
        f"--{name}", envvar=variable, help=summary, show_default=default, metavar=metavar
    )


def serve(
    host: Annotated[
        str | None, _flag("host", "The address to listen on.", "127.0.0.1", "HOST")
    ] = None,
    port: Annotated[
        int | None, _flag("port", "The gRPC port; 0 takes a free one.", "50051")
    ] = None,
    http_port: Annotated[
        int | None, _flag("http-port", "Also serve JSON, Connect, gRPC-Web, metrics and the page.")
    ] = None,
    allow_origins: Annotated[
        list[str] | None,
        _flag("allow-origin", "A site whose pages may call. Repeatable.", metavar="URL"),
    ] = None,
    allow_hosts: Annotated[
        list[str] | None,
        _flag("allow-host", "A name that the HTTP port answers to. Repeatable.", metavar="HOST"),
    ] = None,
    token: Annotated[
        str | None, _flag("token", "The bearer token that callers must send.", metavar="TOKEN")
    ] = None,
    tls_cert: Annotated[
        Path | None, _flag("tls-cert", "A PEM certificate chain, for both ports.", metavar="FILE")
    ] = None,
    tls_key: Annotated[
        Path | None, _flag("tls-key", "Its PEM private key.", metavar="FILE")
    ] = None,
    cores: Annotated[
        int | None, _flag("cores", "The cores that searches may use.", "all, or the CPU quota")
    ] = None,
    max_queue: Annotated[
        int | None, _flag("max-queue", "The searches that may wait for a core.", "256")
    ] = None,
    max_search_ms: Annotated[
        int | None, _flag("max-search-ms", "When any search must answer.", "60000")
    ] = None,
    search_memory_mb: Annotated[
        int | None, _flag("search-memory-mb", "Where one search stops growing.", "256")
    ] = None,
    total_memory_mb: Annotated[
        int | None,
        _flag("total-memory-mb", "The memory of all searches.", "512 a core, at least 2048"),
    ] = None,
    rules_seconds: Annotated[
        int | None, _flag("rules-seconds", "When a loaded game's rules count as hung.", "5")
    ] = None,
    drain_seconds: Annotated[
        int | None,
        _flag("drain-seconds", "How long to serve on after SIGTERM.", "5, or 0 on loopback"),
    ] = None,
    grace_seconds: Annotated[
        int | None, _flag("grace-seconds", "How long calls may go on after that.", "20")
    ] = None,
    weights: Annotated[
        Path | None, _flag("weights", "Weights that `facedown train` wrote.", metavar="DIR")
    ] = None,
    data_dir: Annotated[
        Path | None, _flag("data-dir", "Where tables are kept.", "your data folder", "DIR")
    ] = None,
    database: Annotated[
        str | None,
        _flag("database", "Keep tables in PostgreSQL instead, with other servers.", metavar="URL"),
    ] = None,
    max_tables: Annotated[int | None, _flag("max-tables", "The most tables kept.", "10000")] = None,
    table_idle_seconds: Annotated[
        int | None, _flag("table-idle-seconds", "How long new tables may be idle.", "30 days")
    ] = None,
    log_level: Annotated[
        LogLevel,
        _flag("log-level", "debug (logs every call), info, warning or error.", True, "LEVEL"),
    ] = LogLevel.INFO,
) -> None:
    """Answer calls over gRPC, and over HTTP if asked."""
    given = {name: value for name, value in locals().items() if value is not None}
    import asyncio

    from facedown.server.logs import log_to_stderr
    from facedown.server.settings import Settings

    log_to_stderr(given.pop("log_level"))
    for name in ("allow_origins", "allow_hosts"):
        given[name] = tuple(
            part for text in given.get(name, ()) for part in text.split(",") if part
        )
    asyncio.run(_serve_until_signal(Settings(**given)))


async def _serve_until_signal(settings: "Settings") -> None:
    import asyncio
    import gc
    import signal
    import sys

    from facedown.server.app import Server

    server, stop, loop = Server(settings), asyncio.Event(), asyncio.get_running_loop()

    def on_signal() -> None:
        if stop.is_set() and hasattr(server, "scheduler"):
            server.hurry()
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, on_signal)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(on_signal))
    async with server:
        # Either default can make a finished search wait several milliseconds for Python.
        gc.freeze()
        sys.setswitchinterval(0.001)
        lines = [f"gRPC listening on {server.address}"]
        lines += [f"HTTP listening on {server.http_url}"] if server.http_url else []
        print("\n".join(lines), flush=True)
        await stop.wait()
