"""Who sits where. Within one deal, every entrant at a table holds every seat equally often."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from facedown.errors import InvalidArgumentError
from facedown.search.seeds import derive

MAX_MATCHES_PER_DEAL = 20_000


@dataclass(frozen=True)
class Seating:
    entrants: tuple[int, ...]
    """By side."""
    bots: tuple[int, ...]
    """By seat. The partner's number comes after the entrants'."""


@dataclass(frozen=True)
class Schedule:
    sides: tuple[int, ...]
    """The side of each seat."""
    entrants: int
    gauntlet: bool
    partnered: bool

    def __post_init__(self) -> None:
        tables = math.comb(self.entrants, self._table_size)
        if not self.gauntlet and tables * self._side_count > MAX_MATCHES_PER_DEAL:
            reason = f"a round robin would need {tables:,} tables: enter fewer, or run a gauntlet"
            raise InvalidArgumentError(reason, "bots")

    @property
    def matches_per_deal(self) -> int:
        return len(self.seatings(0, 0))

    def tables(self) -> list[tuple[int, ...]]:
        """The sets of entrants that meet."""
        if self.gauntlet:
            return [(0, other) for other in range(1, self.entrants)]
        return list(combinations(range(self.entrants), self._table_size))

    def seatings(self, seed: int, deal: int) -> list[Seating]:
        """The matches of one deal, all different."""
        # Rotation keeps each bot's neighbours, so with three or more these change by the deal.
        return _seatings(self, derive(seed, f"order/{deal}") if self._table_size > 2 else None)

    @property
    def _side_count(self) -> int:
        return len(set(self.sides))

    @property
    def _table_size(self) -> int:
        return 2 if self.gauntlet else min(self.entrants, self._side_count)


@lru_cache(maxsize=4)
def _seatings(schedule: Schedule, shuffle: int | None) -> list[Seating]:
    sides, side_count = schedule.sides, len(set(schedule.sides))
    lineups: list[tuple[int, ...]] = []
    for table in schedule.tables():
        order = sorted(table, key=lambda bot: 0 if shuffle is None else derive(shuffle, str(bot)))
        fillings = [
            [order[(first + side) % len(order)] for side in range(side_count)]
            for first in range(len(order))
        ]
        lineups += dict.fromkeys(
            tuple(filling[turn:] + filling[:turn])
            for filling in fillings
            for turn in range(side_count)
        )
    if not schedule.partnered:
        return [Seating(lineup, tuple(lineup[side] for side in sides)) for lineup in lineups]
    places = [sides[:seat].count(side) for seat, side in enumerate(sides)]
    return [
        Seating(
            lineup,
            tuple(
                lineup[side] if place == own_place else schedule.entrants
                for side, place in zip(sides, places, strict=True)
            ),
        )
        for lineup in lineups
        for own_place in range(max(places) + 1)
    ]
