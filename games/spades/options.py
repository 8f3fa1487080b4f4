"""Spades' options, and the match that they define."""

from typing import Any

from facedown.engine.checks import option
from facedown.engine.tricks.position import TrickPosition
from facedown.engine.tricks.series import Series, Standing, switch
from facedown.engine.tricks.standard import DECK
from facedown.games.spades.notation import NOTATION
from facedown.games.spades.rules import BAGS_PER_PENALTY, Spades
from facedown.v1.spades_pb2 import SpadesRules

SCORE_LIMIT = 5000
OPTIONS = {
    "targetScore": "The match ends after a round in which a side reaches this, 1-5000.",
    "floorScore": "The match ends after a round in which a side falls to this, -5000 to -1.",
    "rounds": "The match ends after so many rounds at the latest, 1-100.",
    "nilTricksHelp": "Whether a failed nil's tricks count towards the contract, or are only bags.",
    "spadesMustBreak": "Whether spades may be led only once one has been played.",
}


class Setup(Series):
    """A standing carries each side's bags."""

    notation = NOTATION
    sides = (0, 1, 0, 1)
    deck = DECK

    def __init__(self, rules: SpadesRules) -> None:
        self.target = option(rules, "target_score", 500, 1, SCORE_LIMIT, "rules.targetScore")
        self.floor = option(rules, "floor_score", -200, -SCORE_LIMIT, -1, "rules.floorScore")
        self.rules = SpadesRules(
            target_score=self.target,
            floor_score=self.floor,
            rounds=self._read_round_limit(rules),
            nil_tricks_help=switch(rules, "nil_tricks_help", True),
            spades_must_break=switch(rules, "spades_must_break", True),
        )
        self.game = Spades(self.rules)

    def game_in(self, round_number: int) -> Spades:
        return self.game

    def opening(self) -> Standing:
        return Standing(0, (0, 0), (0, 0))

    def after(self, standing: Standing, position: TrickPosition) -> Standing:
        gains, carried = [], []
        for side, bags in enumerate(standing.carried):
            contract, nils, new_bags, penalty = self.game.result(position, side, bags)
            gains.append(contract + nils + new_bags + penalty)
            carried.append((bags + new_bags) % BAGS_PER_PENALTY)
        return standing.plus(gains, tuple(carried))

    def winners(self, standing: Standing) -> list[int]:
        low, high = sorted(standing.scores)
        decided = (high >= self.target or low <= self.floor) and high != low
        over = decided or standing.round == self.most_rounds
        return self.seats_with(high, standing) if over else []

    def read(self, observation: Any) -> Standing:
        bags = self.by_side(observation.bags, 0, BAGS_PER_PENALTY - 1, "bags")
        return super().read(observation)._replace(carried=bags)

    def write(self, standing: Standing, observation: Any) -> None:
        super().write(standing, observation)
        observation.bags.extend(standing.carried)
