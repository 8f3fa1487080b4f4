"""`facedown review`: the moves of a recorded match that lost the most."""

import io
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from facedown.errors import InvalidArgumentError

if TYPE_CHECKING:
    from facedown.v1.table_service_pb2 import Review


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    file: Annotated[
        str,
        typer.Argument(help="A record as JSON, a tournament's .jsonl file, or - for stdin."),
    ],
    line: Annotated[
        int | None, typer.Option(min=1, help="Which line of a .jsonl file, from 1.")
    ] = None,
    seat: Annotated[int | None, typer.Option(help="Only this seat's moves.")] = None,
    top: Annotated[int, typer.Option(min=1, help="The most mistakes to list.")] = 10,
    bot: Annotated[str | None, typer.Option(help="Who judges. Default: the strongest.")] = None,
    iterations: Annotated[int | None, typer.Option(help="For each move. Default: 20,000.")] = None,
    time_ms: Annotated[int | None, typer.Option(help="For each move.")] = None,
    threads: Annotated[int | None, typer.Option(help="Workers for each search.")] = None,
    seed: Annotated[int | None, typer.Option(help="The judge's seed. Default: 0.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every move, as JSON.")] = False,
) -> None:
    """List a match's worst moves and the better ones, by what each seat knew at the time."""
    from google.protobuf.json_format import MessageToJson
    from rich.console import Console
    from rich.progress import Progress

    from facedown.search import review as reviewing

    record = _read_record(file, line, reviewing.MAX_RECORD_BYTES)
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
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        print(MessageToJson(result, always_print_fields_with_no_presence=True))
    else:
        print("\n".join(_report(result, top)))


def _read_record(file: str, line: int | None, limit: int) -> str:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            lines = _lines(source, limit)
            if line is None:
                return _only_record(lines, limit)
            text = next(islice(lines, min(line, sys.maxsize) - 1, None), None)
    except OSError as error:
        raise InvalidArgumentError(f"cannot read {file!r}: {error.strerror}") from None
    except UnicodeError:
        raise InvalidArgumentError("the input is not text: save it as UTF-8 or UTF-16") from None
    if text is None:
        raise InvalidArgumentError(f"the file has fewer than {line} lines", "--line")
    return text


def _lines(source: BinaryIO, limit: int) -> Iterator[str]:
    """One line at a time, since a tournament's file can be far larger than memory."""
    buffered = io.BufferedReader(source)  # type: ignore[type-var]
    start = buffered.peek(2)[:2]
    if start in (b"\xff\xfe", b"\xfe\xff"):
        encoding = "utf-16"
    elif 0 in start:
        encoding = "utf-16-be" if start[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    with io.TextIOWrapper(buffered, encoding) as text:
        while line := text.readline(limit + 1):
            if len(line) > limit:
                raise InvalidArgumentError(f"a line is larger than the limit of {limit} bytes")
            yield line


def _only_record(lines: Iterator[str], limit: int) -> str:
    """The whole text, unless it is several records."""
    text = io.StringIO()
    last = ""
    for line in lines:
        if line.startswith("{") and last.endswith("}"):
            raise InvalidArgumentError("is required, as the file holds several matches", "--line")
        last = line.rstrip() or last
        text.write(line)
        if text.tell() > limit:
            raise InvalidArgumentError(f"the input is larger than the limit of {limit} bytes")
    return text.getvalue()


def _report(result: "Review", top: int) -> Iterator[str]:
    scored = result.HasField("top_score")

    def show(value: float) -> str:
        return f"{value * result.top_score:.1f}" if scored else f"{value:.1%}"

    choices = [move for move in result.moves if not move.forced]
    mistakes = sorted((move for move in choices if move.mistake), key=lambda move: -move.loss)
    yield (
        f"{result.bot.name} judged {len(choices)} choices by "
        f"{'expected score' if scored else result.value_name}. "
        f"Clear mistakes: {len(mistakes) or 'none'}."
    )
    if not mistakes:
        return
    rows = [("Move", "Round", "Seat", "Played", "Value", "Better", "Value", "Lost")]
    rows += [
        (
            str(move.index + 1),
            str(move.round + 1),
            str(move.seat),
            move.move,
            show(move.value),
            move.best_move,
            show(move.best_value),
            f"{show(move.loss)} ± {show(2 * move.standard_error)}",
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
