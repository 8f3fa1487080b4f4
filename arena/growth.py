"""Which changes of settings only add to a tournament: more deals, and entrants after the last."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from facedown.arena.settings import Settings
from facedown.arena.values import printable
from facedown.engine.registry import GAMES


def before_growth(saved: Mapping[str, Any], settings: Settings) -> Settings | str:
    """The saved settings, if the given ones hold all of them. Otherwise, what differs."""
    saved = with_versions(saved, GAMES[settings.game].earlier_versions or {})
    if not any("imports" in bot for bot in (*saved["bots"], saved["partner"] or {})):
        settings = settings.without_imports()
    size = min(len(saved["bots"]), len(settings.entrants))
    smaller = replace(
        settings,
        entrants=settings.entrants[:size],
        schedule=replace(settings.schedule, entrants=size),
        deals=min(saved["deals"], settings.deals),
    )
    now = smaller.to_json() | {"facedown": saved["facedown"]}
    changes = list(_differences(saved, now, ""))
    if now["bots"] != saved["bots"] and all(b in settings.to_json()["bots"] for b in saved["bots"]):
        changes = ["its entrants must stay in their order, and new ones come after them"]
    return "; ".join(changes) or smaller


def with_versions(settings: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """With other names for the versions of an authored game's rules and policy."""

    def renamed(fields: Mapping[str, Any], key: str) -> dict[str, Any]:
        return {k: names.get(value, value) if k == key else value for k, value in fields.items()}

    return renamed({**settings, "rules": renamed(settings["rules"], "version")}, "policy")


def _differences(old: Any, new: Any, field: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**new, **old}:
            yield from _differences(old.get(key), new.get(key), f"{field}.{key}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, f"{field}[{index}]")
    elif old != new and field.endswith(".source"):
        yield f"the file of {field.removesuffix('.source')} has changed"
    elif old != new and field.endswith(".imports"):
        yield f"a module that {field.removesuffix('.imports')} imports has changed"
    elif old != new and field == "policy":
        yield "the game's policy has changed"
    elif old != new:
        yield printable(f"{field} was {json.dumps(old)} and is now {json.dumps(new)}")
