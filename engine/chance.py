"""A match's luck. Each event has a stream of its own, so no move changes a later deal."""

import hashlib
import struct
from collections.abc import Mapping, Sequence
from typing import Any

from facedown.errors import InvalidArgumentError


class Chance:
    """Takes each outcome from a record if it is there, or else from the seed, and logs it."""

    def __init__(self, seed: int | None, recorded: Mapping[str, Any] | None = None) -> None:
        self.seed = seed
        self._recorded = recorded or {}
        self.log: dict[str, Any] = {}

    def copy(self) -> "Chance":
        twin = Chance(self.seed, self._recorded)
        twin.log = self.log.copy()
        return twin

    def shuffle(self, event: str, cards: Sequence[str]) -> list[str]:
        if event in self._recorded:
            order = self._recorded[event]
            is_cards = isinstance(order, list) and all(isinstance(card, str) for card in order)
            if not is_cards or sorted(order) != sorted(cards):
                raise _refusal(event, f"must be an order of the {len(cards)} cards in play")
        else:
            keys = self._words(event, len(cards))
            order = [cards[place] for place in sorted(range(len(cards)), key=keys.__getitem__)]
        self.log[event] = list(order)
        return list(order)

    def pick(self, event: str, options: int) -> int:
        if event in self._recorded:
            choice = self._recorded[event]
            if type(choice) is not int or not 0 <= choice < options:
                raise _refusal(event, f"must be a whole number from 0 to {options - 1}")
        else:
            choice = self._words(event, 1)[0] * options >> 64
        self.log[event] = choice
        return int(choice)

    def successes(self, event: str, tries: int, chance: float) -> int:
        if event in self._recorded:
            return self.pick(event, tries + 1)
        made = sum(word < chance * 2**64 for word in self._words(event, tries))
        self.log[event] = made
        return made

    def _words(self, event: str, count: int) -> tuple[int, ...]:
        if self.seed is None:
            raise _refusal(event, "is missing from the record")
        # A hash, so that seeing some cards tells nothing about the seed or the other cards.
        stream = hashlib.shake_128(f"{self.seed:x}/{event}".encode()).digest(8 * count)
        return struct.unpack(f"<{count}Q", stream)


def _refusal(event: str, reason: str) -> InvalidArgumentError:
    return InvalidArgumentError(reason, f"chance.{event}")
