"""Hearts' options, and the match that they define."""

from facedown.engine.checks import option
from facedown.engine.tricks.position import TrickPosition
from facedown.engine.tricks.series import Series, Standing, switch
from facedown.engine.tricks.standard import DECK
from facedown.games.hearts.notation import NOTATION
from facedown.games.hearts.rules import Hearts
from facedown.v1.hearts_pb2 import HeartsRules

OPTIONS = {
    "targetScore": "The match ends after a round in which somebody reaches this, 1-1000.",
    "rounds": "The match ends after so many rounds at the latest, 1-100.",
    "passing": "Whether cards are passed.",
    "jackOfDiamonds": "Whether taking DJ scores -10.",
    "queenBreaksHearts": "Whether hearts may be led once SQ has been played.",
    "pointsOnFirstTrick": "Whether a heart or SQ may be discarded on the first trick.",
}
SEATS = 4
DIRECTIONS = ["none", "left", "across", "right"]
"""By how many seats to the left the cards go."""
PASSES = [1, 3, 2, 0]
"""That number, for each round in turn."""


class Setup(Series):
    notation = NOTATION
    has_dealer = False
    sides = tuple(range(SEATS))
    deck = DECK

    def __init__(self, rules: HeartsRules) -> None:
        self.target = option(rules, "target_score", 100, 1, 1000, "rules.targetScore")
        self.rules = HeartsRules(
            target_score=self.target,
            rounds=self._read_round_limit(rules),
            passing=switch(rules, "passing", True),
            jack_of_diamonds=rules.jack_of_diamonds,
            queen_breaks_hearts=switch(rules, "queen_breaks_hearts", True),
            points_on_first_trick=rules.points_on_first_trick,
        )
        self._games = [Hearts(self.rules, seats * self.rules.passing) for seats in PASSES]

    def game_in(self, round_number: int) -> Hearts:
        return self._games[round_number % len(PASSES)]

    def after(self, standing: Standing, position: TrickPosition) -> Standing:
        return standing.plus(self._games[0].result(position)[0])

    def winners(self, standing: Standing) -> list[int]:
        over = max(standing.scores) >= self.target or standing.round == self.most_rounds
        return self.seats_with(min(standing.scores), standing) if over else []
