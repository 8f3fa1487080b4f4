"""What a game gives the rest of the program: its facts, a checked view and a referee."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from facedown.base.phrases import Phrases
from facedown.engine.arrays import Encoding
from facedown.engine.chance import Chance
from facedown.engine.follower import Follower
from facedown.engine.game import InfoSet
from facedown.engine.twin import Twin
from facedown.errors import GameOverError, NotYourTurnError
from facedown.v1.bot_service_pb2 import DescribeResponse

ROUND_OVER = "round_over"
MATCH_OVER = "match_over"


def top_scorers(scores: Sequence[int]) -> list[int]:
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


class View(ABC):
    """A validated observation. It is all that a bot is given, and holds no hidden card."""

    game: str
    seat: int
    phase: str
    to_move: tuple[int, ...]
    moves: dict[int, str]
    """The seat's legal moves, by their number in compiled code. Empty when it is not to move."""
    focus = ""
    """The move that the caller asks about. A race that has few deals should not let it rest."""
    seed = 0
    """The caller's, for a move that is drawn. A search sets both."""
    reading_seconds = 0.0
    """What it took to check. For a long log that is a good part of a time budget."""
    info_set: InfoSet
    """For the compiled searches. A game that brings searches of its own has none."""
    values_are_scores = False
    """They have no bounds then."""

    def value_of(self, reward: float) -> float:
        """What a search's reward is worth, in the units that callers see."""
        floor = self.info_set.value_floor
        return min(max(floor + self.info_set.value_span * reward, min(floor, 0.0)), 1.0)

    @property
    def value_span(self) -> float:
        """The value of one unit of reward."""
        return self.info_set.value_span

    def verify(self) -> None:  # noqa: B027
        """The checks that are too slow to make of an observation that a `Match` has just given."""

    def fallback(self, instinct: int | None) -> tuple[int, str]:
        """A move for a search that has played nothing out, and why. A compiled one always has.

        `instinct` is the bot's own move at first sight, if it has one.
        """
        raise NotImplementedError

    def story(self, since: "View | None" = None) -> list[str] | None:
        """If the game keeps a log: a sentence for each thing seen, or seen since that view."""
        return None

    def announcements(self, since: "View | None" = None) -> list[str]:
        """The same for what the rules have told everyone, in their own words."""
        return []

    def private_cards(self) -> list[str]:
        """The cards that this seat alone sees."""
        [(_, seen)] = self.describe().observation.ListFields()
        return list(seen.hand)

    def require_turn(self) -> None:
        if not self.to_move:
            what = "match" if self.phase == MATCH_OVER else "round"
            raise GameOverError(f"the {what} is over, so there is no move to make")
        if self.seat not in self.to_move:
            raise NotYourTurnError(f"seat {self.to_move[0]} is to move, not seat {self.seat}")

    def legal_moves(self) -> list[str]:
        self.require_turn()
        return sorted(self.moves.values())

    def menu(self) -> list[str]:
        """The legal moves, in the order in which a person would look for them."""
        return self.legal_moves()

    def describe(self) -> DescribeResponse:
        description = DescribeResponse(
            game=self.game,
            phase=self.phase,
            to_move=self.to_move,
            legal_moves=sorted(self.moves.values()),
        )
        self._fill(description)
        return description

    @abstractmethod
    def _fill(self, description: DescribeResponse) -> None:
        """Adds the scores, winners, text, canonical observation and the game's own details."""

    @abstractmethod
    def fingerprint(self) -> str:
        """Text that changes from turn to turn, so that one seed does not repeat one choice."""

    @abstractmethod
    def cost(self, move: int) -> float:
        """What a legal move gives up. Of equally good moves, the cheapest is played."""

    @abstractmethod
    def unseen(self) -> list[tuple[int, str]]:
        """The cards that the seat cannot place, as number and name, with one entry a copy."""

    @abstractmethod
    def places(self) -> list[str]:
        """The names of the places that `InfoSet.locate` counts."""


