"""Follows a trick game at a real table, round by round."""

from typing import ClassVar, TypeVar

from facedown.engine.checks import Vocabulary
from facedown.engine.follower import Dialogue, Follower, read_numbers
from facedown.engine.tricks.position import TrickGame
from facedown.engine.tricks.series import MAX_ROUNDS, Series
from facedown.engine.tricks.view import TrickView
from facedown.errors import InvalidArgumentError

_View = TypeVar("_View", bound=TrickView)


class TrickFollower(Follower[_View]):
    series_type: ClassVar[type[Series]]
    corrections: ClassVar[tuple[str, ...]] = ("hand", "scores", "round")

    @property
    def cards(self) -> Vocabulary[int]:
        return self.series.notation.cards

    @property
    def series(self) -> Series:
        return self.series_type.of(self.known.rules)

    @property
    def undealt(self) -> bool:
        return self.known.HasField("seat") and not (self.known.hand or self.known.moves)

    def follow(self) -> Dialogue:
        if self.series.has_dealer and not self.known.HasField("dealer"):
            self.known.dealer = yield from self._ask_seat("The dealer's seat")
        while True:
            yield from self._deal(self.series.game_at(self.series.read(self.known)))
            self._look()
            while self.view.to_move:
                yield from self._move()
            if self.view.winners:
                return
            self._next_round()

    def correct(self, field: str, text: str) -> None:
        if field != "round":
            super().correct(field, text)
        elif self.undealt:
            self.known.round = read_numbers(text, 1, 1, MAX_ROUNDS)[0] - 1
        else:
            raise InvalidArgumentError("can be set only before you give your cards", field)

    def _deal(self, game: TrickGame) -> Dialogue:
        """Asks for all that comes before the first of the observation's `moves`."""
        yield from self._ask_hand(game.tricks)
        if game.turns_up:
            [self.known.turned_up] = yield from self._ask_cards(
                "The card turned up", 1, self._not_held()
            )

    def _not_held(self) -> set[str]:
        return set(self.series.deck) - set(self.known.hand)

    def _ask_hand(self, count: int, text: str = "") -> Dialogue:
        text = text or (f"Your {count} cards" if count > 1 else "Your card")
        self.known.hand.extend((yield from self._ask_cards(text, count, self._not_held())))

    def _move(self) -> Dialogue:
        question = self._move_question(self.view.to_move[0], self.view.phase)
        move = yield question
        verb, _, card = move.partition(":")
        held = card in self.known.hand
        if verb == "play" and held != question.own:
            raise InvalidArgumentError(f"{card} is {'' if held else 'not '}in your hand")
        if question.own:
            self._require_own(move)
            if verb == "play":
                self.known.hand.remove(card)
        self.known.moves.append(move)
        try:
            self._look()
        except InvalidArgumentError as error:
            if error.field.startswith("hand["):
                raise InvalidArgumentError(f"by that, {error.reason}, which you hold") from None
            raise

    def _next_round(self) -> None:
        series, known = self.series, self.known
        known.Clear()
        known.seat = self.view.seat
        series.write(self.view.after, known)
        if series.has_dealer:
            known.dealer = (self.view.position.dealer + 1) % self.seats
