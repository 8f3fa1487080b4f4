"""A tournament's options from a TOML file and from flags."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from facedown.arena.values import known_keys, locate
from facedown.base.reading import MAX_MESSAGE_BYTES, decode_text, parse_json
from facedown.base.text import fold_name, quote
from facedown.engine.loading import load_file
from facedown.engine.registry import find_game
from facedown.errors import InvalidArgumentError

_KEYS = (
    *("game", "bots", "rules", "partner", "gauntlet", "deals", "seed", "sprt", "move_timeout_ms"),
    *("load", "out", "jobs", "scheduler"),
)
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_BOOLEAN = re.compile(r"(?<==)\s*(true|false)(?=\s*(#.*)?$)", re.IGNORECASE | re.MULTILINE)


def read_file(path: Path) -> dict[str, Any]:
    """The options by their proper names. Paths in the file start from the file's folder.

    It runs the files of games that `load` names.
    """
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MESSAGE_BYTES + 1)
        if len(data) > MAX_MESSAGE_BYTES:
            raise InvalidArgumentError(f"is larger than the limit of {MAX_MESSAGE_BYTES} bytes")
        options = known_keys(parse_toml(decode_text(data)).items(), _KEYS)
    except OSError as error:
        raise InvalidArgumentError(f"cannot be read: {error.strerror}", str(path)) from None
    except InvalidArgumentError as error:
        raise InvalidArgumentError(str(error), str(path)) from None
    if not isinstance(options.get("rules", {}), dict):
        raise InvalidArgumentError("rules: must be a table, under a line [rules]", str(path))
    files = options.pop("load", [])
    for file in files if isinstance(files, list) else [files]:
        if not isinstance(file, str):
            raise InvalidArgumentError("load: must be a file's path, or a list of them", str(path))
        load_file(locate(path.parent, file))
    if isinstance(options.get("out"), str):
        options["out"] = locate(path.parent, options["out"])
    return options | {"home": path.parent}


def parse_toml(text: str) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", text).rstrip("\x1a")
    # Sound TOML is taken as it is, so that names and paths keep their characters.
    mended = unicodedata.normalize("NFKC", text).translate(_PLAIN_QUOTES)
    mended = _BOOLEAN.sub(lambda found: found[0].lower(), mended)
    for attempt in (text, mended):
        try:
            return tomllib.loads(attempt)
        except RecursionError:
            raise InvalidArgumentError("is nested too deeply") from None
        except ValueError as error:
            problem = error
    raise InvalidArgumentError(f"is not TOML: {problem}")


def read_rule_flags(flags: Iterable[str], game: str | None = None) -> dict[str, Any]:
    """From `KEY=VALUE`, where `KEY.NAME` is an entry of a map and commas make a list."""
    rules: dict[str, Any] = {}
    for text in flags:
        typed_key, *typed = re.split("[=＝]", text, maxsplit=1)
        if not typed:
            raise InvalidArgumentError(f"write KEY=VALUE, not {quote(text)}", "rule")
        key, dot, entry = unicodedata.normalize("NFKC", typed_key).partition(".")
        setting = typed[0] if game and find_game(game).takes_text(key) else _read_value(typed[0])
        rules = overlay(rules, {key: {entry: setting} if dot else setting})
    return rules


def _read_value(typed: str) -> object:
    value = unicodedata.normalize("NFKC", typed)
    if value.lstrip().startswith(("[", "{")):
        with suppress(InvalidArgumentError):
            return parse_json(value)
    is_list = "," in value or value.lstrip().startswith("[")
    return [item.strip() for item in value.strip(" []").split(",")] if is_list else value


def overlay(base: object, changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with the changes, table by table, however each spells its keys."""
    merged = dict(base) if isinstance(base, Mapping) else {}
    for key, value in changes.items():
        key = next((known for known in merged if fold_name(known) == fold_name(key)), key)
        merged[key] = overlay(merged.get(key), value) if isinstance(value, Mapping) else value
    return merged
