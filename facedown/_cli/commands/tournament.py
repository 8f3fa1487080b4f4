"""`facedown tournament`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from facedown._cli import rules
from facedown.base.text import fold, fold_name
from facedown.errors import InvalidArgumentError

_SPRT = "Sequential test"
_INTERRUPTED = 130


def register(app: typer.Typer) -> None:
    app.command()(tournament)


def tournament(
    game: Annotated[str, Argument(help="A game, or a TOML file of options that flags override.")],
    bots: Annotated[
        list[str] | None,
        Argument(
            help="Two or more of: greedy, ismcts:iterations=1000, grpc://HOST:PORT, "
            "MODULE:FUNCTION[:KEY=VALUE,...], openspiel:time_ms=20. NAME=BOT gives one a name.",
            show_default=False,
        ),
    ] = None,
    deals: Annotated[
        int | None,
        Option(help="Deals, each played in every seating.", show_default="100; with --sprt 20000"),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            help="Fixes all the luck, so it gives the cards.",
            show_default="secret, or the folder's",
        ),
    ] = None,
    players: Annotated[int | None, Option(help="The number of seats.")] = None,
    rule: rules.Rule = None,
    rules_file: rules.RulesFile = None,
    partner: Annotated[
        str | None, Option(metavar="BOT", help="Every entrant's partner in a team game.")
    ] = None,
    gauntlet: Annotated[
        bool | None,
        Option("--gauntlet/--round-robin", help="A gauntlet is the first bot against each other."),
    ] = None,
    move_timeout_ms: Annotated[
        int | None,
        Option(help="How long past its time_ms an outside bot may take.", show_default="5000"),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The folder for records and reports. A run resumes or extends what is there.",
            show_default="tournaments/GAME-ID",
        ),
    ] = None,
    jobs: Annotated[int | None, Option(help="Matches at once.", show_default="all cores")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="tcp://HOST:PORT", help="Play on a Dask cluster.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    sprt: Annotated[
        bool, Option("--sprt", help="Stop two bots' test once decided.", rich_help_panel=_SPRT)
    ] = False,
    elo0: Annotated[
        float | None,
        Option(help="The first bot's lead under H0.", show_default="0", rich_help_panel=_SPRT),
    ] = None,
    elo1: Annotated[
        float | None, Option(help="Its lead under H1.", show_default="20", rich_help_panel=_SPRT)
    ] = None,
    alpha: Annotated[
        float | None,
        Option(help="The chance of a false H1.", show_default="0.05", rich_help_panel=_SPRT),
    ] = None,
    beta: Annotated[
        float | None,
        Option(help="The chance of a false H0.", show_default="0.05", rich_help_panel=_SPRT),
    ] = None,
) -> None:
    """Play bots against each other on paired deals, and rate them."""
    from facedown.arena import config
    from facedown.arena.folder import default_folder
    from facedown.arena.settings import read_settings

    is_file = fold(game).endswith(".toml")
    options: dict[str, Any] = config.read_file(Path(game)) if is_file else {"game": game}
    options |= _given(
        bots=bots or None,
        deals=deals,
        seed=seed,
        partner=partner,
        gauntlet=gauntlet,
        move_timeout_ms=move_timeout_ms,
    )
    if rules_file and "game" in options:
        options["rules"] = rules.read_rules(options["game"], rules_file, None, options.get("rules"))
    changes = config.read_rule_flags(rule or [], options.get("game"))
    if players is not None and "players" in map(fold_name, changes):
        raise InvalidArgumentError("give --players or --rule players=N, not both")
    if changes := changes | _players(options.get("game"), players):
        options["rules"] = config.overlay(options.get("rules"), changes)
    bounds = _given(elo0=elo0, elo1=elo1, alpha=alpha, beta=beta)
    if bounds and not sprt and options.get("sprt", False) is False:
        raise InvalidArgumentError("has no use without --sprt", next(iter(bounds)))
    if sprt or bounds:
        options["sprt"] = config.overlay(options.get("sprt"), bounds)
    place = {key: options.pop(key, None) for key in ("jobs", "scheduler")}
    place = _given(jobs=jobs, scheduler=scheduler) or place
    filed_out = options.pop("out", None)
    settings = read_settings(**options)
    folder = out or filed_out or default_folder(settings)

    from facedown.arena.runner import run
    from facedown.arena.terminal import print_results

    try:
        results = run(settings, out=folder, progress=True, **place)
    except KeyboardInterrupt:
        print(f"Stopped. The same command resumes from {folder}", file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    if as_json:
        print(json.dumps(results, indent=2))
    else:
        print_results(results)
    if not settings.seed_given:
        print(f"--seed {results['settings']['seed']} deals these cards again", file=sys.stderr)
    print(f"Records and report.html are in {folder}", file=sys.stderr)


def _given(**options: object) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _players(game: Any, players: int | None) -> dict[str, int]:
    """A game with one seat count has no option for it, but may still be told that count."""
    from facedown.engine.registry import find_game

    if players is None or game is None:
        return {}
    counts = find_game(game).seat_counts
    if players not in counts:
        reason = f"must be {' or '.join(map(str, counts))} in this game, not {players}"
        raise InvalidArgumentError(reason, "players")
    return {"players": players} if len(counts) > 1 else {}
