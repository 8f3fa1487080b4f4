"""`facedown play`: a match against bots or friends, in the terminal or in a browser."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from facedown._cli import position, rules
from facedown.base.phrases import phrase, speaking
from facedown.errors import FacedownError, InvalidArgumentError

_TERMINAL, _BROWSER = "In the terminal", "In a browser"
_USUAL_PORTS = range(8642, 8652)
_SHARED = """\
To invite friends, choose Friend for their seats, deal, and send each their link.
Only those with a link or that address can use this server. Each start makes a new address.
The connection is not encrypted, so play on a network that you trust."""


def register(app: typer.Typer) -> None:
    app.command()(play)


def _option(panel: str, summary: str, *names: str, metavar: str = "N", **settings: Any) -> Any:
    return typer.Option(*names, help=summary, rich_help_panel=panel, metavar=metavar, **settings)


def play(
    game: Annotated[str, typer.Argument(help="The game. An unknown name lists them.")],
    level: Annotated[
        str | None,
        _option(_TERMINAL, "Any bot. Default: the strongest.", metavar="NAME"),
    ] = None,
    seat: Annotated[int | None, _option(_TERMINAL, "Your seat. Default: 0.")] = None,
    rule: rules.Rule = None,
    rules_file: rules.RulesFile = None,
    seed: Annotated[int | None, _option(_TERMINAL, "The same seed deals the same cards.")] = None,
    iterations: Annotated[
        int | None, _option(_TERMINAL, "The budget of each bot's move, hint and reviewed move.")
    ] = None,
    time_ms: Annotated[int | None, _option(_TERMINAL, "The time for each bot's move.")] = None,
    pace_ms: Annotated[
        int | None,
        _option(_TERMINAL, "The least time between bots' moves. Default: 500.", min=0, max=60_000),
    ] = None,
    save: Annotated[
        Path | None,
        _option(_TERMINAL, "Keep the record here, and resume it if it exists.", metavar="FILE"),
    ] = None,
    language: Annotated[
        str | None,
        _option(_TERMINAL, "en or ja. Default: the system's, or else en.", metavar="CODE"),
    ] = None,
    weights: position.Weights = None,
    web: Annotated[bool, _option(_BROWSER, "Start a server and open its page.", "--web")] = False,
    http_port: Annotated[
        int | None, _option(_BROWSER, "The page's port. Default: 8642, or the next that is free.")
    ] = None,
    host: Annotated[
        str | None,
        _option(
            _BROWSER,
            "This computer's address on your network, so that friends there can join.",
            metavar="ADDRESS",
        ),
    ] = None,
    no_browser: Annotated[
        bool, _option(_BROWSER, "Only print the page's address.", "--no-browser")
    ] = False,
    data_dir: Annotated[
        Path | None,
        _option(_BROWSER, "Where matches are kept.", metavar="DIR", envvar="FACEDOWN_DATA_DIR"),
    ] = None,
) -> None:
    """Play against the bots in the terminal, or against bots and friends in a browser."""
    from facedown.engine.registry import find_game

    game = find_game(game).id
    if web:
        terminal_only: dict[str, Any] = {"level": level, "seat": seat, "rule": rule or None}
        terminal_only |= {"iterations": iterations, "time-ms": time_ms, "pace-ms": pace_ms}
        terminal_only |= {"seed": seed, "rules": rules_file, "save": save, "language": language}
        _refuse(terminal_only, "is for the terminal: the page has its own choices")
        _play_in_browser(game, host, http_port, data_dir, weights, open_browser=not no_browser)
    else:
        from facedown._terminal.language import phrases_for

        web_only = {"host": host, "http-port": http_port, "no-browser": no_browser or None}
        _refuse(web_only, "needs --web")
        if pace_ms is None:
            pace_ms = 500 if sys.stdout.isatty() else 0
        options = rules.read_rules(game, rules_file, rule)
        budget = _given(iterations=iterations, time_ms=time_ms) or None
        choices = _given(seed=seed, seat=seat, level=level, budget=budget)
        with speaking(phrases_for(find_game(game), language)):
            _play_in_terminal(game, options, choices, pace_ms, save, weights)


def _given(**choices: object) -> dict[str, Any]:
    return {key: value for key, value in choices.items() if value is not None}


def _refuse(flags: dict[str, Any], reason: str) -> None:
    for flag, value in flags.items():
        if value is not None:
            raise InvalidArgumentError(reason, f"--{flag}")


def _play_in_terminal(
    game: str,
    options: dict[str, Any],
    choices: dict[str, Any],
    pace_ms: int,
    save: Path | None,
    weights: Path | None,
) -> None:
    from facedown._cli.saving import SaveFile
    from facedown._terminal.match import TerminalMatch
    from facedown._terminal.session import Session

    file = SaveFile(save) if save else None
    if file and file.saved:
        try:
            session = Session.resume(file.saved, game, options, choices)
        except FacedownError as error:
            raise InvalidArgumentError(str(error), str(save)) from None
    else:
        session = Session.new(game, options, choices)
    match = session.match
    waits = pace_ms > 0 and sys.stdin.isatty() and sys.stdout.isatty()
    terminal = TerminalMatch(
        match, session.seat, session.bot, pace=pace_ms / 1000, waits=waits, weights=weights
    )
    if file:
        file.save(session.to_json(), or_fail=True)
    finished = terminal.play(moved=lambda: file.save(session.to_json()) if file else None)
    if session.follows_seed:
        print(phrase("--seed {seed} deals these cards again.", seed=session.seed))
    if finished:
        terminal.review()
    if file:
        file.flush()
        if not finished:
            print(phrase("The same command goes on with this match."))


def _play_in_browser(
    game: str,
    host: str | None,
    port: int | None,
    data_dir: Path | None,
    weights: Path | None,
    open_browser: bool,
) -> None:
    import secrets
    import signal
    import threading
    import time
    import webbrowser

    from facedown._cli.network import check_local, local_addresses
    from facedown.server.app import running
    from facedown.server.settings import Settings

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Others can reach such a host, so it gets a token, which the links carry.
    token = None if host is None else secrets.token_hex(16)
    host = Settings.host if host is None else check_local(host)
    settings = Settings(
        host=host,
        port=0,
        http_port=_usual_port(host) if port is None else port,
        token=token,
        drain_seconds=0,
        grace_seconds=1,
        data_dir=data_dir,
        weights=weights,
    )
    with suppress(KeyboardInterrupt), running(settings) as server:
        address = f"{server.http_url}/?game={game}" + (f"#access={token}" if token else "")
        print(address, flush=True)
        print("Open that address to play. Ctrl-C stops the server.", file=sys.stderr)
        print(_SHARED if token else _how_to_share(local_addresses()), file=sys.stderr)
        if open_browser:
            # With some browsers the call returns only when they close.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(0.5)


def _how_to_share(addresses: list[str]) -> str:
    flags = " or ".join(f"--host {address}" for address in addresses or ["ADDRESS"])
    return f"Only this computer can open it. To let friends on your network join, add {flags}"


def _usual_port(host: str) -> int:
    """A browser remembers a match by the page's port, so the same port resumes it."""
    from facedown.server.sockets import listen

    for port in _USUAL_PORTS:
        with suppress(FacedownError), listen(host, port, "--http-port"):
            return port
    return 0
