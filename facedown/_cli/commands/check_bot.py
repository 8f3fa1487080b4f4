"""`facedown check-bot`."""

import json
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from facedown._cli import position
from facedown.errors import InvalidArgumentError

_DEFAULT_TIME_MS = 20


def register(app: typer.Typer) -> None:
    app.command("check-bot")(check_bot)


def check_bot(
    server: Annotated[
        str, typer.Argument(help="HOST:PORT, or a grpc:// entrant as a tournament takes it.")
    ],
    game: Annotated[
        list[str] | None,
        typer.Option(help="A game that it plays. Repeat it.", show_default="all that it lists"),
    ] = None,
    move_timeout_ms: Annotated[
        int | None,
        typer.Option(help="How long past its time_ms it may take.", show_default="5000"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    token: position.Token = None,
    tls: position.UseTls = False,
    tls_ca: position.TlsCa = None,
) -> None:
    """Check that a server's GetMove is fit for a tournament. Exits 1 if it is not."""
    from facedown.arena.conformance import Examiner
    from facedown.arena.entrants import read_entrant
    from facedown.arena.remote import RemotePlayer
    from facedown.arena.settings import read_move_timeout
    from facedown.base.text import fold
    from facedown.engine.registry import GAMES, find_game

    games = [find_game(name) for name in dict.fromkeys(game or [])]
    entrant = read_entrant(server if "://" in fold(server) else f"grpc://{server}", Path.cwd())
    if entrant.kind != "server":
        raise InvalidArgumentError("write a server as HOST:PORT or grpc://HOST:PORT")
    secure = {"tls_ca": tls_ca} if tls_ca else {"tls": True} if tls else {}
    entrant = replace(entrant, options={**entrant.options, **secure})
    time_ms = entrant.options.get("time_ms", _DEFAULT_TIME_MS)
    allowance = (time_ms + read_move_timeout(move_timeout_ms)) / 1000
    findings = []
    with closing(RemotePlayer(entrant, allowance, token)) as player:
        games = games or [GAMES[name] for name in player.games() if name in GAMES]
        for finding in Examiner(player, games or list(GAMES.values()), time_ms).findings():
            findings.append(finding)
            if not as_json:
                print(f"{finding.status.upper()}  {finding.check}", flush=True)
                if finding.observation:
                    print(f"      {finding.detail}\n      {json.dumps(finding.observation)}")
    conforms = all(finding.status != "fail" for finding in findings)
    if as_json:
        checks = [asdict(finding) for finding in findings]
        print(json.dumps({"version": 1, "conforms": conforms, "checks": checks}, indent=2))
    else:
        print(f"{entrant.spec} {'conforms' if conforms else 'does not conform'}.")
    raise typer.Exit(0 if conforms else 1)
