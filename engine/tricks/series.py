"""How the rounds of a trick game add up to a match. Its referee and its views share this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import add
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from facedown.engine.checks import in_range, option, require_length
from facedown.engine.tricks.notation import Notation
from facedown.engine.tricks.position import TrickGame, TrickPosition
from facedown.errors import InvalidArgumentError

MAX_ROUNDS = 100
"""That the rules can ask for. A match that is played to a score may take more."""
MAX_SCORE = 1_000_000
_NO_LIMIT = 1_000_000
_Rules = TypeVar("_Rules")


class Standing(NamedTuple):
    """A match between two rounds."""

    round: int
    """How many have been played."""
    scores: tuple[int, ...]
    """By side."""
    carried: tuple[int, ...] = ()
    """Whatever else each side takes into the next round."""

    def plus(self, gains: Sequence[int], carried: tuple[int, ...] = ()) -> "Standing":
        scores = tuple(map(add, self.scores, gains))
        return Standing(self.round + 1, scores, carried)


class Series(ABC):
    """Checked options, and all that follows from them. A subclass takes a rules message."""

    has_dealer: ClassVar[bool] = True
    notation: Notation
    rules: Any
    """Complete and canonical."""
    sides: tuple[int, ...]
    deck: list[str]
    most_rounds: int = _NO_LIMIT

    @classmethod
    def of(cls, rules: Any) -> Self:
        encoded = rules.SerializeToString(deterministic=True)
        # Unknown fields can make a message large, and the cache would keep it.
        make: Any = _series if len(encoded) < 1024 else _series.__wrapped__
        series: Self = make(cls, type(rules), encoded)
        return series

    @classmethod
    def complete_rules(cls, rules: _Rules) -> _Rules:
        complete: Any = type(rules)()
        complete.CopyFrom(cls.of(rules).rules)
        return complete  # type: ignore[no-any-return]

    @property
    def side_count(self) -> int:
        return max(self.sides) + 1

    @abstractmethod
    def game_in(self, round_number: int) -> TrickGame:
        """The rules of that round. Its rewards take no account of the score."""

    def game_at(self, standing: Standing) -> TrickGame:
        """The round that is played from this standing, in a game where the score bears on it."""
        return self.game_in(standing.round)

    @abstractmethod
    def after(self, standing: Standing, position: TrickPosition) -> Standing:
        """With a finished round counted."""

    @abstractmethod
    def winners(self, standing: Standing) -> list[int]:
        """The seats that won or share the win. Empty until the match is over."""

    def opening(self) -> Standing:
        return Standing(0, (0,) * self.side_count)

    def walk(self, step: Callable[[Standing], Standing]) -> list[Standing]:
        """The standings before each round of a match that goes by these steps."""
        standings = [self.opening()]
        while not self.winners(after := step(standings[-1])):
            standings.append(after)
        return standings

    def during(self, standing: Standing, position: TrickPosition) -> tuple[int, ...]:
        """The scores to show while a round is being played."""
        return standing.scores

    def rounds_after(self, standing: Standing) -> int:
        """How many at most follow the round that is played from this standing."""
        return self.most_rounds - standing.round - 1

    def seats_with(self, score: int, standing: Standing) -> list[int]:
        return [seat for seat, side in enumerate(self.sides) if standing.scores[side] == score]

    def read(self, observation: Any) -> Standing:
        """The standing before the observed round."""
        standing = Standing(
            in_range(observation.round, 0, self.most_rounds - 1, "round"),
            self.by_side(observation.scores, -MAX_SCORE, MAX_SCORE, "scores"),
        )
        if self.winners(standing):
            reason = "cannot arise before a round: with them the match would have ended"
            raise InvalidArgumentError(reason, "scores")
        return standing

    def write(self, standing: Standing, observation: Any) -> None:
        """Fills in what `read` reads, and the rules."""
        observation.rules.CopyFrom(self.rules)
        observation.round = standing.round
        observation.scores.extend(standing.scores)

    def by_side(self, given: Sequence[int], low: int, high: int, field: str) -> tuple[int, ...]:
        """Checks a number for each side. None at all are zeros."""
        if not given:
            return (0,) * self.side_count
        each = "seat" if self.side_count == len(self.sides) else "side"
        require_length(given, self.side_count, f"{field}, one for each {each}", field)
        return tuple(in_range(n, low, high, f"{field}[{side}]") for side, n in enumerate(given))

    def _read_round_limit(self, rules: Any) -> int | None:
        self.most_rounds = option(rules, "rounds", _NO_LIMIT, 1, MAX_ROUNDS, "rules.rounds")
        return self.most_rounds if rules.HasField("rounds") else None


@lru_cache(maxsize=256)
def _series(kind: Any, rules_type: Any, encoded: bytes) -> Any:
    return kind(rules_type.FromString(encoded))


def choice(rules: Any, name: str) -> Any:
    """An enum's value. The first after the unspecified one is its default."""
    values = rules.DESCRIPTOR.fields_by_name[name].enum_type.values
    if getattr(rules, name) not in [value.number for value in values]:
        names = ", ".join(value.name for value in values[1:])
        raise InvalidArgumentError(f"must be one of {names}", f"rules.{name}")
    return getattr(rules, name) or values[1].number


def without_usual(rules: _Rules, usual: Any) -> _Rules:
    """A copy, less each option that is as `usual` has it.

    House rules are left out at their defaults, so that records without them stay as they are.
    """
    short: Any = type(rules)()
    short.CopyFrom(rules)
    for field, value in usual.ListFields():
        if getattr(short, field.name) == value:
            short.ClearField(field.name)
    return short  # type: ignore[no-any-return]


def switch(rules: Any, name: str, default: bool) -> bool:
    """An optional truth value, or its default."""
    return bool(getattr(rules, name)) if rules.HasField(name) else default
