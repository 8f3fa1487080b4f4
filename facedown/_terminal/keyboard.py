"""Lines from a person at a terminal, or from a pipe."""

import io
import json
import sys
from contextlib import suppress
from functools import cache
from typing import TextIO

from facedown.errors import InvalidArgumentError

_LONGEST_LINE = 10_000


def ask(prompt: str) -> str:
    """Raises EOFError at the end of the input. A pipe's line is shown as if it had been typed."""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives input() its line editing)
        return input(prompt)
    print(prompt, end="", flush=True)
    line = _decoded(sys.stdin).readline(_LONGEST_LINE)
    if not line:
        raise EOFError
    if len(line) == _LONGEST_LINE:
        raise InvalidArgumentError(f"a line of the input is longer than {_LONGEST_LINE} characters")
    print("".join(filter(str.isprintable, line)))
    return line.strip()


@cache
def _decoded(pipe: TextIO) -> TextIO:
    if isinstance(pipe, io.TextIOWrapper) and isinstance(pipe.buffer, io.BufferedReader):
        encoding = json.detect_encoding(pipe.buffer.peek(4))
        pipe.reconfigure(encoding=encoding, errors="replace", newline=None)
    return pipe
