"""`facedown move`."""

from typing import Annotated

import typer

from facedown._cli import position, rules


def register(app: typer.Typer) -> None:
    app.command()(move)


def move(
    file: position.File,
    rule: rules.Rule = None,
    rules_file: rules.RulesFile = None,
    bot: position.BotName = None,
    iterations: position.Iterations = None,
    time_ms: Annotated[
        int | None, typer.Option(metavar="N", help="The time budget.", show_default="100")
    ] = None,
    threads: position.Threads = None,
    seed: position.Seed = None,
    beliefs: position.Beliefs = False,
    weights: position.Weights = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    server: position.Server = None,
    token: position.Token = None,
    tls: position.UseTls = False,
    tls_ca: position.TlsCa = None,
    timeout: position.Timeout = 120,
) -> None:
    """Show a position and rank its moves."""
    local = position.local_options(weights, server)
    observation = position.read_observation(file, rules_file, rule, server is not None)
    with position.open_bots(server, token, tls_ca or tls, timeout) as bots:
        description = position.describe(observation, bots)
        answer = bots.best_move(
            observation,
            bot,
            iterations=iterations,
            time_ms=time_ms,
            threads=threads,
            seed=seed,
            beliefs=beliefs,
            **local,
        )
    if as_json:
        print(position.as_json(answer, indent=2))
    else:
        print(position.answer_text(description, answer))
