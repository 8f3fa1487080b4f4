"""Follows a match that is played with real cards, by asking one seat what it sees."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from facedown.base.text import quote
from facedown.engine.checks import Vocabulary
from facedown.engine.typed import words
from facedown.errors import InvalidArgumentError

if TYPE_CHECKING:
    from facedown.engine.spec import View

_View = TypeVar("_View", bound="View")
_MOST_POINTS = 1_000_000


class Question(NamedTuple):
    text: str
    verbs: tuple[str, ...] = ()
    """If a move is wanted, the kinds that may come. The answer then arrives in canonical form."""
    own: bool = False
    """The move is the seat's own, and `view` is the position to advise on."""


Dialogue = Generator[Question, str, None]


class Follower(ABC, Generic[_View]):
    """Builds a seat's observation, `known`, from the answers to its questions.

    It refuses an answer by raising, and need not tidy up: the caller starts another follower and
    gives it the earlier answers again.
    """

    corrections: ClassVar[tuple[str, ...]] = ("hand", "scores")
    """The fields of `known` that may be set anew while a move is due, or while `undealt`."""

    def __init__(self, open_view: Callable[[Any], _View], known: Any, seats: int) -> None:
        self._open_view = open_view
        self.known = known
        self.seats = seats
        self.latest: _View | None = None
        """The last whole position. Between rounds, it is the end of the one before."""

    @abstractmethod
    def follow(self) -> Dialogue:
        """Asks until the match is over. While `undealt`, it may be started again."""

    @property
    @abstractmethod
    def cards(self) -> Vocabulary[int]: ...

    @property
    def undealt(self) -> bool:
        """A round is about to begin, so its standing may be corrected."""
        return False

    @property
    def view(self) -> _View:
        assert self.latest
        return self.latest

    def correct(self, field: str, text: str) -> None:
        typed, values = words(text), getattr(self.known, field)
        if field != "hand":
            values[:] = read_numbers(text, len(typed) or 1, -_MOST_POINTS, _MOST_POINTS)
        elif self.undealt:
            raise InvalidArgumentError("has not been given yet: type just the cards", field)
        else:
            values[:] = [self.cards.canonical(word, "") for word in typed]
        if self.latest and not self.undealt:
            self._look()
            if not self.view.to_move:
                raise InvalidArgumentError("would mean that the match is already over", field)

    def _look(self) -> None:
        self.latest = self._open_view(self.known)

    def _move_question(self, seat: int, *verbs: str) -> Question:
        own = seat == self.known.seat
        whose = "Your" if own else f"Seat {seat}'s"
        return Question(f"{whose} move ({' or '.join(verbs)})", verbs, own)

    def _ask_seat(self, text: str) -> Generator[Question, str, int]:
        answer = yield Question(f"{text} (0-{self.seats - 1})")
        return read_numbers(answer, 1, 0, self.seats - 1)[0]

    def _ask_cards(
        self, text: str, count: int, among: Iterable[str]
    ) -> Generator[Question, str, list[str]]:
        cards = [self.cards.canonical(word, "") for word in words((yield Question(text)))]
        if len(cards) != count:
            raise InvalidArgumentError(f"give {_some(count, 'card')}, not {len(cards)}")
        left = Counter(among)
        for card in Counter(cards) - left:
            why = "is listed too often" if left[card] else "is somewhere else, or is not in play"
            raise InvalidArgumentError(f"{card} {why}")
        return cards

    def _require_own(self, move: str) -> None:
        if move not in (legal := self.view.legal_moves()):
            raise InvalidArgumentError(f"{move} is not legal now: choose {', '.join(legal)}")


def read_numbers(text: str, count: int, low: int, high: int) -> list[int]:
    try:
        numbers = [int(word) for word in words(text)]
    except ValueError:
        numbers = []
    if len(numbers) != count or not all(low <= number <= high for number in numbers):
        span = f" from {low} to {high}" if high < _MOST_POINTS else ""
        raise InvalidArgumentError(f"give {_some(count, 'number')}{span}, not {quote(text)}")
    return numbers


def _some(count: int, thing: str) -> str:
    return f"one {thing}" if count == 1 else f"{count} {thing}s"
