"""`facedown analyze`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from facedown._cli import position, printable, rules

if TYPE_CHECKING:
    from facedown.v1.bot_service_pb2 import AnalyzeResponse, DescribeResponse

_DEFAULT_TIME_MS = 3000


def register(app: typer.Typer) -> None:
    app.command()(analyze)


def analyze(
    file: position.File,
    rule: rules.Rule = None,
    rules_file: rules.RulesFile = None,
    bot: position.BotName = None,
    iterations: position.Iterations = None,
    time_ms: Annotated[
        int | None,
        typer.Option(metavar="N", help="The time budget.", show_default=str(_DEFAULT_TIME_MS)),
    ] = None,
    threads: position.Threads = None,
    seed: position.Seed = None,
    beliefs: position.Beliefs = False,
    weights: position.Weights = None,
    interval_ms: Annotated[int, typer.Option(metavar="N", help="The time between updates.")] = 250,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each update as a line of JSON.")
    ] = False,
    server: position.Server = None,
    token: position.Token = None,
    tls: position.UseTls = False,
    tls_ca: position.TlsCa = None,
    timeout: position.Timeout = 120,
) -> None:
    """Watch the values of a position's moves settle. Ctrl-C stops it early."""
    local = position.local_options(weights, server)
    observation = position.read_observation(file, rules_file, rule, server is not None)
    if iterations is None and time_ms is None:
        time_ms = _DEFAULT_TIME_MS
    last = None
    with position.open_bots(server, token, tls_ca or tls, timeout) as bots:
        description = position.describe(observation, bots)
        updates = bots.analyze(
            observation,
            bot,
            iterations=iterations,
            time_ms=time_ms,
            threads=threads,
            seed=seed,
            beliefs=beliefs,
            interval_ms=interval_ms,
            **local,
        )
        try:
            for last in updates:
                if as_json:
                    print(position.as_json(last, indent=None), flush=True)
                elif not last.stopped_by:
                    print(_progress(last, description), file=sys.stderr)
        except KeyboardInterrupt:
            if last is None:
                raise
    if last is not None and not as_json:
        print(position.answer_text(description, last))


def _progress(update: "AnalyzeResponse", description: "DescribeResponse") -> str:
    leaders = "   ".join(
        f"{printable(c.move)} {position.chance(c, description)}" for c in update.candidates[:2]
    )
    return f"{update.elapsed_ms / 1000:5.2f} s {update.iterations:>11,}   {leaders}"
