"""The referee of an authored game: one run of its function."""

from facedown.authoring.rules.events import BEGAN, Event, write_log
from facedown.authoring.rules.layout import AFTERMATH
from facedown.authoring.rules.options import Definition, Setup
from facedown.authoring.rules.recording import Recording
from facedown.authoring.rules.values import as_points
from facedown.engine.chance import Chance
from facedown.engine.spec import Referee
from facedown.errors import RulesError
from facedown.v1.own_pb2 import OwnObservation, OwnRules


class AuthoredReferee(Referee):
    def __init__(self, definition: Definition, rules: OwnRules, chance: Chance) -> None:
        self._setup = setup = definition.setup(rules)
        self.sides = setup.sides
        self._seen: dict[int, OwnObservation] = {}
        try:
            self.run = Recording(setup, chance)
        except RulesError as error:
            changed = [n for n, value in setup.options.items() if value != definition.defaults[n]]
            if not changed:
                raise
            reason = f"{error.reason}. Its rules may not allow this {' or '.join(changed)}"
            raise RulesError(reason) from error.__cause__
        self.round = self.run.rounds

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
        self.run.play(self.run.log[-1].text[move])
        if self.run.rounds != self.round:
            self._seen.clear()
            self.round = self.run.rounds if self.run.scores is None else self.round

    def observe(self, seat: int, message: OwnObservation) -> None:
        log = self.run.log
        if self.run.scores is not None and not any(event.kind == BEGAN for event in log):
            message.CopyFrom(self._with_last_round(seat, log))
            return
        if seat not in self._seen:
            self._seen[seat] = OwnObservation(rules=self._setup.rules, seat=seat)
        message.CopyFrom(write_log(log, seat, self._seen[seat]))

    def observe_previous_round(self, seat: int, message: OwnObservation) -> None:
        log, end = self.run.log, self.run.last_round_at + 1
        while end < len(log) and log[end].kind in AFTERMATH:
            end += 1
        message.CopyFrom(self._with_last_round(seat, log[:end]))

    def scores(self) -> list[int]:
        return list(map(as_points, self.run.scores or self.run.totals))  # type: ignore[arg-type]

    def winners(self) -> list[int]:
        return winners_of(self._setup, self.run.scores or ())

    def _with_last_round(self, seat: int, log: list[Event]) -> OwnObservation:
        """No search will read it, and people want to see how the round ended."""
        seen, at = OwnObservation(rules=self._setup.rules, seat=seat), self.run.last_round_at
        write_log(log[:at] + self.run.last_round + log[at:], seat, seen)
        return seen


def winners_of(setup: Setup, scores: tuple[float, ...]) -> list[int]:
    best = (min if setup.lowest_wins else max)(scores, default=0)
    return [seat for seat, side in enumerate(setup.sides) if scores and scores[side] == best]
