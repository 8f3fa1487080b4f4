"""A table's match as it is stored: entries that add up to its record.

The first entry is a whole record. Each later one has a move, the luck that it brought, and the
result so far. It also says when it was stored, and how long a bot searched for it.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from facedown.engine.match import RECORD_VERSION
from facedown.errors import InvalidArgumentError

Entry = Mapping[str, Any]


class Excerpt(NamedTuple):
    """Some moves of a match, so that nobody need be sent those that they have played."""

    start: int
    """How many moves came before them."""
    moves: list[list[Any]]
    chance: dict[str, Any]
    result: dict[str, Any] | None
    """What they must lead to, if they are the last."""

    @property
    def stop(self) -> int:
        return self.start + len(self.moves)


class Ledger:
    def __init__(self, game: str, rules: Mapping[str, Any]) -> None:
        self.game, self.rules = game, rules
        self.entries = 0
        self.moves: list[list[Any]] = []
        self._luck: dict[int, dict[str, Any]] = {}
        """By the number of moves before its entry."""
        self._result: dict[str, Any] | None = None

    def add(self, entry: Entry) -> None:
        if "chance" in entry:
            self._luck.setdefault(len(self.moves), {}).update(entry["chance"])
        self.entries += 1
        self.moves += entry["moves"]
        self._result = _result_of(entry)

    def excerpt(self, start: int, stop: int) -> Excerpt:
        chance: dict[str, Any] = {}
        # The first deal comes before any move.
        for number in range(start, max(stop, 1)):
            chance.update(self._luck.get(number, ()))
        return Excerpt(start, self.moves[start:stop], chance, None)

    def rest(self, start: int, pending: Iterable[Entry] = ()) -> Excerpt:
        """From there to the end, and on through entries that are not added yet."""
        _, moves, chance, _ = self.excerpt(start, len(self.moves))
        result = self._result
        for entry in pending:
            moves += entry["moves"]
            chance.update(entry.get("chance", ()))
            result = _result_of(entry)
        return Excerpt(start, moves, chance, result)

    def record(self) -> dict[str, Any]:
        _, moves, chance, result = self.rest(0)
        head = {"version": RECORD_VERSION, "game": self.game, "rules": self.rules}
        return head | {"chance": chance, "moves": moves} | (result or {})


def _result_of(entry: Entry) -> dict[str, Any]:
    if entry.get("version", RECORD_VERSION) != RECORD_VERSION:
        raise InvalidArgumentError(f"must be {RECORD_VERSION}", "version")
    over, winners = entry.get("over", False), entry.get("winners", [])
    return {"over": over, "scores": entry["scores"], "winners": winners}
