"""Reads how an entrant is written: a built-in bot, a server, a function or OpenSpiel's bot."""

import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import unquote

from facedown.arena import functions
from facedown.arena.values import flag, known_keys, locate, number, printable, whole
from facedown.base.reading import read_message
from facedown.base.text import fold_name, quote
from facedown.errors import InvalidArgumentError
from facedown.search.bots import BOTS
from facedown.search.budget import DEFAULT_TIME_MS, MAX_ITERATIONS, MAX_TIME_MS, read_budget
from facedown.search.weights import Weights, read_weights
from facedown.v1.bot_service_pb2 import Bot

BUDGET = ("iterations", "time_ms", "threads")
_CONNECTION = ("tls", "tls_ca", "token_env", "token_file")
_TABLE_KEYS = ("bot", "name", "settings")
_NAMED = re.compile(r"([^:=：＝]*)[=＝](.*)", re.DOTALL)
_ADDRESS = re.compile(r"([\w.-]+|\[[0-9a-f:.]+\]):(\d{1,5})", re.ASCII)
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Entrant:
    """Plain data, so that it can be sent to any worker. It never holds a token."""

    name: str
    kind: Literal["builtin", "server", "function", "openspiel"]
    spec: str
    """Canonical, and without what only says how to connect. It goes into the records."""
    target: str
    """The bot's name, the server's address, or `module:function`."""
    options: Mapping[str, Any]
    home: str = ""
    """The folder in which a function's module and other relative paths are looked for."""
    source: str = ""
    """A digest of a function's file or of weights, so that a changed bot resumes no old run."""
    imports: str = ""
    """The same for the modules of its author's that a function imports."""

    @property
    def time_ms(self) -> float:
        """The time that it means to take. A function may have such a setting too."""
        given = self.options.get("time_ms")
        return given if isinstance(given, int | float) and 0 < given <= MAX_TIME_MS else 0

    def request_bot(self) -> Bot:
        name = self.target if self.kind == "builtin" else self.options.get("bot", "")
        return Bot(name=name, **{key: self.options[key] for key in BUDGET if key in self.options})

    def with_weights(self, folder: Path) -> Self:
        options = {**self.options, "weights": str(folder)}
        return replace(self, options=options, source=read_weights(folder).digest)

    def weights(self, game: str = "") -> Weights:
        folder = self.options.get("weights")
        return read_weights(None if folder is None else locate(self.home, folder), game)


def read_entrant(bot: object, home: Path, name: str | None = None) -> Entrant:
    """`bot` is text, a function, or a table with the keys `bot`, `name` and its settings."""
    pairs: list[tuple[Any, Any]] = []
    if isinstance(bot, Mapping):
        bot, name, pairs = _read_table(bot, name)
    if callable(bot):
        target, keywords = functions.name_function(bot)
        entrant = _read_function(target, [*keywords.items(), *pairs], home)
        short = entrant.spec.removeprefix(f"{target.rpartition(':')[0]}:")
        return replace(entrant, name=_name(name, short))
    if not isinstance(bot, str):
        raise InvalidArgumentError(f"must be text or a function, not {type(bot).__name__}")
    if name is None and (named := _NAMED.fullmatch(bot)):
        name, bot = named[1], named[2]
    head, _, tail = unicodedata.normalize("NFKC", bot).strip().partition(":")
    if not tail.startswith("//"):
        typed, inline_pairs = functions.split_settings(bot.strip())
        if _is_function(typed):
            entrant = _read_function(typed, inline_pairs + pairs, home)
            return replace(entrant, name=_name(name, entrant.spec))
    if pairs:
        tail += "?" if tail.startswith("//") and "?" not in tail else ","
        tail += ",".join(f"{key}={value}" for key, value in pairs)
    kind: Any
    source = ""
    if tail.startswith("//"):
        kind, (target, options) = "server", _read_server(head, tail[2:])
        shown = {key: value for key, value in options.items() if key not in _CONNECTION}
        spec = _spell(f"grpc://{target}", "?", "&", shown)
    elif fold_name(head) == "openspiel":
        kind, target, options = "openspiel", "openspiel", _read_openspiel(tail)
        spec = _spell(target, ":", ",", options)
    else:
        kind, (target, options) = "builtin", _read_builtin(head, tail)
        spec = _spell(target, ":", ",", options)
        if "weights" in options:
            source = read_weights(locate(home, options["weights"])).digest
    return Entrant(_name(name, spec), kind, spec, target, options, str(home), source)


def _read_table(table: Mapping[Any, Any], name: str | None) -> tuple[object, Any, list[Any]]:
    """Settings stand beside `bot` and `name`, or in a table of their own."""
    reserved = {key for key in table if fold_name(str(key)) in _TABLE_KEYS}
    given = known_keys([(key, table[key]) for key in reserved], _TABLE_KEYS)
    if "bot" not in given:
        raise InvalidArgumentError('needs the key bot, as in {bot = "mine.py:play", depth = 2}')
    if not isinstance(settings := given.get("settings", {}), Mapping):
        raise InvalidArgumentError(f"must be a table, not {quote(settings)}", "settings")
    beside = [pair for pair in table.items() if pair[0] not in reserved]
    return given["bot"], given.get("name", name), [*settings.items(), *beside]


