"""What a game may offer the bots and their training, beyond its rules."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Protocol

from facedown.engine.spec import GameSpec, View
from facedown.search.beliefs import find_beliefs
from facedown.search.estimate import Estimate
from facedown.search.ismcts import Ismcts
from facedown.search.knowledge import Knowledge
from facedown.search.network import Network
from facedown.search.tricks.policy import Policy
from facedown.search.worker import Cancel
from facedown.v1.bot_service_pb2 import Belief


class Searcher(Protocol):
    """What a search asks of a `Worker`. A game that is not compiled brings its own."""

    @property
    def iterations(self) -> int: ...
    @property
    def resolution(self) -> float: ...
    @property
    def proved(self) -> bool:
        """More iterations would add nothing, or none can be made."""

    def run(self, total: int, seconds: float, cancel: Cancel) -> None: ...
    def estimates(self) -> list[Estimate]: ...


@dataclass(frozen=True)
class BotSpec:
    """A bot chooses at once, from a seed, or makes workers from a seed and a memory cap.

    If it can do both, the first is for a search that gets nowhere.
    """

    name: str
    summary: str
    choose: Callable[[View, int], int] | None = None
    worker: Callable[[View, int, int], Searcher] | None = None
    fixed_iterations: int | None = None
    beliefs: Callable[[View, int], list[Belief] | Iterator[list[Belief]]] = find_beliefs
    """Where it thinks the unseen cards are, from a seed. Slow ones come in ever better stages."""
    require: Callable[[], object] = lambda: None
    """Refuses weights that are missing, or that do not fit."""


class Searches(NamedTuple):
    """An engine's inner loops. The workers are made from a view, a seed and a memory cap."""

    ismcts: Callable[[Any, int, int], Searcher]
    beliefs: Callable[[Any, int], list[Belief] | Iterator[list[Belief]]]
    race: Callable[[Any, int, int], Searcher] | None = None
    """For `expert` and the levels, unless the game's `knowledge` drives the compiled race."""


COMPILED = Searches(lambda view, seed, memory: Ismcts(view.info_set, seed, memory), find_beliefs)


class TrickDrill(NamedTuple):
    """Rounds of self-play for a trick game's policy. `SelfPlay` explains the fields."""

    policy: Policy
    rounds: int
    first_cards: int = 0
    boldness: float = 0


class CustomDrill(NamedTuple):
    """Any other game brings a function of a seed and rounds, which adds to the gradient itself."""

    practise: Callable[[int, int], None]
    rounds: int


Drill = TrickDrill | CustomDrill
Load = Callable[[str], Network]
"""Gives a game's network by the name of its course: the shipped one, or the user's own."""


@dataclass(frozen=True)
class Course:
    """What one network practises."""

    rows: int
    output_rows: list[int]
    drills: Callable[[Network, Network, Random, Any], Iterable[Drill]]
    """One batch, for the network, its gradient, some luck and the rules to practise.

    Where the rules are None, it varies the options, which keeps play good under all of them.
    """
    batches: int
    rate: float = 0.005
    decay: float = 0.01
    output_size: float = 0.35
    damping: float = 0.001
    """Slopes well below this move a weight little, so that a rare row does not follow noise."""
    width: int = 64
    grain: int = 1
    """A new file's hidden weights are multiples of so many steps, which keeps it small."""
    features: int = 1
    """Goes up when a row changes its meaning, so that older weights are refused."""
    earlier_rows: int = 0
    """Of a file from before the later features were added. It plays as it did, without them."""
    parent: str = ""
    """A shipped network of the same game, of which this one is a refined copy."""
    new_rows: range = range(0)
    """Those of the heads that the parent lacks."""
    serves: Callable[[Any], bool] = lambda _rules: True
    """Whether this is the network that plays under those rules."""
    usual_rules: Mapping[str, object] | None = None
    """For the match that ends its training, where the default rules would not use it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SkilledGame(GameSpec):
    """A game with more than its rules. The functions take its own kind of `View`."""

    greedy: Callable[[Any], int] | None = None
    """A move by rule."""
    knowledge: Callable[[Any, str, Load], Knowledge] | None = None
    """What is behind `expert` and each level, by the bot's name."""
    courses: Mapping[str, Course] = field(default_factory=dict)
    """By the name of the weights file."""
    searches: Searches = COMPILED
    trained: Callable[[bytes | None], Mapping[str, BotSpec]] | None = None
    """For a game without courses: the bots that its file of weights gives it, or its own do."""
    carried: Path | None = None
    """The folder of its own weights."""
    summaries: Mapping[str, str] = field(default_factory=dict)
    """Of its bots, by name, where the usual words do not fit."""
    luck: Callable[[Mapping[str, Any]], list[float] | None] | None = None
    """From a record: what chance added to each side's winning chance. Its mean must be 0."""


def courses_of(game: GameSpec) -> Mapping[str, Course]:
    return game.courses if isinstance(game, SkilledGame) else {}
