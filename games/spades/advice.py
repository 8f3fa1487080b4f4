"""Follows Spades at a real table."""

from facedown.engine.follower import Dialogue
from facedown.engine.tricks.follower import TrickFollower
from facedown.engine.tricks.position import TrickGame, TrickPosition
from facedown.games.spades.notation import BLIND_NIL, LOOK
from facedown.games.spades.options import Setup
from facedown.games.spades.rules import Spades
from facedown.games.spades.view import SpadesView


class SpadesFollower(TrickFollower[SpadesView]):
    series_type = Setup
    corrections = (*TrickFollower.corrections, "bags")

    def _deal(self, game: TrickGame) -> Dialogue:
        """The seat gives its cards only once it may look at them."""
        assert isinstance(game, Spades)
        known, position = self.known, TrickPosition(game, self.known.dealer, -1)
        while game.is_blindfolded(position, known.seat):
            self._look()
            known.moves.append((yield self._move_question(position.seat, "blind")))
            position.witness(BLIND_NIL if known.moves[-1] == "blind:nil" else LOOK)
        yield from super()._deal(game)

    def _move(self) -> Dialogue:
        """The other side's passes are not asked for."""
        known, size = self.known, self.view.setup.options.nil_pass
        if self.view.phase != "pass":
            yield from super()._move()
            return
        if known.seat in self.view.to_move:
            move = yield self._move_question(known.seat, "pass")
            self._require_own(move)
            known.passed.append(move.partition(":")[2])
            known.hand.remove(known.passed[-1])
        else:
            text = f"The {size} cards passed to you" if size > 1 else "The card passed to you"
            cards = yield from self._ask_cards(text, size, self._not_held())
            known.received.extend(cards)
            known.hand.extend(cards)
        self._look()
