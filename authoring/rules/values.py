"""The plain values that a round returns and a note holds, and their form in a message."""

import json
import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

from facedown.authoring.rules.blame import MisuseError
from facedown.errors import InvalidArgumentError

_DEEPEST = 20
_NUMBER_KEY = "#"


def plain(value: Any, what: str, depth: int = _DEEPEST) -> Any:
    """A copy, as it will come back from a message: a tuple or a pile becomes a list."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Real):
        if not math.isfinite(value):
            raise MisuseError(f"{what} must be finite")
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Sequence) and depth:
        return [plain(item, what, depth - 1) for item in value]
    if isinstance(value, Mapping) and depth and all(type(key) in (str, int) for key in value):
        return {key: plain(item, what, depth - 1) for key, item in value.items()}
    raise MisuseError(
        f"{what} must be None, numbers, text, or lists and dicts of those, "
        f"not {type(value).__name__}"
    )


def as_points(number: float) -> float:
    """A message stores every score as a float, and the rules should not see the difference."""
    return int(number) if number == int(number) else float(number)


def add_points(total: float, points: float) -> float:
    """0.1 and 0.2 must tie with 0.3."""
    return as_points(round(total + points, 9))


def encode(value: Any) -> str:
    """JSON, in which the key 7 is "#7", and the key "#7" is "##7"."""
    return json.dumps(_with_text_keys(value), ensure_ascii=False, separators=(",", ":"))


def decode(text: str, field: str, longest: int) -> Any:
    if len(text) > longest:
        raise InvalidArgumentError(f"may have {longest:,} characters at most", field)
    try:
        value = plain(_DECODER.decode(text or "null"), field)
        # JSON can spell half of a surrogate pair, which no message can hold.
        if "\\u" in text:
            encode(value).encode()
    except (ValueError, RecursionError, MisuseError):
        raise InvalidArgumentError("""must be JSON, such as 7, "S" or [1, 2]""", field) from None
    return value


def spelled(value: Any) -> str:
    """For people to read."""
    if isinstance(value, dict):
        return ", ".join(f"{key}: {spelled(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(f"({spelled(v)})" if isinstance(v, list) else spelled(v) for v in value)
    return ("no", "yes")[value] if isinstance(value, bool) else "" if value is None else str(value)


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            _NUMBER_KEY * (type(key) is int or key.startswith(_NUMBER_KEY))
            + str(key): _with_text_keys(item)
            for key, item in value.items()
        }
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value


def _with_true_keys(entries: list[tuple[str, Any]]) -> dict[str | int, Any]:
    def true(key: str) -> str | int:
        bare = key.removeprefix(_NUMBER_KEY)
        return bare if bare == key or bare.startswith(_NUMBER_KEY) else int(bare)

    return {true(key): item for key, item in entries}


_DECODER = json.JSONDecoder(object_pairs_hook=_with_true_keys)