class Referee(ABC):
    """The true state of a match. Only a `Match` holds one."""

    sides: tuple[int, ...]
    """The side that each seat plays for."""
    round: int = 0

    @abstractmethod
    def to_move(self) -> tuple[int, ...]: ...

    @abstractmethod
    def legal_moves(self, seat: int) -> Mapping[str, int]:
        """The moves of a seat that is to move: each canonical name, and its number."""

    def sorted_moves(self, seat: int) -> list[str]:
        return sorted(self.legal_moves(seat))

    def number_of(self, seat: int, move: str) -> int | None:
        """None unless it is one of `legal_moves`."""
        return self.legal_moves(seat).get(move)

    @abstractmethod
    def play(self, seat: int, move: int) -> None:
        """Makes one of `legal_moves`."""

    def is_secret(self, seat: int) -> bool:
        """Whether the move that the seat is about to make stays hidden from the others."""
        return len(self.to_move()) > 1

    def copy(self, chance: Chance) -> "Referee | None":
        """One that plays on apart, with this luck. With None, the moves are made again instead."""
        return None

    @abstractmethod
    def observe(self, seat: int, message: Any) -> None:
        """Fills in the game's observation message."""

    def observe_previous_round(self, seat: int, message: Any) -> None:
        """The same for the end of the round before this one, in a game that has rounds."""
        raise NotImplementedError

    @abstractmethod
    def scores(self) -> list[int]:
        """By side."""

    @abstractmethod
    def winners(self) -> list[int]:
        """The seats that won or share the win. Empty until the match is over."""


@dataclass(frozen=True, eq=False)
class GameSpec:
    """One registered game. The messages are the game's own, such as `HaspRules`."""

    id: str
    title: str
    seat_counts: tuple[int, ...]
    options: Mapping[str, str]
    """Each option's JSON key, and its meaning."""
    complete_rules: Callable[[Any], Any]
    """Checks a rules message and returns it canonical, with the defaults filled in."""
    parse_move: Callable[[str], str]
    """Gives the canonical spelling of a move, or refuses text that is no move of this game."""
    view: Callable[[Any], View]
    """Checks an observation message."""
    referee: Callable[[Any, Chance], Referee]
    """Deals a match under complete rules."""
    value_name: str = "winning chance"
    top_score: Callable[[Any], int | None] | None = None
    """Under rules played for score and not to win: the score that a value of 1 stands for.

    With 1 or -1, values are plain scores, which have no bounds.
    """
    lowest_wins: bool = False
    twin: Callable[[], Twin] | None = None
    """Imports the way to and from OpenSpiel, if that plays the game too."""
    follower: type[Follower[Any]] | None = None
    """For `facedown advise`."""
    encoding: Encoding | None = None
    """For `facedown.pettingzoo`."""
    how_to_play: str = ""
    house_rules: Callable[[Any], list[str]] | None = None
    """A `phrase` for each way in which complete rules depart from `how_to_play`."""
    translations: Mapping[str, Phrases] | None = None
    """By language: its title, `how_to_play` and the `phrase`s of its view, for the terminal."""
    familiar: bool = True
    """Players come knowing its rules, so the terminal does not open with them."""
    keeps_log: bool = False
    """An observation holds all that the seat has seen, so it is too large to keep for each move."""
    supervised: bool = False
    """Its views and referees may hang, so servers and tournaments run them in other processes."""
    source: str | None = None
    """What `loading.load` takes to find it in such a process. None if it has no file."""
    version: str = ""
    """Of rules that can change between releases of Facedown."""
    policy_version: str = ""
    """The same for a policy that guides its bots."""
    earlier_versions: Mapping[str, str] | None = None
    """What an earlier release called those two versions, and what they are called now."""
    read_options: Callable[[Mapping[str, Any]], Any] | None = None
    """Makes a rules message of options that are not that message's own fields."""

    @property
    def field(self) -> str:
        """Its field in the messages' `oneof`s."""
        return self.id

    def players(self, rules: Any) -> int:
        """The number of seats under complete rules."""
        return getattr(rules, "players", 0) or len(self.sides(rules))

    def rules_for(self, players: int) -> dict[str, Any]:
        """The fields of a rules message that choose the number of seats."""
        return {"players": players}

    def sides(self, rules: Any) -> tuple[int, ...]:
        """The side of each seat, under complete rules. It runs no supervised code."""
        return self.referee(rules, Chance(0)).sides

    def encoding_under(self, rules: Any) -> Encoding | None:
        """Takes complete rules. Its `moves` are all that they have."""
        if (usual := self.encoding) is None:
            return None
        return usual._replace(moves=(*usual.moves, *usual.more_moves(rules)))

    def options_in(self, rules: Mapping[str, Any]) -> Mapping[str, Any]:
        """The options by name, from the JSON form of a rules message."""
        return rules

    def takes_text(self, option: str) -> bool:
        """Whether an option is free text, in which a comma does not make a list."""
        return False

    def value_name_under(self, rules: Any) -> str:
        played_to_win = self.top_score and self.top_score(rules) is None
        return GameSpec.value_name if played_to_win else self.value_name
