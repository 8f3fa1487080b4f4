"""Hearts' options, and the match that they define."""

from facedown.engine.checks import option
from facedown.engine.tricks.position import TrickPosition
from facedown.engine.tricks.series import Series, Standing, choice, switch, without_usual
from facedown.games.hearts.notation import NOTATION
from facedown.games.hearts.rules import Hearts
from facedown.v1.hearts_pb2 import MOON_ADD, HeartsRules

OPTIONS = {
    "targetScore": "The match ends after a round in which somebody reaches this, 1-1000.",
    "rounds": "The match ends after so many rounds at the latest, 1-100.",
    "passing": "Whether cards are passed.",
    "jackOfDiamonds": "Whether taking DJ scores -10.",
    "queenBreaksHearts": "Whether hearts may be led once SQ has been played.",
    "pointsOnFirstTrick": "Whether a heart or SQ may be discarded on the first trick.",
    "players": "The number of players, 3-5.",
    "moon": "What shooting the moon scores: add 26 to the others, subtract 26, or choose.",
}
PASSES = {3: [1, 2, 0], 4: [1, 3, 2, 0], 5: [1, 4, 0]}
"""By players: how many seats to the left the cards go, for each round in turn."""
_USUAL = HeartsRules(players=4, moon=MOON_ADD)


class Setup(Series):
    notation = NOTATION
    has_dealer = False

    def __init__(self, rules: HeartsRules) -> None:
        self.target = option(rules, "target_score", 100, 1, 1000, "rules.targetScore")
        self.players = option(rules, "players", _USUAL.players, 3, 5, "rules.players")
        self.options = options = HeartsRules(
            target_score=self.target,
            rounds=self._read_round_limit(rules),
            passing=switch(rules, "passing", True),
            jack_of_diamonds=rules.jack_of_diamonds,
            queen_breaks_hearts=switch(rules, "queen_breaks_hearts", True),
            points_on_first_trick=rules.points_on_first_trick,
            players=self.players,
            moon=choice(rules, "moon"),
        )
        """With the house rules filled in too."""
        self.rules = without_usual(options, _USUAL)
        self.sides = tuple(range(self.players))
        self._games = [Hearts(options, seats * options.passing) for seats in PASSES[self.players]]
        self.deck = NOTATION.names(self._games[0].deck)
        self.opener = self.deck[0]
        """The lowest club, which is led first."""

    def game_in(self, round_number: int) -> Hearts:
        return self._games[round_number % len(self._games)]

    def direction(self, pass_to: int) -> str:
        return {0: "none", 1: "left", self.players - 1: "right"}.get(pass_to, "across")

    def after(self, standing: Standing, position: TrickPosition) -> Standing:
        return standing.plus(self._games[0].result(position)[0])

    def winners(self, standing: Standing) -> list[int]:
        over = max(standing.scores) >= self.target or standing.round == self.most_rounds
        return self.seats_with(min(standing.scores), standing) if over else []
