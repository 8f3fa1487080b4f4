"""Spades' options, and the match that they define."""

from typing import Any

from facedown.engine.checks import option
from facedown.engine.tricks.position import TrickPosition
from facedown.engine.tricks.series import MAX_SCORE, Series, Standing, choice, switch, without_usual
from facedown.errors import InvalidArgumentError
from facedown.games.spades.notation import NOTATIONS, TRICKS
from facedown.games.spades.rules import MOST_PASSED, Spades
from facedown.v1.spades_pb2 import TRUMPS_STANDARD, SpadesRules

SCORE_LIMIT = 5000
OPTIONS = {
    "targetScore": "The match ends after a round in which a side reaches this, 1-5000.",
    "floorScore": "The match ends after a round in which a side falls to this, -5000 to -1.",
    "rounds": "The match ends after so many rounds at the latest, 1-100.",
    "nilTricksHelp": "Whether a failed nil's tricks count towards the contract, or are only bags.",
    "spadesMustBreak": "Whether spades may be led only once one has been played.",
    "partners": "Whether opposite seats are a side. If not, each seat is its own.",
    "players": "The number of players, 3 or 4. Three play without partners.",
    "trumps": "The highest trumps: standard, jokers, or jokers_deuce.",
    "nilValue": "What a nil wins or loses, 0-1000.",
    "blindNil": "Whether a side that trails by 100 or more may bid nil unseen, for double.",
    "nilPass": "How many cards a seat that bid nil exchanges with its partner, 0-2.",
    "minimumContract": "What a side's second bidder must bring its contract up to, 0-13.",
    "tenForTwoHundred": "Whether a contract of 10 or more that is made scores 200.",
    "bagLimit": "How many bags bring the penalty, 0-100. With 0 they never do.",
    "bagPenalty": "What they then cost, 0-1000.",
}
USUAL = SpadesRules(
    partners=True,
    players=4,
    trumps=TRUMPS_STANDARD,
    nil_value=100,
    blind_nil=False,
    nil_pass=0,
    minimum_contract=0,
    ten_for_two_hundred=False,
    bag_limit=10,
    bag_penalty=100,
)
"""The house rules' defaults."""


class Setup(Series):
    """A standing carries each side's bags."""

    def __init__(self, rules: SpadesRules) -> None:
        def number(name: str, low: int, high: int) -> int:
            field = f"rules.{rules.DESCRIPTOR.fields_by_name[name].json_name}"
            return option(rules, name, getattr(USUAL, name), low, high, field)

        self.target = option(rules, "target_score", 500, 1, SCORE_LIMIT, "rules.targetScore")
        self.floor = option(rules, "floor_score", -200, -SCORE_LIMIT, -1, "rules.floorScore")
        players = number("players", 3, 4)
        self.options = options = SpadesRules(
            target_score=self.target,
            floor_score=self.floor,
            rounds=self._read_round_limit(rules),
            nil_tricks_help=switch(rules, "nil_tricks_help", True),
            spades_must_break=switch(rules, "spades_must_break", True),
            partners=switch(rules, "partners", players == 4),
            players=players,
            trumps=choice(rules, "trumps"),
            nil_value=number("nil_value", 0, 1000),
            blind_nil=rules.blind_nil,
            nil_pass=number("nil_pass", 0, MOST_PASSED),
            minimum_contract=number("minimum_contract", 0, TRICKS),
            ten_for_two_hundred=rules.ten_for_two_hundred,
            bag_limit=number("bag_limit", 0, 100),
            bag_penalty=number("bag_penalty", 0, 1000),
        )
        """With the house rules filled in too."""
        _refuse_clashes(options)
        self.rules = without_usual(options, USUAL)
        self.sides = (0, 1, 0, 1) if options.partners else tuple(range(players))
        self.notation = NOTATIONS[options.trumps]
        left_out = {"C2", "H2"} if self.has_jokers else {"C2"} if players == 3 else set()
        self.deck = sorted(self.notation.cards.meanings.keys() - left_out)
        self.game = Spades(options, self.notation.card_set(self.deck))

    @property
    def has_jokers(self) -> bool:
        return self.options.trumps != TRUMPS_STANDARD

    def partner(self, seat: int) -> int | None:
        return seat ^ 2 if self.options.partners else None

    def game_in(self, round_number: int) -> Spades:
        return self.game

    def game_at(self, standing: Standing) -> Spades:
        scores, bags, rounds_after = standing.scores, standing.carried, self.rounds_after(standing)
        return Spades(self.options, self.game.deck, scores, bags, rounds_after)

    def opening(self) -> Standing:
        return Standing(0, (0,) * self.side_count, (0,) * self.side_count)

    def after(self, standing: Standing, position: TrickPosition) -> Standing:
        gains, carried, limit = [], [], self.options.bag_limit
        for side, bags in enumerate(standing.carried):
            contract, nils, new_bags, penalty = self.game.result(position, side, bags)
            gains.append(contract + nils + new_bags + penalty)
            carried.append((bags + new_bags) % limit if limit else bags + new_bags)
        return standing.plus(gains, tuple(carried))

    def winners(self, standing: Standing) -> list[int]:
        low, high = min(standing.scores), max(standing.scores)
        decided = (high >= self.target or low <= self.floor) and standing.scores.count(high) == 1
        over = decided or standing.round == self.most_rounds
        return self.seats_with(high, standing) if over else []

    def read(self, observation: Any) -> Standing:
        limit = self.options.bag_limit
        bags = self.by_side(observation.bags, 0, limit - 1 if limit else MAX_SCORE, "bags")
        return super().read(observation)._replace(carried=bags)

    def write(self, standing: Standing, observation: Any) -> None:
        super().write(standing, observation)
        observation.bags.extend(standing.carried)


def _refuse_clashes(options: SpadesRules) -> None:
    three, alone = options.players == 3, not options.partners
    for field, clashes, reason in (
        ("partners", three and not alone, "must be false with 3 players, who cannot pair up"),
        (
            "trumps",
            three and options.trumps != TRUMPS_STANDARD,
            "must be standard with 3 players: the 52 cards with jokers do not deal evenly",
        ),
        ("nilPass", alone and options.nil_pass, "must be 0 without partners to pass to"),
        (
            "minimumContract",
            alone and options.minimum_contract,
            "must be 0 without partners: it binds a side's second bidder, and there is none",
        ),
        (
            "blindNil",
            options.blind_nil and not options.nil_value,
            "must be false when nilValue is 0: twice nothing is nothing to bid blind for",
        ),
    ):
        if clashes:
            raise InvalidArgumentError(reason, f"rules.{field}")
