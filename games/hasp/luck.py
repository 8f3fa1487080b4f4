"""What the deals of a match did to each side's winning chance."""

from collections.abc import Mapping
from typing import Any

from facedown.games.hasp.notation import FIRST_CARDS
from facedown.search.tricks.luck import luck_of_rounds


def luck(record: Mapping[str, Any]) -> list[float]:
    names_trumps = record["rules"]["players"] == 4
    return luck_of_rounds(record, FIRST_CARDS if names_trumps else None)
