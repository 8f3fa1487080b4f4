"""Chooses the language of terminal play."""

import locale
import os
import re
import sys

from facedown._terminal.words import JAPANESE
from facedown.base.phrases import Phrases
from facedown.base.text import fold, quote
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError

_SHARED: dict[str, Phrases] = {"en": {}, "ja": JAPANESE}
_CODES = {"en": "en", "english": "en", "ja": "ja", "jp": "ja", "japanese": "ja", "日本語": "ja"}


def phrases_for(game: GameSpec, asked: str | None) -> Phrases:
    """Unasked, it is the system's language, if there are words for it and they can be shown."""
    language = _code(_system_locale() if asked is None else asked)
    if language is None and asked is not None:
        raise InvalidArgumentError(f"must be en or ja, not {quote(asked)}", "--language")
    language = language or "en"
    phrases = {**_SHARED[language], **(game.translations or {}).get(language, {})}
    encoding = sys.stdout.encoding or "utf-8"
    try:
        "".join(phrases.values()).encode(encoding)
    except UnicodeEncodeError:
        if asked is None:
            return {}
        reason = f"cannot be shown in {encoding}: set PYTHONIOENCODING=utf-8"
        raise InvalidArgumentError(reason, "--language") from None
    return phrases


def _code(name: str) -> str | None:
    """Of `ja`, `ja_JP.UTF-8`, `ja:en`, or Windows' `Japanese_Japan`."""
    return _CODES.get(re.split(r"[-_.:@]", fold(name))[0])


def _system_locale() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    return locale.setlocale(locale.LC_CTYPE)
