from collections import Counter
from collections.abc import Sequence
from typing import Any

from facedown.authoring.rules.events import Event

AFTERMATH: tuple[int, ...]

class Heap:
    name: str
    seen_by: int
    size: int
    known: list[str]

class Layout:
    heaps: list[Heap]
    unplaced: Counter[str]
    notes: dict[str | tuple[str, int], Any]
    scores: list[float]
    opening: list[float]
    keeps_score: bool
    sheet: list[tuple[Any, list[float]]]
    def __init__(self, events: Sequence[Event], sides: int) -> None: ...
