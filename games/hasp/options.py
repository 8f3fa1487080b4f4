"""Hasp's options, and the match that they define."""

from typing import Any

from facedown.engine.checks import in_range, option
from facedown.engine.tricks.position import TrickPosition
from facedown.engine.tricks.series import MAX_SCORE, Series, Standing
from facedown.errors import InvalidArgumentError
from facedown.games.hasp.notation import NOTATION, strength
from facedown.games.hasp.rules import Hasp
from facedown.v1.hasp_pb2 import TIE_DEFENDERS, TIE_NOBODY, TIE_UNSPECIFIED, HaspRules

OPTIONS = {
    "players": "The number of players, 2-4.",
    "targetScore": "The match points that win, 1-100.",
    "cardValues": "Points by card, 0-20, in place of the assumed defaults.",
    "tie": "Who scores on level card points: nobody, or (with four players) the defenders.",
}
_ASSUMED_POINTS = {1: 0, 2: 0, 3: 1, 4: 2, 5: 3, 6: 4, 7: 2, 8: 2, 9: 2, 10: 4}
_LEAST_TOTAL = 10
MAX_POT = 5


class Setup(Series):
    notation = NOTATION

    def __init__(self, rules: HaspRules) -> None:
        self.players = option(rules, "players", 4, 2, 4, "rules.players")
        self.target = option(rules, "target_score", 12, 1, 100, "rules.targetScore")
        self.sides = (0, 1, 0, 1) if self.players == 4 else tuple(range(self.players))
        self.deck = sorted(c for c in NOTATION.cards.meanings if strength(c) > 4 - self.players)
        overrides = _read_overrides(rules)
        self.values = {c: overrides.get(c, _ASSUMED_POINTS[strength(c)]) for c in self.deck}
        if (total := sum(self.values.values())) < _LEAST_TOTAL:
            reason = f"the cards in play must total at least {_LEAST_TOTAL} points, not {total}"
            raise InvalidArgumentError(reason, "rules.cardValues")
        if rules.tie not in (TIE_UNSPECIFIED, TIE_NOBODY, TIE_DEFENDERS):
            raise InvalidArgumentError("must be TIE_NOBODY or TIE_DEFENDERS", "rules.tie")
        if rules.tie == TIE_DEFENDERS and self.players != 4:
            raise InvalidArgumentError("TIE_DEFENDERS needs four players", "rules.tie")
        self.rules = HaspRules(
            players=self.players,
            target_score=self.target,
            card_values=overrides,
            tie=rules.tie or TIE_NOBODY,
        )
        by_number = {NOTATION.cards.meanings[card]: value for card, value in self.values.items()}
        self.game = Hasp(self.players, by_number, rules.tie == TIE_DEFENDERS)

    def game_in(self, round_number: int) -> Hasp:
        return self.game

    def after(self, standing: Standing, position: TrickPosition) -> Standing:
        return standing.plus(self.game.result(position)[1])

    def winners(self, standing: Standing) -> list[int]:
        top = max(standing.scores)
        if top < self.target or standing.scores.count(top) > 1:
            return []
        return self.seats_with(top, standing)

    def read(self, observation: Any) -> Standing:
        scores = self.by_side(observation.scores, 0, MAX_SCORE, "scores")
        top, second = sorted(scores, reverse=True)[:2]
        # Only three players can draw level past the target, when a broken call pays two of them.
        level_before = self.players == 3 and top - second <= MAX_POT
        if not level_before and (second >= self.target or top >= self.target + MAX_POT):
            reason = f"cannot arise: the match ends when a side reaches {self.target}"
            raise InvalidArgumentError(reason, "scores")
        return Standing(0, scores)

    def write(self, standing: Standing, observation: Any) -> None:
        observation.rules.CopyFrom(self.rules)
        observation.scores.extend(standing.scores)


def _read_overrides(rules: HaspRules) -> dict[str, int]:
    overrides: dict[str, int] = {}
    for text, value in sorted(rules.card_values.items()):
        card = NOTATION.cards.canonical(text, "rules.cardValues")
        if card in overrides:
            raise InvalidArgumentError(f"gives {card} twice", "rules.cardValues")
        overrides[card] = in_range(value, 0, 20, f"rules.cardValues.{card}")
    return overrides
