"""`facedown replay`."""

from typing import Annotated

import typer

from facedown._cli import printable
from facedown.errors import FacedownError, InvalidArgumentError


def register(app: typer.Typer) -> None:
    app.command()(replay)


def replay(
    file: Annotated[
        str,
        typer.Argument(help="A tournament's folder, a .jsonl file, one record, or - for stdin."),
    ],
    line: Annotated[
        int | None, typer.Option(min=1, help="Which line of a .jsonl file.", show_default="1")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Verify every match; show none.")] = False,
    positions: Annotated[
        bool, typer.Option("--positions", help="Show what the seat saw before each move.")
    ] = False,
) -> None:
    """Show a recorded match, and verify its moves and its result against the rules."""
    from facedown._cli.records import read_records
    from facedown.arena.transcript import failure_of, transcript
    from facedown.base.reading import parse_json
    from facedown.engine.match import restore

    if every and line:
        raise InvalidArgumentError("give --all or --line, not both")
    verified = 0
    for number, text in read_records(file, line):
        try:
            record = parse_json(text, limit=len(text))
            if (failure := failure_of(record)) and "moves" not in record:
                print(printable(f"Line {number} has no moves to verify: {failure}"))
                if every:
                    continue
                return
            restore(record)
        except FacedownError as error:
            raise InvalidArgumentError(str(error), f"line {number}") from None
        verified += 1
        if not every:
            print("\n".join(map(printable, transcript(record, positions))))
            print("Verified: every move is legal, and the result follows from the moves.")
            return
    matches = "1 match" if verified == 1 else f"{verified:,} matches"
    print(f"Verified {matches}: every move is legal, and every result follows.")
