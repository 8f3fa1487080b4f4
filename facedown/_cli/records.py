"""Reads match records from a file or stdin."""

import io
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from facedown.base.errors import InvalidArgumentError

MAX_RECORD_CHARACTERS = 4 << 20


def read_records(file: str) -> Iterator[tuple[int, str]]:
    """Each record's line number and text: one a line, or a single one laid out over many.

    It streams, since a tournament's file can be far larger than memory.
    """
    lines = ((number, line) for number, line in enumerate(_lines(file), 1) if line.strip())
    first = next(lines, None)
    if first is None:
        return
    if first[1].rstrip().endswith("}"):
        yield from chain([first], lines)
        return
    text = io.StringIO()
    for _, line in chain([first], lines):
        text.write(line)
        _check_size(text.tell())
    yield 1, text.getvalue()


def _lines(file: str) -> Iterator[str]:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            buffered = io.BufferedReader(source)  # type: ignore[type-var]
            with io.TextIOWrapper(buffered, _encoding(buffered.peek(2)[:2])) as text:
                while line := text.readline(MAX_RECORD_CHARACTERS + 1):
                    _check_size(len(line))
                    yield line
    except OSError as error:
        raise InvalidArgumentError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeError:
        raise InvalidArgumentError("the input is not text: save it as UTF-8 or UTF-16") from None


def _encoding(start: bytes) -> str:
    if start in (b"\xff\xfe", b"\xfe\xff"):
        return "utf-16"
    if 0 in start:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def _check_size(characters: int) -> None:
    if characters > MAX_RECORD_CHARACTERS:
        raise InvalidArgumentError(f"a record is larger than the limit of {MAX_RECORD_CHARACTERS}")
