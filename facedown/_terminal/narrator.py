"""What terminal play says. It works from one seat's observations, and knows no game by name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self

from rich.console import Console

from facedown.engine.spec import GameSpec, View
from facedown.v1.bot_service_pb2 import Belief, GetMoveResponse
from facedown.v1.table_service_pb2 import Review

_CARDS_A_PLACE = 8
_MISTAKES_SHOWN = 3
_NOISE = 0.05


def say(console: Console, lines: Iterable[str], style: str | None = None) -> None:
    """An author's moves and names must not steer the terminal."""
    for line in lines:
        plain = "".join(c if c.isprintable() or c == "\n" else " " for c in line)
        console.out(plain, style=style, highlight=False)


class Sight:
    """One seat's position at one moment."""

    def __init__(self, view: View) -> None:
        self.description = view.describe()
        self.story = view.story()
        self.unseen = Counter(card for _, card in view.unseen())
        self._field = self.description.WhichOneof("details") or ""
        self.hand = Counter(getattr(getattr(self.description.observation, self._field), "hand", ()))

    def detail(self, name: str, default: Any) -> Any:
        """A field of the game's own description, if the game has it."""
        return getattr(getattr(self.description, self._field), name, default)


@dataclass(frozen=True)
class Narrator:
    """Speaks to `seat`. With a `top_score`, values are shares of it and not chances."""

    seat: int
    sides: Sequence[int]
    value_name: str
    top_score: int | None

    @classmethod
    def of(cls, game: GameSpec, rules: Any, seat: int, sides: Sequence[int]) -> Self:
        top_score = game.top_score(rules) if game.top_score else None
        return cls(seat, sides, game.value_name_under(rules), top_score)

    def name(self, seat: int) -> str:
        return "you" if seat == self.seat else f"seat {seat}"

    def move(self, seat: int, move: str) -> str:
        return f"{self.name(seat).capitalize()}: {move}"

    def outcome(self, move: str, before: Sight, after: Sight) -> Iterator[str]:
        """What a move brought to light, and what it came to."""
        shown = before.unseen - after.unseen - Counter([move.partition(":")[2]])
        received = shown & (after.hand - before.hand)
        for what, cards in (("You get", received), ("Now seen", shown - received)):
            if cards:
                yield f"{what}: {' '.join(sorted(cards.elements()))}"
        yield from self.results(before, after)

    def results(self, before: Sight, after: Sight) -> Iterator[str]:
        for trick in after.detail("tricks", [])[len(before.detail("tricks", [])) :]:
            yield f"The trick ({' '.join(trick.cards)}) goes to {self.name(trick.winner)}"
        scores = after.description.scores
        gains = [
            f"{new - old:+} for {self._seats(self._side(side))}"
            for side, (old, new) in enumerate(zip(before.description.scores, scores, strict=False))
            if new != old
        ]
        if gains:
            yield f"{', '.join(gains)}. Score {_score(scores)}"
        elif after.detail("attacks_left", 0) < before.detail("attacks_left", 0):
            yield "No points"

    def result(self, winners: Sequence[int], scores: Sequence[float]) -> str:
        if self.seat not in winners:
            verdict = f"You lose to {self._seats(winners)}"
        elif rivals := [seat for seat in winners if self.sides[seat] != self.sides[self.seat]]:
            verdict = f"You share the win with {self._seats(rivals)}"
        else:
            verdict = "You win"
        return f"{verdict}. Final score {_score(scores)}"

    def hint(self, answer: GetMoveResponse) -> Iterator[str]:
        yield f"Best first, with your {self._value_title()}:"
        width = max(len(candidate.move) for candidate in answer.candidates)
        for candidate in answer.candidates:
            value = self._value(candidate.value) if candidate.HasField("value") else "-"
            yield f"  {candidate.move:<{width}}  {value:>5}"
        if answer.beliefs:
            yield "The likeliest cards in each place:"
            yield from _likeliest(answer.beliefs)

    def review(self, review: Review) -> Iterator[str]:
        mistakes = sorted((move for move in review.moves if move.mistake), key=lambda m: -m.loss)
        choices = sum(not move.forced for move in review.moves)
        yield f"Review: clear mistakes in {len(mistakes)} of your {choices} choices."
        if mistakes:
            yield f"The costliest, with your {self._value_title()}:"
        has_rounds = any(move.round for move in review.moves)
        for move in mistakes[:_MISTAKES_SHOWN]:
            own = [m.index for m in review.moves if m.round == move.round]
            where = f"round {move.round + 1}, " if has_rounds else ""
            where += f"your move {own.index(move.index) + 1}"
            yield (
                f"  {where.capitalize()}: {move.move} ({self._value(move.value)}); "
                f"{move.best_move} was better ({self._value(move.best_value)})"
            )

    def _side(self, side: int) -> list[int]:
        return [seat for seat, its_side in enumerate(self.sides) if its_side == side]

    def _seats(self, seats: Iterable[int]) -> str:
        return " and ".join(map(self.name, sorted(seats, key=lambda seat: seat != self.seat)))

    def _value_title(self) -> str:
        return "expected score" if self.top_score else self.value_name

    def _value(self, value: float) -> str:
        return f"{value * self.top_score:.1f}" if self.top_score else f"{value:.1%}"


def _score(scores: Sequence[float]) -> str:
    return (", " if min(scores) < 0 else "-").join(f"{score:.10g}" for score in scores)


def _likeliest(beliefs: Sequence[Belief]) -> Iterator[str]:
    """A card with two unseen copies is marked x2, and its chance is that of each."""
    copies = Counter(belief.card for belief in beliefs)
    chances: dict[str, dict[str, float]] = defaultdict(dict)
    for belief in beliefs:
        label = belief.card + (f"x{copies[belief.card]}" if copies[belief.card] > 1 else "")
        for place in belief.places:
            chances[place.name][label] = place.chance
    for name, cards in sorted(chances.items()):
        likeliest = sorted(cards.items(), key=lambda entry: -entry[1])[:_CARDS_A_PLACE]
        listed = ", ".join(f"{card} {chance:.0%}" for card, chance in likeliest)
        # Ranking chances that differ by no more than sampling noise would suggest knowledge.
        if len(cards) > _CARDS_A_PLACE and max(cards.values()) - min(cards.values()) < _NOISE:
            listed = f"any of {len(cards)} cards, each about {fmean(cards.values()):.0%}"
        yield f"  {name.replace(':', ' ').capitalize()}: {listed}"
