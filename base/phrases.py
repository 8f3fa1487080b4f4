"""Sentences for people. They are English, except inside `speaking`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

Phrases = Mapping[str, str]
"""Another language's template for each English one, with the same fields."""

_phrases: ContextVar[Phrases | None] = ContextVar("phrases", default=None)


def phrase(english: str, /, **fields: object) -> str:
    phrases = _phrases.get()
    template = phrases.get(english, english) if phrases else english
    return template.format_map(fields) if fields else template


@contextmanager
def speaking(phrases: Phrases) -> Iterator[None]:
    token = _phrases.set(phrases)
    try:
        yield
    finally:
        _phrases.reset(token)
