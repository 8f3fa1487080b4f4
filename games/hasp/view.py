"""One seat's checked view of Hasp."""

from collections.abc import Sequence

from facedown.base.phrases import phrase
from facedown.engine.tricks.notation import OVER
from facedown.engine.tricks.view import TrickView
from facedown.games.hasp.notation import FIRST_CARDS, NAMING, NOTATION, PREDICTIONS, strength
from facedown.games.hasp.options import MAX_POT, Setup
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.hasp_pb2 import HaspDescription, HaspObservation


class HaspView(TrickView):
    game = "hasp"

    def __init__(self, message: HaspObservation) -> None:
        self.setup = setup = Setup.of(message.rules)
        super().__init__(message, setup, setup.read(message), setup.game)
        self.scores = self.standing.scores
        # Players who are level at or past the target play on until one is ahead.
        goal = max(setup.target, max(self.scores) + 1)
        top_pot = MAX_POT if min(self.position.calls) < 0 else self.position.pot
        needs = [goal - score for score in self.scores]
        self._open_info_set(*setup.game.at_score(needs, setup.sides[self.seat], top_pot))

    def cards_held(self, seat: int) -> int:
        return FIRST_CARDS if self.position.phase == NAMING else self.position.held(seat)

    def cost(self, move: int) -> float:
        if self.phase != "play":
            return move
        card = NOTATION.card_names[move]
        # A trump is worth its power to take a trick, more than its points.
        if self.position.trumps >> move & 1:
            return 1000 + strength(card)
        return 20 * self.setup.values[card] + strength(card)

    def _why_not_call(self, move: str) -> str:
        if move in ("predict:all", "predict:none"):
            return "all or none has already been called"
        needed = ["V7", "V8"] if move == "predict:minor" else ["V9"]
        reasons = (
            self._why_not_held(self.position.seat, NOTATION.cards.meanings[c]) for c in needed
        )
        return next(filter(None, reasons))

    def _fill(self, description: DescribeResponse) -> None:
        setup, position = self.setup, self.position
        details = description.hasp
        if self.turned_up:
            details.trumps = "none" if self.turned_up[0] == "V" else self.turned_up[0]
        elif self.history:
            details.trumps = self.history[0].partition(":")[2]
        details.pot = position.pot
        details.points.extend(position.points[: setup.side_count])
        details.card_values.update(setup.values)
        for seat, (call, taken) in enumerate(zip(position.calls, position.taken, strict=True)):
            details.seats.add(
                side=setup.sides[seat],
                cards_held=self.cards_held(seat),
                prediction=PREDICTIONS[call] if call >= 0 else "",
                shown=NOTATION.names(position.shown(seat)),
                tricks=taken,
            )
        if position.phase == OVER:
            details.result.reason, gains = setup.game.result(position)
            details.result.gains.extend(gains)
        lines = self._summary(details) + self._fill_shared(description)
        description.text = "\n".join(lines)

    def _summary(self, details: HaspDescription) -> list[str]:
        def joined(numbers: Sequence[int]) -> str:
            return "-".join(map(str, numbers))

        trumps = {"": "not named yet", "none": "V"}.get(details.trumps, "{suit} and V")
        lines = [
            phrase(
                "Hasp, dealt by seat {dealer}. Match score {score}, playing to {target}",
                dealer=self.position.dealer,
                score=joined(self.after.scores),
                target=self.setup.target,
            ),
            phrase(
                "Trumps: {trumps}. Pot: {pot}. Card points: {points}",
                trumps=phrase(trumps, suit=details.trumps),
                pot=details.pot,
                points=joined(details.points),
            ),
        ]
        if calls := [
            phrase("{what} (seat {seat})", what=seat.prediction, seat=number)
            for number, seat in enumerate(details.seats)
            if seat.prediction
        ]:
            lines.append(phrase("Predictions: {calls}", calls=", ".join(calls)))
        if details.HasField("result"):
            why, gains = details.result.reason.replace("_", " "), joined(details.result.gains)
            template = "The round is over ({why}) and scores {gains}"
            lines.append(phrase(template, why=phrase(why), gains=gains))
        return lines
