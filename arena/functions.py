"""A function as an entrant: how it is named, its settings, and the code that it consists of."""

import ast
import contextlib
import hashlib
import json
import re
import sys
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from facedown.arena.values import locate
from facedown.base.reading import plain_punctuation
from facedown.base.source import is_main_block, parse, with_imports
from facedown.base.text import fold, quote
from facedown.errors import InvalidArgumentError

_SETTINGS_START = re.compile(r"[:：]\s*[^\W\d][\w.．]*\s*([:：?？,，])(?=[\w\s-]+[=＝])")
_KEY = re.compile(r"\s*([\w-]+)\s*=\s*")
_BARE = re.compile(r"[^,&]*")
_END = re.compile(r"\s*(?:[,&]\s*|\Z)")
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_LONGEST_SETTINGS = 4096


def name_function(function: Any) -> tuple[str, dict[str, Any]]:
    """Its `module:name`, and the keywords of a `functools.partial`."""
    settings: dict[str, Any] = {}
    while isinstance(function, partial):
        if function.args:
            raise InvalidArgumentError("give a partial keywords only: the observation comes first")
        settings, function = function.keywords | settings, function.func
    module = sys.modules.get(getattr(function, "__module__", ""))
    name = getattr(function, "__name__", "")
    file = getattr(module, "__file__", None)
    if module is None or not file or getattr(module, name, None) is not function:
        raise InvalidArgumentError(
            "a bot runs in a process of its own, so it must be a function at the top level of a "
            "file, or a partial of one: not a lambda, a closure or one typed at a prompt"
        )
    return f"{file if module.__name__ == '__main__' else module.__name__}:{name}", settings


def split_settings(typed: str) -> tuple[str, list[tuple[str, Any]]]:
    """Takes `module:name:KEY=VALUE,KEY=VALUE` apart. Other text has no settings."""
    if not (start := _SETTINGS_START.search(typed)):
        return typed, []
    text, at, settings = plain_punctuation(typed[start.end() :]), 0, []
    while at < len(text):
        if not (key := _KEY.match(text, at)):
            raise InvalidArgumentError(f"write each setting as KEY=VALUE, not {quote(text[at:])}")
        value, at = _read_value(text, key.end(), key[1])
        settings.append((key[1], value))
    return typed[: start.start(1)].strip(), settings


def _read_value(text: str, at: int, key: str) -> tuple[Any, int]:
    """JSON, or else a number or a word as people type one. Also where the next setting begins."""
    with contextlib.suppress(ValueError, RecursionError):
        value, stop = json.JSONDecoder().raw_decode(text, at)
        if end := _END.match(text, stop):
            return value, end.end()
    [bare] = _BARE.findall(text, at)[:1]
    word, after = bare.strip(), at + len(bare) + 1
    if word.startswith(tuple("\"'[{")):
        raise InvalidArgumentError(f"must be JSON, with double quotes, not {quote(text[at:])}", key)
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(word), after
    return _WORDS.get(fold(word), word), after


def checked_settings(pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
    """As plain data, which records can hold and any worker can take."""
    settings: dict[str, Any] = {}
    for typed, value in pairs:
        key = str(typed).strip().replace("-", "_")
        if not key.isidentifier():
            raise InvalidArgumentError(f"{quote(typed)} cannot be the name of a setting")
        if key in settings:
            raise InvalidArgumentError("is given twice", key)
        try:
            # NumPy's numbers and arrays are what a sweep of values yields.
            text = json.dumps(value, default=lambda other: other.tolist())
        except (AttributeError, TypeError, ValueError, RecursionError):
            reason = f"must be a number, text, a truth value, a list or a dict, not {quote(value)}"
            raise InvalidArgumentError(reason, key) from None
        if len(text) > _LONGEST_SETTINGS:
            raise InvalidArgumentError(f"is longer than {_LONGEST_SETTINGS} characters", key)
        settings[key] = json.loads(text)
    return settings


def spell_value(value: object) -> str:
    """Text that reads back as the value."""
    is_word = isinstance(value, str) and re.fullmatch(r"[\w./-]+", value, re.ASCII)
    if is_word and _read_value(str(value), 0, "")[0] == value:
        return str(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def source_digest(module: str, home: Path) -> str:
    """Finds the file without running it. Empty if it is not on this machine."""
    file = locate(home, module)
    if not module.endswith(".py"):
        folders = [str(home), *sys.path]
        for part in module.split("."):
            found = PathFinder.find_spec(part, folders) if part.isidentifier() else None
            if found is None:
                return ""
            folders = list(found.submodule_search_locations or [])
            file = Path(found.origin or "")
    try:
        return hashlib.sha256(file.read_bytes()).hexdigest()[:16]
    except (OSError, ValueError):
        return ""


def own_code(module: str, home: Path) -> tuple[str, set[str]]:
    """A digest of the author's modules that loading it may import, and their top-level names."""
    files: dict[str, str] = {}
    if module.endswith(".py"):
        file = locate(home, module)
        code = [part for part in parse(str(file)).body if not is_main_block(part)]
        parts = list(with_imports(code, None, files, [str(file.parent)]))[1:]
    else:
        parts = list(with_imports([ast.Import([ast.alias(module)])], module, files, [str(home)]))
    tops = {package.partition(".")[0] or Path(file).stem for file, package in files.items()}
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16], tops
