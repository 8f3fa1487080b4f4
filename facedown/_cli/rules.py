"""The flags of every command that takes rules."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from facedown.errors import InvalidArgumentError

Rule = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="KEY=VALUE", help="An option, such as players=3. Repeatable."),
]
RulesFile = Annotated[
    Path | None,
    typer.Option("--rules", metavar="FILE", help="Options in JSON or TOML. --rule overrides them."),
]


def read_rules(
    game: str, file: Path | None, flags: list[str] | None, base: object = None
) -> dict[str, Any]:
    """`base`, changed by the file and then by the flags."""
    from facedown.arena.config import overlay, read_rule_flags
    from facedown.engine.registry import find_game

    filed = _read_file(find_game(game).id, file) if file else {}
    return overlay(overlay(base, filed), read_rule_flags(flags or [], game))


def _read_file(game: str, path: Path) -> Mapping[str, Any]:
    from facedown.arena.config import parse_toml
    from facedown.base.reading import MAX_MESSAGE_BYTES, decode_text, parse_json

    try:
        with path.open("rb") as file:
            data = file.read(MAX_MESSAGE_BYTES + 1)
        if len(data) > MAX_MESSAGE_BYTES:
            raise InvalidArgumentError(f"is larger than the limit of {MAX_MESSAGE_BYTES} bytes")
        text = decode_text(data)
        is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
        return _rules_of(game, parse_json(text) if is_json else parse_toml(text))
    except OSError as error:
        raise InvalidArgumentError(f"cannot be read: {error.strerror}", str(path)) from None
    except InvalidArgumentError as error:
        raise InvalidArgumentError(str(error), str(path)) from None


def _rules_of(game: str, data: object) -> Mapping[str, Any]:
    """They stand alone, or under `rules` as in a record, or under each game's name."""
    from facedown.base.text import fold_name
    from facedown.engine.registry import GAMES

    if not isinstance(data, Mapping):
        raise InvalidArgumentError("must give the options by name")
    sections = {fold_name(key): value for key, value in data.items()}
    for name in (fold_name(game), "rules"):
        if name in sections:
            return _rules_of(game, sections[name])
    if sections.keys() & set(map(fold_name, GAMES)):
        raise InvalidArgumentError(f"has no rules for {game}")
    return data
