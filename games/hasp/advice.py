"""Follows Hasp at a real table."""

from facedown.engine.follower import Dialogue
from facedown.engine.tricks.follower import TrickFollower
from facedown.engine.tricks.position import TrickGame
from facedown.games.hasp.notation import FIRST_CARDS
from facedown.games.hasp.options import Setup
from facedown.games.hasp.view import HaspView


class HaspFollower(TrickFollower[HaspView]):
    series_type = Setup
    corrections = ("hand", "scores")

    def _deal(self, game: TrickGame) -> Dialogue:
        if game.turns_up:
            yield from super()._deal(game)
            return
        yield from self._ask_hand(FIRST_CARDS, f"Your first {FIRST_CARDS} cards")
        self._look()
        self.known.moves.append((yield self._move_question(self.view.to_move[0], "trump")))
        rest = game.tricks - FIRST_CARDS
        yield from self._ask_hand(rest, f"Your other {rest} cards")
