"""What `move` and `analyze` share: their flags, their input and their tables."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import facedown
from facedown._cli import printable
from facedown._cli.rules import read_rules
from facedown.errors import InvalidArgumentError

if TYPE_CHECKING:
    from facedown._terminal.figures import Figures
    from facedown.v1.bot_service_pb2 import AnalyzeResponse, DescribeResponse, GetMoveResponse
    from facedown.v1.game_pb2 import Observation

_REMOTE = "Asking a server"

File = Annotated[
    str, typer.Argument(metavar="FILE", help="An observation in JSON, or - for stdin.")
]
BotName = Annotated[
    str | None, typer.Option("--bot", metavar="NAME", help="The bot.", show_default="the strongest")
]
Iterations = Annotated[int | None, typer.Option(metavar="N", help="The iteration budget.")]
Threads = Annotated[
    int | None, typer.Option(metavar="N", help="Workers that share the budget.", show_default="1")
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="Repeats an answer, with --iterations.")
]
Beliefs = Annotated[bool, typer.Option("--beliefs", help="Also say where the unseen cards may be.")]
Weights = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Weights that `facedown train` wrote.")
]
Server = Annotated[
    str | None,
    typer.Option(
        metavar="HOST:PORT",
        help="Ask this server. Commas separate replicas.",
        rich_help_panel=_REMOTE,
    ),
]
Token = Annotated[
    str | None,
    typer.Option(
        "--token",
        metavar="TOKEN",
        envvar="FACEDOWN_TOKEN",
        help="Its bearer token.",
        rich_help_panel=_REMOTE,
    ),
]
UseTls = Annotated[
    bool, typer.Option("--tls", envvar="FACEDOWN_TLS", help="Use TLS.", rich_help_panel=_REMOTE)
]
TlsCa = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        envvar="FACEDOWN_TLS_CA",
        help="Use TLS, trusting these PEM roots.",
        rich_help_panel=_REMOTE,
    ),
]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="How long to wait for it.", rich_help_panel=_REMOTE)
]


def read_observation(
    file: str, rules_file: Path | None, flags: list[str] | None, remote: bool
) -> "Observation":
    from google.protobuf.json_format import MessageToDict

    from facedown.base.requests import MAX_LOG_BYTES, as_observation
    from facedown.engine import registry

    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            # One byte more than the limit is enough to refuse an input of any size.
            data = source.read((MAX_LOG_BYTES if remote else registry.message_limit()) + 1)
    except OSError as error:
        raise InvalidArgumentError(f"cannot read {file}: {error.strerror}") from None
    if not data.strip():
        raise InvalidArgumentError("the input is empty: give an observation in JSON")
    observation = as_observation(data) if remote else registry.read_observation(data)
    if rules_file or flags:
        game = registry.game_of(observation)
        rules = getattr(observation, game.field).rules
        changed = read_rules(game.id, rules_file, flags, base=MessageToDict(rules))
        rules.CopyFrom(registry.complete_rules(game, changed))
    return observation


@contextmanager
def open_bots(
    server: str | None, token: str | None, tls: bool | Path, timeout: float
) -> Iterator[Any]:
    """A client, or the package itself, which has the same calls."""
    if server is None:
        yield facedown
    else:
        with facedown.Client(server, token=token, tls=tls, timeout=timeout) as client:
            yield client


def local_options(weights: Path | None, server: str | None) -> dict[str, Any]:
    """The arguments that only a search in this process takes."""
    if weights and server is not None:
        raise InvalidArgumentError("a server has its own: give them to facedown serve", "--weights")
    return {"weights": weights} if weights else {}


def describe(observation: "Observation", bots: Any) -> "DescribeResponse":
    """A server need only answer `GetMove`, but an authored game may be loaded there alone."""
    from facedown.engine.registry import GAMES

    is_unknown = observation.HasField("own") and observation.own.rules.game not in GAMES
    description: DescribeResponse = (bots if is_unknown else facedown).describe(observation)
    return description


def as_json(answer: "GetMoveResponse | AnalyzeResponse", indent: int | None) -> str:
    from google.protobuf.json_format import MessageToJson

    return MessageToJson(answer, indent=indent)


def answer_text(position: "DescribeResponse", answer: "GetMoveResponse | AnalyzeResponse") -> str:
    text = "\n".join(map(printable, position.text.split("\n")))
    parts = [text, f"Best move: {printable(answer.move)}"]
    if answer.candidates:
        rows = [[c.move, chance(c, position), f"{c.visits:,}"] for c in answer.candidates]
        parts.append(columns([["move", _figures(position).title, "visits"], *rows]))
    if answer.beliefs:
        parts.append(_beliefs(answer))
    return "\n\n".join([*parts, _conditions(answer)]).rstrip()


def chance(candidate: Any, position: "DescribeResponse") -> str:
    """A rough one has a ~. A few playouts that happen to agree give no error at all."""
    if not candidate.HasField("value"):
        return "-"
    figures = _figures(position)
    error = f" +/- {figures.gap(candidate.standard_error).removesuffix('%'):>4}"
    has_error = (
        candidate.standard_error > 1e-6 if candidate.rough else candidate.HasField("standard_error")
    )
    return f"{figures.value(candidate.value, candidate.rough):>6}{error * has_error:9}"


def _figures(position: "DescribeResponse") -> "Figures":
    """From the description where it can, as an authored game may be known only to a server."""
    from facedown._terminal.figures import Figures
    from facedown.engine.registry import GAMES
    from facedown.engine.spec import GameSpec

    [(_, seen)] = position.observation.ListFields()
    game, own = GAMES.get(position.game), position.own
    name = game.value_name_under(seen.rules) if game else GameSpec.value_name
    return Figures(name, (-1 if own.lowest_wins else 1) if own.plays_for_score else None)


def columns(rows: list[list[str]]) -> str:
    """The first column is flush left, and the rest flush right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def _beliefs(answer: "GetMoveResponse | AnalyzeResponse") -> str:
    places = sorted({place.name for belief in answer.beliefs for place in belief.places})
    rows = [["unseen card", *places]]
    for belief in answer.beliefs:
        chances = {place.name: f"{place.chance:.0%}" for place in belief.places}
        rows.append([belief.card, *(chances.get(place, "-") for place in places)])
    return columns(rows)


def _conditions(answer: "GetMoveResponse | AnalyzeResponse") -> str:
    from facedown.v1 import bot_service_pb2 as pb

    if answer.stopped_by == pb.STOPPED_BY_FORCED:
        return "It is the only legal move."
    if answer.stopped_by == pb.STOPPED_BY_NO_SEARCH:
        return "This bot does not search, so it gives no estimates."
    if answer.fallback or not answer.iterations:
        return printable(answer.fallback)
    seed = f", seed {answer.seed}" if answer.HasField("seed") else ""
    cut = ", cut short by the deadline" if answer.stopped_by == pb.STOPPED_BY_DEADLINE else ""
    return f"{answer.iterations:,} iterations in {answer.elapsed_ms:,.0f} ms{seed}{cut}"
