"""How far a run has come, and how strong its bot has been on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any, Self

from facedown.arena.intervals import Moments, mean_interval, share_interval


@dataclass(frozen=True)
class Strength:
    """The share of matches in which the bot was ahead, with its 95% interval."""

    deals: int
    value: float
    low: float
    high: float
    rival: float | None = None
    """Where the goal is the score: the rival's mean score. The figures are then the bot's own."""

    @classmethod
    def of(cls, results: Sequence[Any]) -> Self:
        """From each deal's `gauge.result_of`."""
        moments, is_score = Moments(), isinstance(results[0], tuple)
        for result in results:
            moments.add(result[0] if is_score else result)
        if not is_score:
            return cls(len(results), **share_interval(moments))
        rival = fmean(result[1] for result in results)
        doubt = (moments.mean - rival) ** 2 / len(results) ** 2
        return cls(len(results), **mean_interval(moments, doubt), rival=rival)

    def is_behind(self, lowest_wins: bool) -> bool:
        if self.rival is None:
            return self.high < 0.5
        return self.low > self.rival if lowest_wins else self.high < self.rival

    def against(self, name: str) -> str:
        if self.rival is None:
            return f"ahead of {name} in {self.value:.0%} ({self.low:.0%} to {self.high:.0%})"
        scores = f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"
        return f"scores {scores} where {name} scores {self.rival:.2f}"


@dataclass(frozen=True)
class Reading:
    """One point of the learning curve."""

    seconds: float
    decisions: int
    strengths: Mapping[str, Strength]
    """Of `instinct`, by rival."""

    def __str__(self) -> str:
        return ", ".join(strength.against(name) for name, strength in self.strengths.items())


@dataclass
class Progress:
    """Times are those of learning, over every command that has added to the run."""

    plan: str
    """What the run practises, and what it began with. Another plan is another run."""
    planned: float = 0.0
    last_asked: float = 0.0
    """The part of that which the latest command added."""
    spent: float = 0.0
    imitates_until: float = 0.0
    guided_until: float = 0.0
    decisions: int = 0
    core_seconds: float = 0.0
    curve: list[Reading] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def share(self) -> float:
        return min(self.spent / self.planned, 1.0)

    @property
    def rate(self) -> float:
        """Decisions a second on each core, with all that it takes to learn from them."""
        return self.decisions / self.core_seconds if self.core_seconds else 0.0

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        curve = [
            Reading(
                point["seconds"],
                point["decisions"],
                {name: Strength(**figures) for name, figures in point["strengths"].items()},
            )
            for point in fields["curve"]
        ]
        return cls(**{**fields, "curve": curve})
