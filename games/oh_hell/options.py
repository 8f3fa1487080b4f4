"""Oh Hell's options, and the match that they define."""

from typing import Any

from facedown.engine.checks import in_range, option
from facedown.engine.tricks.position import TrickPosition
from facedown.engine.tricks.series import MAX_ROUNDS, Series, Standing, switch
from facedown.engine.tricks.standard import DECK
from facedown.errors import InvalidArgumentError
from facedown.games.oh_hell.notation import NOTATION
from facedown.games.oh_hell.rules import BID_BONUS, OhHell
from facedown.v1.oh_hell_pb2 import SCORING_TRICKS, OhHellRules, Scoring

OPTIONS = {
    "players": "The number of players, 3-7.",
    "tricks": "The cards in each hand, from 1 to 52 divided by the players.",
    "schedule": "The hand size of each round, such as [3,2,1], in place of tricks.",
    "hook": "Whether the dealer may not make the bids add up to the tricks. By default, true.",
    "noTrumps": "Whether to play without trumps. By default, false.",
    "scoring": "What a round scores: tricks (the default), exact or penalty.",
}


class Setup(Series):
    notation = NOTATION
    deck = DECK

    def __init__(self, rules: OhHellRules) -> None:
        self.players = option(rules, "players", 4, 3, 7, "rules.players")
        self.sides = tuple(range(self.players))
        self.sizes = _read_sizes(rules, len(DECK) // self.players)
        self.most_rounds = len(self.sizes)
        self.scheduled = bool(rules.schedule)
        self.hook = switch(rules, "hook", True)
        if rules.scoring not in Scoring.values():
            reason = "must be SCORING_TRICKS, SCORING_EXACT or SCORING_PENALTY"
            raise InvalidArgumentError(reason, "rules.scoring")
        self.scoring = rules.scoring or SCORING_TRICKS
        # The later options are left out at their defaults, so that older records stay as they are.
        self.rules = OhHellRules(
            players=self.players,
            tricks=None if self.scheduled else self.sizes[0],
            schedule=rules.schedule,
            hook=None if self.hook else False,
            no_trumps=rules.no_trumps or None,
            scoring=None if self.scoring == SCORING_TRICKS else self.scoring,
        )
        self._games = {size: self._game(size) for size in set(self.sizes)}

    def _game(self, size: int, scores: tuple[int, ...] = (), variance: float = 0) -> OhHell:
        trumps = not self.rules.no_trumps and self.players * size < len(DECK)
        return OhHell(self.players, size, self.hook, trumps, self.scoring, scores, variance)

    def game_in(self, round_number: int) -> OhHell:
        return self._games[self.sizes[round_number]]

    def game_at(self, standing: Standing) -> OhHell:
        """With a schedule its rewards are chances of winning, and otherwise shares of a score."""
        if not self.scheduled:
            return self.game_in(0)
        # Most of a round's variance is the bonus, and a miss costs more under the other scorings.
        per_trick = 0.1 if self.scoring == SCORING_TRICKS else 0.2
        variance = sum((5 + per_trick * size) ** 2 for size in self.sizes[standing.round + 1 :])
        return self._game(self.sizes[standing.round], standing.scores, variance)

    def after(self, standing: Standing, position: TrickPosition) -> Standing:
        return standing.plus(self.game_in(standing.round).scores(position))

    def during(self, standing: Standing, position: TrickPosition) -> tuple[int, ...]:
        counts_tricks = self.scoring == SCORING_TRICKS and not self.scheduled
        return tuple(position.taken) if counts_tricks else standing.scores

    def winners(self, standing: Standing) -> list[int]:
        over = standing.round == self.most_rounds
        return self.seats_with(max(standing.scores), standing) if over else []

    def read(self, observation: Any) -> Standing:
        if self.scheduled:
            return super().read(observation)
        if observation.round or any(observation.scores):
            field = "round" if observation.round else "scores"
            raise InvalidArgumentError("needs rules.schedule: without one there is one deal", field)
        return self.opening()

    def write(self, standing: Standing, observation: Any) -> None:
        if self.scheduled:
            super().write(standing, observation)
        else:
            observation.rules.CopyFrom(self.rules)


def _read_sizes(rules: OhHellRules, most: int) -> list[int]:
    if not rules.schedule:
        return [option(rules, "tricks", 7, 1, most, "rules.tricks")]
    if rules.HasField("tricks"):
        raise InvalidArgumentError("must be left out: the schedule takes its place", "rules.tricks")
    if len(rules.schedule) > MAX_ROUNDS:
        reason = f"may list at most {MAX_ROUNDS} rounds, not {len(rules.schedule)}"
        raise InvalidArgumentError(reason, "rules.schedule")
    return [in_range(n, 1, most, f"rules.schedule[{i}]") for i, n in enumerate(rules.schedule)]


def top_score(rules: OhHellRules) -> int | None:
    return None if rules.schedule else rules.tricks + BID_BONUS
