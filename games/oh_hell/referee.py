"""The referee of Oh Hell. A match is one deal."""

from facedown.engine.chance import Chance
from facedown.engine.spec import Referee, top_scorers
from facedown.engine.tricks.round import Round
from facedown.games.oh_hell.notation import NOTATION
from facedown.games.oh_hell.rules import OhHell
from facedown.v1.oh_hell_pb2 import OhHellObservation, OhHellRules

_DECK = sorted(NOTATION.cards.meanings)


class OhHellReferee(Referee):
    def __init__(self, rules: OhHellRules, chance: Chance) -> None:
        self._rules = rules
        self._game = OhHell(rules.players, rules.tricks)
        self.sides = tuple(range(rules.players))
        dealer = chance.pick("dealer", rules.players)
        order = chance.shuffle("deal", _DECK)
        self._round = Round(self._game, NOTATION, dealer, order, turns_up=True)

    def to_move(self) -> tuple[int, ...]:
        return self._round.to_move()

    def legal_moves(self, seat: int) -> dict[str, int]:
        return self._round.legal_moves()

    def play(self, seat: int, move: int) -> None:
        self._round.play(move)

    def observe(self, seat: int, message: OhHellObservation) -> None:
        message.rules.CopyFrom(self._rules)
        self._round.observe(seat, message)

    def scores(self) -> list[int]:
        return self._game.scores(self._round.position)

    def winners(self) -> list[int]:
        return [] if self.to_move() else top_scorers(self.scores())
