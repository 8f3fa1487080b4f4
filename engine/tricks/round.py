"""One dealt round of a trick game, as the referee holds it."""

from typing import Any

from facedown.engine.game import members
from facedown.engine.tricks.notation import OVER, PLAYING, Notation
from facedown.engine.tricks.position import TrickGame, TrickPosition


class Round:
    """Seat 0 gets the first cards of `order`, seat 1 the next, and so on. One may be turned up."""

    def __init__(
        self, game: TrickGame, notation: Notation, dealer: int, order: list[str], *, turns_up: bool
    ) -> None:
        size = game.tricks
        self._notation = notation
        self.dealt = [order[seat * size : (seat + 1) * size] for seat in range(game.seats)]
        self._hands = [sorted(hand) for hand in self.dealt]
        self._turned_up = order[game.seats * size] if turns_up else ""
        self._history: list[str] = []
        self.position = TrickPosition(
            game, dealer, notation.cards.meanings.get(self._turned_up, -1)
        )
        for seat, hand in enumerate(self.dealt):
            self.position.give(seat, notation.card_set(hand))

    def to_move(self) -> tuple[int, ...]:
        return () if self.position.phase == OVER else (self.position.seat,)

    def legal_moves(self) -> dict[str, int]:
        names = self._notation.move_names[self.position.phase]
        return {names[move]: move for move in members(self.position.legal())}

    def play(self, move: int) -> None:
        seat, phase = self.position.seat, self.position.phase
        self.position.play(move)
        self._history.append(self._notation.move_names[phase][move])
        if phase == PLAYING:
            self._hands[seat].remove(self._notation.card_names[move])

    def observe(self, seat: int, message: Any) -> None:
        message.seat = seat
        message.dealer = self.position.dealer
        message.hand.extend(self._hands[seat])
        message.turned_up = self._turned_up
        message.moves.extend(self._history)
