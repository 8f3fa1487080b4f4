"""Small checks that every game's validation shares."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from facedown.base.text import fold, quote
from facedown.errors import InvalidArgumentError

_Meaning = TypeVar("_Meaning")
_LONGEST_NAME = 64


class Vocabulary(Generic[_Meaning]):
    """Canonical names, such as a game's cards, and the ways that people type them."""

    def __init__(
        self,
        meanings: Mapping[str, _Meaning],
        expected: str,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        self.meanings = dict(meanings)
        self._expected = expected
        self._folded = {fold(name): name for name in meanings}
        self._folded.update({fold(alias): name for alias, name in (aliases or {}).items()})

    def canonical(self, text: str, field: str) -> str:
        if text in self.meanings:
            return text
        name = self._folded.get(fold(text)) if len(text) <= _LONGEST_NAME else None
        if name is None:
            raise InvalidArgumentError(f"{quote(text)} is not {self._expected}", field)
        return name

    def canonical_list(self, texts: Iterable[str], field: str) -> list[str]:
        return [
            text if text in self.meanings else self.canonical(text, f"{field}[{index}]")
            for index, text in enumerate(texts)
        ]


def in_range(value: int, low: int, high: int, field: str) -> int:
    if not low <= value <= high:
        raise InvalidArgumentError(f"must be from {low} to {high}, not {value}", field)
    return value


def option(message: Any, name: str, default: int, low: int, high: int, field: str) -> int:
    """An optional number's value, or its default."""
    return in_range(getattr(message, name), low, high, field) if message.HasField(name) else default


def required_seat(message: Any, name: str, seats: int) -> int:
    if not message.HasField(name):
        raise InvalidArgumentError(f"is required: give a seat from 0 to {seats - 1}", name)
    return in_range(getattr(message, name), 0, seats - 1, name)


def require_length(values: Any, length: int, what: str, field: str) -> None:
    if len(values) != length:
        raise InvalidArgumentError(f"must list {length} {what}, not {len(values)}", field)
