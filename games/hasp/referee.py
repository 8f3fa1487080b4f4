"""The referee of a whole match of Hasp."""

from facedown.engine.chance import Chance
from facedown.engine.spec import Referee
from facedown.engine.tricks.round import Round
from facedown.games.hasp.notation import FIRST_CARDS, NAMING, NOTATION
from facedown.games.hasp.options import setup_for
from facedown.v1.hasp_pb2 import HaspObservation, HaspRules


class HaspReferee(Referee):
    def __init__(self, rules: HaspRules, chance: Chance) -> None:
        self._setup = setup_for(rules)
        self._chance = chance
        self.sides = self._setup.sides
        self._scores = self._scores_at_deal = [0] * self._setup.side_count
        self._round = self._deal(chance.pick("dealer", self._setup.players))
        self._previous = (self._round, self._scores)

    def _deal(self, dealer: int) -> Round:
        setup = self._setup
        order = self._chance.shuffle(f"deal/{self.round}", setup.deck)
        return Round(setup.game, NOTATION, dealer, order, turns_up=setup.players < 4)

    def to_move(self) -> tuple[int, ...]:
        return self._round.to_move()

    def legal_moves(self, seat: int) -> dict[str, int]:
        return self._round.legal_moves()

    def play(self, seat: int, move: int) -> None:
        self._round.play(move)
        if self._round.to_move():
            return
        _, gains = self._setup.game.result(self._round.position)
        self._scores = [score + gain for score, gain in zip(self._scores, gains, strict=True)]
        if not self.winners():
            self._previous = (self._round, self._scores_at_deal)
            self._scores_at_deal = self._scores
            self.round += 1
            self._round = self._deal((self._round.position.dealer + 1) % self._setup.players)

    def observe(self, seat: int, message: HaspObservation) -> None:
        self._observe(self._round, self._scores_at_deal, seat, message)

    def observe_previous_round(self, seat: int, message: HaspObservation) -> None:
        self._observe(*self._previous, seat, message)

    def _observe(
        self, dealt: Round, scores: list[int], seat: int, message: HaspObservation
    ) -> None:
        message.rules.CopyFrom(self._setup.rules)
        message.scores.extend(scores)
        dealt.observe(seat, message)
        if dealt.position.phase == NAMING:
            message.hand[:] = sorted(dealt.dealt[seat][:FIRST_CARDS])

    def scores(self) -> list[int]:
        return list(self._scores)

    def winners(self) -> list[int]:
        return self._setup.winners(self._scores)
