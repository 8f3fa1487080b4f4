"""`facedown review`: the moves of a recorded match that lost the most."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from facedown._cli import printable
from facedown.errors import InvalidArgumentError

if TYPE_CHECKING:
    from facedown.v1.table_service_pb2 import Review


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    file: Annotated[
        str,
        typer.Argument(help="A tournament's folder, a .jsonl file, one record, or - for stdin."),
    ],
    line: Annotated[
        int | None, typer.Option(min=1, help="Which line of a .jsonl file, from 1.")
    ] = None,
    seat: Annotated[int | None, typer.Option(help="Only this seat's moves.")] = None,
    top: Annotated[int, typer.Option(min=1, help="The most mistakes to list.")] = 10,
    bot: Annotated[str | None, typer.Option(help="Who judges. Default: the strongest.")] = None,
    iterations: Annotated[
        int | None, typer.Option(help="For each move. Default: up to 5,000.")
    ] = None,
    time_ms: Annotated[int | None, typer.Option(help="For each move.")] = None,
    threads: Annotated[int | None, typer.Option(help="Workers for each search.")] = None,
    seed: Annotated[int | None, typer.Option(help="The judge's seed. Default: 0.")] = None,
    weights: Annotated[
        str | None, typer.Option(metavar="DIR", help="Weights from facedown train.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every move, as JSON.")] = False,
) -> None:
    """List a match's worst moves and the better ones, by what each seat knew at the time."""
    from google.protobuf.json_format import MessageToJson
    from rich.console import Console
    from rich.progress import Progress

    from facedown.search import review as reviewing

    record = _read_record(file, line)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reviewing", total=None)
        result = reviewing.review(
            record,
            bot,
            seat=seat,
            iterations=iterations,
            time_ms=time_ms,
            threads=threads,
            seed=seed,
            weights=weights,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        print(MessageToJson(result, always_print_fields_with_no_presence=True))
    else:
        print("\n".join(_report(result, top)))


def _read_record(file: str, line: int | None) -> str:
    from facedown._cli.records import read_records

    records = read_records(file, line)
    _, text = next(records)
    if line is None and next(records, None):
        raise InvalidArgumentError("is required, as the file holds several matches", "--line")
    return text


def _report(result: "Review", top: int) -> Iterator[str]:
    from facedown._terminal.figures import Figures

    figures = Figures(result.value_name, result.top_score or None)
    choices = [move for move in result.moves if not move.forced]
    mistakes = sorted((move for move in choices if move.mistake), key=lambda move: -move.loss)
    judged = sum(not move.unjudged for move in choices)
    if judged or not choices:
        yield (
            f"{result.bot.name} judged {judged} choices by {figures.title}. "
            f"Clear mistakes: {len(mistakes) or 'none'}."
        )
    if judged < len(choices):
        yield (
            f"Too few playouts to judge {len(choices) - judged} of the {len(choices)} choices: "
            "raise --iterations."
        )
    if not mistakes:
        return
    rows = [("Move", "Round", "Seat", "Played", "Value", "Better", "Value", "Lost")]
    rows += [
        (
            str(move.index + 1),
            str(move.round + 1),
            str(move.seat),
            printable(move.move),
            figures.value(move.value, move.rough),
            printable(move.best_move),
            figures.value(move.best_value, move.rough),
            f"{figures.gap(move.loss)} ± {figures.gap(2 * move.standard_error)}",
        )
        for move in mistakes[:top]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        cells = zip(row, ">>><><>>", widths, strict=True)
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in cells)
    if len(mistakes) > top:
        yield f"and {len(mistakes) - top} smaller: --top {len(mistakes)} lists them all"
