"""Follows Hearts at a real table."""

from facedown.engine.follower import Dialogue
from facedown.engine.tricks.follower import TrickFollower
from facedown.engine.tricks.position import TrickGame
from facedown.games.hearts.options import Setup
from facedown.games.hearts.rules import CARDS_PASSED
from facedown.games.hearts.view import HeartsView


class HeartsFollower(TrickFollower[HeartsView]):
    series_type = Setup

    def _deal(self, game: TrickGame) -> Dialogue:
        yield from super()._deal(game)
        self._look()
        if game.pass_to:
            yield from self._pass()
        leader = self.view.leader
        if leader is None:
            leader = yield from self._ask_seat(f"The seat that leads {self.view.setup.opener}")
        self.known.leader = leader

    def _pass(self) -> Dialogue:
        known = self.known
        for _ in range(CARDS_PASSED):
            move = yield self._move_question(known.seat, "pass")
            self._require_own(move)
            known.passed.append(move.partition(":")[2])
            known.hand.remove(known.passed[-1])
            self._look()
        others = self._not_held() - set(known.passed)
        text = f"The {CARDS_PASSED} cards passed to you"
        known.received.extend((yield from self._ask_cards(text, CARDS_PASSED, others)))
        known.hand.extend(known.received)
        self._look()
