"""Who sits where. Within one deal, every entrant in a group holds every seat equally often."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from facedown.errors import InvalidArgumentError
from facedown.search.seeds import derive

MAX_MATCHES_PER_DEAL = 20_000


@dataclass(frozen=True)
class Lineup:
    entrants: tuple[int, ...]
    """By side."""
    bots: tuple[int, ...]
    """By seat. The partner's number comes after the entrants'."""
    place: int = 0
    """Beside a partner: which of its side's seats each entrant holds."""


@dataclass(frozen=True)
class Schedule:
    sides: tuple[int, ...]
    """The side of each seat."""
    entrants: int
    gauntlet: bool
    partnered: bool

    def __post_init__(self) -> None:
        groups = math.comb(self.entrants, self._group_size)
        if not self.gauntlet and groups * self._side_count > MAX_MATCHES_PER_DEAL:
            reason = f"a round robin would need {groups:,} groups: enter fewer, or run a gauntlet"
            raise InvalidArgumentError(reason, "bots")

    @property
    def matches_per_deal(self) -> int:
        return len(self.lineups(0, 0))

    @property
    def cooperative(self) -> bool:
        """With one side, each entrant plays a deal alone, and their scores are compared."""
        return self._side_count == 1

    def groups(self) -> list[tuple[int, ...]]:
        """The sets of entrants that meet."""
        if self.gauntlet and not self.cooperative:
            return [*self.pairs()]
        return list(combinations(range(self.entrants), self._group_size))

    def pairs(self) -> list[tuple[int, int]]:
        """The entrants that are compared."""
        if self.gauntlet:
            return [(0, other) for other in range(1, self.entrants)]
        return list(combinations(range(self.entrants), 2))

    def lineups(self, seed: int, deal: int) -> list[Lineup]:
        """The matches of one deal, all different."""
        # Rotation keeps each bot's neighbours, so with three or more these change by the deal.
        return _lineups(self, derive(seed, f"order/{deal}") if self._group_size > 2 else None)

    def label(self, deal: int, lineup: Lineup) -> str:
        """Names a match by nothing that changes when deals or later entrants are added."""
        if max(lineup.entrants) > 1:
            return f"{deal}/{'-'.join(map(str, lineup.entrants))}/{lineup.place}"
        # Its number in a tournament of the first two alone, as folders of version 1 have it.
        alone = [(each.entrants, each.place) for each in replace(self, entrants=2).lineups(0, 0)]
        return str(deal * len(alone) + alone.index((lineup.entrants, lineup.place)))

    @property
    def _side_count(self) -> int:
        return len(set(self.sides))

    @property
    def _group_size(self) -> int:
        return min(2 if self.gauntlet else self.entrants, self._side_count)


@lru_cache(maxsize=4)
def _lineups(schedule: Schedule, shuffle: int | None) -> list[Lineup]:
    sides, side_count = schedule.sides, len(set(schedule.sides))
    orders: list[tuple[int, ...]] = []
    for group in schedule.groups():
        order = sorted(group, key=lambda bot: 0 if shuffle is None else derive(shuffle, str(bot)))
        fillings = [
            [order[(first + side) % len(order)] for side in range(side_count)]
            for first in range(len(order))
        ]
        orders += dict.fromkeys(
            tuple(filling[turn:] + filling[:turn])
            for filling in fillings
            for turn in range(side_count)
        )
    if not schedule.partnered:
        return [Lineup(by_side, tuple(by_side[side] for side in sides)) for by_side in orders]
    places = [sides[:seat].count(side) for seat, side in enumerate(sides)]
    return [
        Lineup(
            by_side,
            tuple(
                by_side[side] if place == entrant_place else schedule.entrants
                for side, place in zip(sides, places, strict=True)
            ),
            entrant_place,
        )
        for by_side in orders
        for entrant_place in range(max(places) + 1)
    ]
