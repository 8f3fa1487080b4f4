"""The referee of an own game: one run of its function."""

from facedown.authoring.rules.events import write_log
from facedown.authoring.rules.options import Definition
from facedown.authoring.rules.table import Recording
from facedown.engine.chance import Chance
from facedown.engine.spec import Referee
from facedown.errors import InvalidArgumentError, RulesError
from facedown.v1.own_pb2 import OwnObservation, OwnRules


class OwnReferee(Referee):
    def __init__(self, definition: Definition, rules: OwnRules, chance: Chance) -> None:
        setup = definition.setup(rules)
        self.sides = setup.sides
        self._seen = [OwnObservation(rules=setup.rules, seat=seat) for seat in range(setup.seats)]
        try:
            self.run = Recording(setup, chance)
        except RulesError as error:
            _blame_the_record(error)
            raise

    def to_move(self) -> tuple[int, ...]:
        return () if self.run.scores is not None else (self.run.log[-1].first,)

    def legal_moves(self, seat: int) -> dict[str, int]:
        return {move: number for number, move in enumerate(self.run.log[-1].text)}

    def number_of(self, seat: int, move: str) -> int | None:
        offered = self.run.log[-1].text
        return offered.index(move) if move in offered else None

    def is_secret(self, seat: int) -> bool:
        return bool(self.run.log[-1].second)

    def play(self, seat: int, move: int) -> None:
        try:
            self.run.play(self.run.log[-1].text[move])
        except RulesError as error:
            _blame_the_record(error)
            raise

    def observe(self, seat: int, message: OwnObservation) -> None:
        message.CopyFrom(write_log(self.run.log, seat, self._seen[seat]))

    def scores(self) -> list[int]:
        scores = self.run.scores or (0.0,) * self.run.side_count
        return [int(score) if score.is_integer() else score for score in scores]  # type: ignore[misc]

    def winners(self) -> list[int]:
        return winners_of(self.sides, self.run.scores or ())


def winners_of(sides: tuple[int, ...], scores: tuple[float, ...]) -> list[int]:
    return [seat for seat, side in enumerate(sides) if scores and scores[side] == max(scores)]


def _blame_the_record(error: RulesError) -> None:
    """Luck that a record lacks stops the rules, but is no fault of theirs."""
    cause = error.__cause__
    if isinstance(cause, InvalidArgumentError) and cause.field.startswith("chance."):
        raise cause from None
