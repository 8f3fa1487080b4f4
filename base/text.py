"""Reads names the way people type them, and quotes them safely in messages."""

import difflib
import reprlib
import unicodedata
from collections.abc import Collection

_LONGEST_QUOTE = 40


class _Sketch(reprlib.Repr):
    """Unlike `repr`, it takes little time and never fails, however large or deep the value."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 3

    def repr_str(self, x: str, level: int) -> str:
        return repr(x[:_LONGEST_QUOTE])

    def repr_int(self, x: int, level: int) -> str:
        return str(x) if abs(x) < 10**_LONGEST_QUOTE else "a huge number"

    def repr_instance(self, x: object, level: int) -> str:
        if isinstance(x, str):
            return self.repr_str(x, level)
        # Another object's own text could be endless, or could show hidden cards.
        return repr(x) if x is None or type(x) in (bool, float) else f"<{type(x).__name__}>"


_SKETCH = _Sketch()


def fold(text: str) -> str:
    """Drops the differences of letter case, character width and spacing."""
    return "".join(unicodedata.normalize("NFKC", text).split()).casefold()


def fold_name(text: str) -> str:
    """Like `fold`, and also makes snake_case, camelCase and kebab-case alike."""
    return fold(text).replace("_", "").replace("-", "")


def suggest(typed: str, names: Collection[str]) -> str:
    close = difflib.get_close_matches(typed[:64], names, n=1)
    return f"did you mean {close[0]}?" if close else f"use {', '.join(names) or 'none'}"


def quote(value: object) -> str:
    """Shows a user's value in an error: short, and with control characters escaped."""
    text = _SKETCH.repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def exactly(score: float, sign: str = "") -> str:
    """Every digit of a score, but for the dust that adding fractions leaves."""
    return f"{round(score, 9) + 0:{sign}.15g}"
