"""What terminal play says. It works from one seat's observations, and knows no game by name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any, Self

from rich.cells import cell_len
from rich.console import Console

from facedown._terminal.figures import Figures
from facedown.base.phrases import phrase
from facedown.base.text import exactly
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
        self.view = view
        self.unseen = Counter(card for _, card in view.unseen())
        self._field = self.description.WhichOneof("details") or ""
        self.hand = Counter(getattr(getattr(self.description.observation, self._field), "hand", ()))

    def detail(self, name: str, default: Any) -> Any:
        """A field of the game's own description, if the game has it."""
        return getattr(getattr(self.description, self._field), name, default)


@dataclass(frozen=True)
class Narrator:
    """Speaks to `seat`. With a `top_score`, values are multiples of it and not chances."""

    seat: int
    sides: Sequence[int]
    value_name: str
    top_score: int | None

    @classmethod
    def of(cls, game: GameSpec, rules: Any, seat: int, sides: Sequence[int]) -> Self:
        top_score = game.top_score(rules) if game.top_score else None
        return cls(seat, sides, game.value_name_under(rules), top_score)

    def name(self, seat: int) -> str:
        return phrase("you" if seat == self.seat else "seat {seat}", seat=seat)

    def move(self, seat: int, move: str) -> str:
        return f"{self.name(seat).capitalize()}: {move}"

    def outcome(self, move: str, before: Sight, after: Sight) -> Iterator[str]:
        """What a move brought to light, and what it came to."""
        shown = before.unseen - after.unseen - Counter([move.partition(":")[2]])
        received = after.hand - before.hand
        # A card that is passed back is no news, but it is told with the rest of its parcel.
        if before.description.phase != "pass":
            received &= shown
        for what, cards in (
            ("You get: {cards}", received),
            ("Now seen: {cards}", shown - received),
        ):
            if cards:
                yield phrase(what, cards=" ".join(sorted(cards.elements())))
        yield from self.results(before, after)

    def results(self, before: Sight, after: Sight) -> Iterator[str]:
        for trick in after.detail("tricks", [])[len(before.detail("tricks", [])) :]:
            cards, who = " ".join(trick.cards), self.name(trick.winner)
            yield phrase("The trick ({cards}) goes to {who}", cards=cards, who=who)
        scores = after.description.scores
        gains = [
            phrase("{gain} for {who}", gain=f"{new - old:+}", who=self._side(side))
            for side, (old, new) in enumerate(zip(before.description.scores, scores, strict=False))
            if new != old
        ]
        if gains:
            yield phrase("{gains}. Score {score}", gains=", ".join(gains), score=_score(scores))
        elif after.detail("attacks_left", 0) < before.detail("attacks_left", 0):
            yield phrase("No points")

    def result(self, winners: Sequence[int], scores: Sequence[float]) -> str:
        if len(set(self.sides)) == 1:
            verdict = phrase("The match is over")
        elif self.seat not in winners:
            verdict = phrase("You lose to {who}", who=self._seats(winners))
        elif rivals := [seat for seat in winners if self.sides[seat] != self.sides[self.seat]]:
            verdict = phrase("You share the win with {who}", who=self._seats(rivals))
        else:
            verdict = phrase("You win")
        return phrase("{verdict}. Final score {score}", verdict=verdict, score=_score(scores))

    def sheet(self, totals: Sequence[Sequence[float]]) -> Iterator[str]:
        """What each side gained in each round, from the scores at the start and after each."""
        sides = range(len(totals[0]))
        rows = [[phrase("Round"), *(self._side(side).capitalize() for side in sides)]]
        for number, (old, new) in enumerate(pairwise(totals), 1):
            rows.append([str(number), *(exactly(new[side] - old[side], "+") for side in sides)])
        rows.append([phrase("Total"), *map(exactly, totals[-1])])
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = zip(row, widths, strict=True)
            yield "   ".join(" " * (width - cell_len(cell)) + cell for cell, width in cells)

    def hint(self, answer: GetMoveResponse) -> Iterator[str]:
        if any(candidate.HasField("value") for candidate in answer.candidates):
            yield from self._ranking(answer)
        else:
            yield phrase("No move could be valued. Without a search: {move}", move=answer.move)
            if answer.fallback:
                yield f"  {answer.fallback}"
        if answer.beliefs:
            yield phrase("The likeliest cards in each place:")
            yield from _likeliest(answer.beliefs)

    def review(self, review: Review) -> Iterator[str]:
        mistakes = sorted((move for move in review.moves if move.mistake), key=lambda m: -m.loss)
        choices = sum(not move.forced for move in review.moves)
        unjudged = sum(move.unjudged for move in review.moves)
        if not unjudged:
            summary = "Review: clear mistakes in {mistakes} of your {choices} choices."
        elif unjudged < choices:
            summary = (
                "Review: clear mistakes in {mistakes} of your {choices} choices, "
                "and too few playouts to judge {unjudged}."
            )
        else:
            summary = "Review: too few playouts to judge any of your {choices} choices."
        yield phrase(summary, mistakes=len(mistakes), choices=choices, unjudged=unjudged)
        if mistakes:
            yield phrase("The costliest, with your {value}:", value=self._figures.title)
        has_rounds = any(move.round for move in review.moves)
        for move in mistakes[:_MISTAKES_SHOWN]:
            own = [m.index for m in review.moves if m.round == move.round]
            where = "Round {round}, your move {number}" if has_rounds else "Your move {number}"
            yield phrase(
                "  {where}: {move} ({value}); {best} was better ({best_value})",
                where=phrase(where, round=move.round + 1, number=own.index(move.index) + 1),
                move=move.move,
                value=self._figures.value(move.value, move.rough),
                best=move.best_move,
                best_value=self._figures.value(move.best_value, move.rough),
            )

    def _side(self, side: int) -> str:
        return self._seats(seat for seat, its_side in enumerate(self.sides) if its_side == side)

    def _seats(self, seats: Iterable[int]) -> str:
        own_first = sorted(seats, key=lambda seat: seat != self.seat)
        return phrase(" and ").join(map(self.name, own_first))

    @property
    def _figures(self) -> Figures:
        return Figures(self.value_name, self.top_score)

    def _ranking(self, answer: GetMoveResponse) -> Iterator[str]:
        figures, candidates = self._figures, answer.candidates
        yield phrase("Best first, with your {value}:", value=figures.title)
        width = max(len(candidate.move) for candidate in candidates)
        for c in candidates:
            value = figures.value(c.value, c.rough) if c.HasField("value") else "-"
            yield f"  {c.move:<{width}}  {value:>5} {figures.margin(c)}".rstrip()
        if rough := [c.visits for c in candidates if c.rough]:
            yield phrase("~ marks a rough figure. Playouts: as few as {fewest}", fewest=min(rough))