def _is_function(typed: str) -> bool:
    text = unicodedata.normalize("NFKC", typed)
    parts = text.rpartition(":")[2].strip().split(".")
    return ":" in text and "=" not in text.partition(":")[2] and all(map(str.isidentifier, parts))


def _read_function(typed: str, pairs: list[tuple[Any, Any]], home: Path) -> Entrant:
    plain, _, function = unicodedata.normalize("NFKC", typed).rpartition(":")
    # A file's name may really be full-width.
    module = re.split(r"[:：](?=[^:：]*$)", typed)[0].strip()
    # `Path.is_file` raises for a name that is too long or a folder that may not be read.
    if not os.path.isfile(locate(home, module)):  # noqa: PTH113
        module = plain.strip()
    target, settings = f"{module}:{function.strip()}", functions.checked_settings(pairs)
    spelled = {key: functions.spell_value(value) for key, value in settings.items()}
    spec, source = _spell(target, ":", ",", spelled), functions.source_digest(module, home)
    imports = functions.own_code(module, home)[0] if source else ""
    return Entrant(spec, "function", spec, target, settings, str(home), source, imports)


def _name(given: object, spec: str) -> str:
    return printable(spec, len(spec)) if given is None else _checked_name(given)


def _checked_name(name: object) -> str:
    text = " ".join(name.split()) if isinstance(name, str) else ""
    if not (0 < len(text) <= _LONGEST_NAME and text.isprintable()):
        reason = f"a name must be 1 to {_LONGEST_NAME} printable characters, not {quote(name)}"
        raise InvalidArgumentError(reason)
    return text


def _spell(head: str, opener: str, separator: str, options: Mapping[str, Any]) -> str:
    settings = separator.join(f"{key}={value}" for key, value in sorted(options.items()))
    return f"{head}{opener}{settings}" if settings else head


def _pairs(text: str) -> list[tuple[str, str]]:
    parts = [part.partition("=") for part in re.split(r"[,&]", text) if part.strip()]
    if not all(equals for _, equals, _ in parts):
        raise InvalidArgumentError("write each setting as KEY=VALUE, as in iterations=1000")
    return [(key, value.strip()) for key, _, value in parts]


def _read_budget(given: Mapping[str, str]) -> dict[str, Any]:
    bot = read_message({key: given[key] for key in BUDGET if key in given}, Bot)
    read_budget(bot)
    return {key: getattr(bot, key) for key in BUDGET if key in given}


def _read_builtin(head: str, tail: str) -> tuple[str, dict[str, Any]]:
    if fold_name(head) not in BOTS:
        raise InvalidArgumentError(
            f"{quote(head)} is not a bot: choose {', '.join(BOTS)}, openspiel, "
            "grpc://HOST:PORT or MODULE:FUNCTION"
        )
    given = known_keys(_pairs(tail), (*BUDGET, "weights"))
    return fold_name(head), given | _read_budget(given)


def _read_openspiel(tail: str) -> dict[str, Any]:
    options = known_keys(_pairs(tail), ("iterations", "time_ms", "exploration", "guesses"))
    if "iterations" in options:
        if "time_ms" in options:
            raise InvalidArgumentError("OpenSpiel's bot takes iterations or time_ms, not both")
        # Its first simulation only makes the root.
        options["iterations"] = whole(options["iterations"], 2, MAX_ITERATIONS, "iterations")
    else:
        time_ms = options.get("time_ms", DEFAULT_TIME_MS)
        options["time_ms"] = whole(time_ms, 1, MAX_TIME_MS, "time_ms")
    if "exploration" in options:
        exploration = number(options["exploration"], 0, 1000, "exploration")
        options["exploration"] = int(exploration) if exploration.is_integer() else exploration
    if "guesses" in options:
        options["guesses"] = whole(options["guesses"], 1, 1000, "guesses")
    return options


def _read_server(scheme: str, rest: str) -> tuple[str, dict[str, Any]]:
    """No error here repeats the text, in which somebody may have put a token."""
    address, _, query = rest.partition("?")
    pairs = [(key, unquote(value)) for key, value in _pairs(query)]
    if "@" in address or any(fold_name(key) == "token" for key, _ in pairs):
        raise InvalidArgumentError(
            "a token does not belong in an address: use token_env=VARIABLE or token_file=PATH"
        )
    found = _ADDRESS.fullmatch(address.strip().removesuffix("/").lower())
    if fold_name(scheme) != "grpc" or not found or not 0 < int(found[2]) < 65_536:
        raise InvalidArgumentError("write a server as grpc://HOST:PORT, and add ?tls=true for TLS")
    given = known_keys(pairs, ("bot", *BUDGET, *_CONNECTION))
    if "token_env" in given and "token_file" in given:
        raise InvalidArgumentError("give token_env or token_file, not both")
    given["tls"] = flag(given.get("tls", "tls_ca" in given), "tls")
    if "tls_ca" in given and not given["tls"]:
        raise InvalidArgumentError("has no use with tls=false", "tls_ca")
    if "bot" in given:
        given["bot"] = _checked_name(given["bot"])
    return found[0], given | _read_budget(given)
