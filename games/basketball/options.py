"""Basketball's options."""

from functools import lru_cache

from facedown.engine.checks import require_length
from facedown.errors import InvalidArgumentError
from facedown.games.basketball.rules import Basketball
from facedown.v1.basketball_pb2 import (
    LAYOUT_COLUMNS,
    LAYOUT_PYRAMID,
    LAYOUT_UNSPECIFIED,
    BasketballRules,
)

OPTIONS = {
    "layout": "How the pile's cards cover each other: pyramid or columns.",
    "freeThrow": "Each seat's chance of making a free throw, 0.01-0.99.",
}
_ASSUMED_FREE_THROW = 0.6
_cached_game = lru_cache(maxsize=64)(Basketball)


def complete_rules(rules: BasketballRules) -> BasketballRules:
    if rules.layout not in (LAYOUT_UNSPECIFIED, LAYOUT_PYRAMID, LAYOUT_COLUMNS):
        raise InvalidArgumentError("must be LAYOUT_PYRAMID or LAYOUT_COLUMNS", "rules.layout")
    chances = rules.free_throw or [_ASSUMED_FREE_THROW] * 2
    require_length(chances, 2, "chances, one for each seat", "rules.freeThrow")
    for seat, chance in enumerate(chances):
        if not 0.01 <= chance <= 0.99:
            reason = f"must be from 0.01 to 0.99, not {chance}"
            raise InvalidArgumentError(reason, f"rules.freeThrow[{seat}]")
    return BasketballRules(layout=rules.layout or LAYOUT_PYRAMID, free_throw=chances)


def game_for(complete: BasketballRules) -> Basketball:
    return _cached_game(complete.layout == LAYOUT_COLUMNS, *complete.free_throw)