def _score(scores: Sequence[float]) -> str:
    return (", " if min(scores) < 0 else "-").join(map(exactly, scores))


def _likeliest(beliefs: Sequence[Belief]) -> Iterator[str]:
    """A card with two unseen copies is marked x2, and its chance is that of each."""
    copies = Counter(belief.card for belief in beliefs)
    chances: dict[str, dict[str, float]] = defaultdict(dict)
    for belief in beliefs:
        label = belief.card + (f" x{copies[belief.card]}" if copies[belief.card] > 1 else "")
        for place in belief.places:
            chances[place.name][label] = place.chance
    for name, cards in sorted(chances.items()):
        likeliest = sorted(cards.items(), key=lambda entry: -entry[1])[:_CARDS_A_PLACE]
        listed = ", ".join(f"{card} {chance:.0%}" for card, chance in likeliest)
        # Ranking chances that differ by no more than sampling noise would suggest knowledge.
        if len(cards) > _CARDS_A_PLACE and max(cards.values()) - min(cards.values()) < _NOISE:
            each = f"{fmean(cards.values()):.0%}"
            listed = phrase("any of {cards} cards, each about {each}", cards=len(cards), each=each)
        kind, _, seat = name.partition(":")
        where = phrase("seat {seat}", seat=seat) if kind == "seat" else phrase(name)
        yield f"  {where.replace(':', ' ').capitalize()}: {listed}"
