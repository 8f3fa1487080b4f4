"""What the deals of a match did to each seat's winning chance."""

from collections.abc import Mapping
from typing import Any

from facedown.search.tricks.luck import luck_of_rounds


def luck(record: Mapping[str, Any]) -> list[float] | None:
    """A match of one deal has no luck that playing every lineup does not cancel."""
    return luck_of_rounds(record) if record["rules"].get("schedule") else None
