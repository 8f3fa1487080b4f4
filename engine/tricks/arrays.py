"""The numbers that all trick games show an agent. docs/frameworks.md lists them."""

from collections.abc import Sequence

from facedown.engine.arrays import Parts, from_seat, marks
from facedown.engine.tricks.view import TrickView


class TrickArrays:
    """`parts` holds what the games share, and the methods help each game to add its own."""

    def __init__(self, view: TrickView) -> None:
        self._view = view
        notation, hand_size, description = view.notation, view.position.game.tricks, view.describe()
        self.details = details = getattr(description, view.game)
        self.order = from_seat(view.seat, len(details.seats))
        self.seats = [details.seats[seat] for seat in self.order]
        self._places = {card: place for place, card in enumerate(notation.cards.meanings)}
        self._numbers = list(notation.cards.meanings.values())
        cards = len(self._places)
        played, trick, when = [0.0] * len(self.order) * cards, [0.0] * cards, [0.0] * cards
        for number, one in enumerate([*details.tricks, details.trick], 1):
            for step, card in enumerate(one.cards):
                row = (one.leader + step - view.seat) % len(self.order)
                played[row * cards + self._places[card]] = 1
                when[self._places[card]] = number / hand_size
                trick[self._places[card]] = number > len(details.tricks)
        led = details.trick.HasField("leader")
        self.parts: Parts = {
            "hand": self.bits(view.hand),
            "trick": trick,
            "played": played,
            "when": when,
            "ruled_out": [x for s in self.order for x in self.bits(view.position.ruled_out(s))],
            "trumps": self.bits(view.position.trumps),
            "to_move": marks(self.order, *view.to_move),
            "leader": marks(self.order, details.trick.leader if led else None),
            "tricks": [seat.tricks / hand_size for seat in self.seats],
        }

    def cards(self, names: Sequence[str]) -> list[float]:
        return marks(self._places, *names)

    def bits(self, cards: int) -> list[float]:
        return [cards >> number & 1 for number in self._numbers]

    def dealer(self) -> list[float]:
        return marks(self.order, self._view.position.dealer)

    def bids(self, most: int) -> list[float]:
        made = (seat.bid if seat.HasField("bid") else None for seat in self.seats)
        return [mark for bid in made for mark in marks(range(most + 1), bid)]

    def by_side(self, values: Sequence[int], scale: float) -> list[float]:
        """For each seat, its side's value."""
        return [values[self._view.series.sides[seat]] / scale for seat in self.order]

    def scores(self, scale: float) -> list[float]:
        return self.by_side(self._view.after.scores, scale)

    def last_round(self) -> list[float]:
        """It is 1 in the last round, and next to 0 where the rules set no limit."""
        return [1 / (1 + self._view.series.rounds_after(self._view.standing))]
