"""Checks single settings, which come as text from flags and as any type from files and Python."""

import math
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from facedown.base.text import fold, fold_name, quote, suggest
from facedown.errors import InvalidArgumentError


def number(value: Any, low: float, high: float, field: str) -> float:
    try:
        parsed = float(fold(value) if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        parsed = math.nan
    if isinstance(value, bool) or not low <= parsed <= high:
        reason = f"must be a number from {low:g} to {high:g}, not {quote(value)}"
        raise InvalidArgumentError(reason, field)
    return parsed


def whole(value: Any, low: int, high: int, field: str) -> int:
    parsed = value
    if isinstance(value, str) and fold(value).isdecimal() and len(value) < 100:
        parsed = int(fold(value))
    if isinstance(parsed, bool) or not hasattr(parsed, "__index__") or not low <= parsed <= high:
        reason = f"must be a whole number from {low:,} to {high:,}, not {quote(value)}"
        raise InvalidArgumentError(reason, field)
    return int(parsed)


def flag(value: object, field: str) -> bool:
    text = fold(str(value))
    if text not in ("true", "false"):
        raise InvalidArgumentError(f"must be true or false, not {quote(value)}", field)
    return text == "true"


def known_keys(pairs: Iterable[tuple[object, Any]], names: Collection[str]) -> dict[str, Any]:
    """The pairs under their proper names, in whatever case and width those were written."""
    spellings = {fold_name(name): name for name in names}
    found: dict[str, Any] = {}
    for key, value in pairs:
        name = spellings.get(fold_name(str(key)))
        if name is None:
            hint = suggest(fold(str(key)), names)
            raise InvalidArgumentError(f"{quote(key)} is not a setting: {hint}")
        if name in found:
            raise InvalidArgumentError("is given twice", name)
        found[name] = value
    return found


def locate(home: str | Path, path: str) -> Path:
    """No shell expands a `~` in a file or in the middle of an argument."""
    # Unlike `Path.expanduser`, it takes a name that is no user's as it stands.
    return Path(home, os.path.expanduser(path))  # noqa: PTH111


def printable(text: str, longest: int = 300) -> str:
    """What a bot said, made fit for one line of a terminal."""
    line = "".join(c if c.isprintable() else " " for c in text[:longest])
    return line + "..." * (len(text) > longest)
