"""Reads match records from a tournament's folder, a file or stdin."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from facedown.arena.folder import RECORD_FILE
from facedown.base.reading import NOT_TEXT
from facedown.engine.match import MAX_RECORD_BYTES
from facedown.errors import InvalidArgumentError


def read_records(file: str, line: int | None = None) -> Iterator[tuple[int, str]]:
    """Every record's line number and text, or only that of `line`. There is at least one."""
    file = str(Path(file, RECORD_FILE)) if file != "-" and Path(file).is_dir() else file
    records = (record for record in _records(file) if line in (None, record[0]))
    if not (first := next(records, None)):
        raise InvalidArgumentError(f"the input has no record{f' on line {line}' if line else ''}")
    yield first
    yield from records


def _records(file: str) -> Iterator[tuple[int, str]]:
    """One a line, or a single one laid out over many. A file can be far larger than memory."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            buffered = io.BufferedReader(source)  # type: ignore[type-var]
            with io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4))) as text:
                lines = iter(lambda: _checked(text.readline(MAX_RECORD_BYTES + 1)), "")
                filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
                if not (first := next(filled, None)):
                    return
                if first[1].rstrip().endswith("}"):
                    yield first
                    yield from _without_torn_end(filled)
                else:
                    yield 1, _checked(first[1] + text.read(MAX_RECORD_BYTES))
    except OSError as error:
        raise InvalidArgumentError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeError:
        raise InvalidArgumentError(NOT_TEXT) from None


def _without_torn_end(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A tournament that was killed, or is still running, may have written part of its last line."""
    if not (last := next(lines, None)):
        return
    for following in lines:
        yield last
        last = following
    try:
        json.loads(last[1])
    except (ValueError, RecursionError):
        print(f"Line {last[0]} was not written to its end, and is left out.", file=sys.stderr)
    else:
        yield last


def _checked(text: str) -> str:
    if len(text) > MAX_RECORD_BYTES:
        raise InvalidArgumentError(f"a record is larger than the limit of {MAX_RECORD_BYTES}")
    return text
