"""One seat's checked view of Hasp."""

from collections.abc import Sequence

from facedown.base.errors import InvalidArgumentError
from facedown.engine.checks import in_range, require_length
from facedown.engine.spec import MATCH_OVER, ROUND_OVER
from facedown.engine.tricks.notation import OVER
from facedown.engine.tricks.view import TrickView
from facedown.games.hasp.notation import FIRST_CARDS, NAMING, NOTATION, PREDICTIONS, strength
from facedown.games.hasp.options import setup_for
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.hasp_pb2 import HaspDescription, HaspObservation

_MAX_POT = 5
_MAX_SCORE = 1_000_000


class HaspView(TrickView):
    game = "hasp"
    notation = NOTATION

    def __init__(self, message: HaspObservation) -> None:
        self.setup = setup = setup_for(message.rules)
        self.scores = self._read_scores(message.scores)
        super().__init__(message, setup.game, turns_up=setup.players < 4)
        # Players who are level at or past the target play on until one is ahead.
        goal = max(setup.target, max(self.scores) + 1)
        top_pot = _MAX_POT if min(self.position.calls) < 0 else self.position.pot
        needs = [goal - score for score in self.scores]
        self._open_info_set(*setup.game.at_score(needs, setup.sides[self.seat], top_pot))
        if setup.winners(self._scores_after()):
            self.phase, self.to_move, self.moves = MATCH_OVER, (), {}
        self.phase = self.phase or ROUND_OVER

    def cards_held(self, seat: int) -> int:
        return FIRST_CARDS if self.position.phase == NAMING else self.position.held(seat)

    def cost(self, move: int) -> float:
        if self.phase != "play":
            return move
        card = NOTATION.card_names[move]
        return (
            1000 * (self.position.trumps >> move & 1)
            + 20 * self.setup.values[card]
            + strength(card)
        )

    def _read_scores(self, given: Sequence[int]) -> list[int]:
        setup = self.setup
        if not given:
            return [0] * setup.side_count
        require_length(given, setup.side_count, "scores, one for each side", "scores")
        scores = [in_range(s, 0, _MAX_SCORE, f"scores[{side}]") for side, s in enumerate(given)]
        top, second = sorted(scores, reverse=True)[:2]
        # Only three players can draw level past the target, when a broken call pays two of them.
        level_before = setup.players == 3 and top - second <= _MAX_POT
        if not level_before and (second >= setup.target or top >= setup.target + _MAX_POT):
            reason = f"cannot arise: the match ends when a side reaches {setup.target}"
            raise InvalidArgumentError(reason, "scores")
        return scores

    def _scores_after(self) -> list[int]:
        if self.position.phase != OVER or self.setup.winners(self.scores):
            return self.scores
        _, gains = self.setup.game.result(self.position)
        return [score + gain for score, gain in zip(self.scores, gains, strict=True)]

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
        observation, details = description.observation.hasp, description.hasp
        observation.rules.CopyFrom(setup.rules)
        observation.scores.extend(self.scores)
        description.scores.extend(self._scores_after())
        description.winners.extend(setup.winners(self._scores_after()))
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
        lines = self._summary(details) + self._fill_shared(observation, details)
        description.text = "\n".join(lines)

    def _summary(self, details: HaspDescription) -> list[str]:
        def joined(numbers: Sequence[int]) -> str:
            return "-".join(map(str, numbers))

        trumps = {"": "not named yet", "none": "V"}.get(details.trumps, f"{details.trumps} and V")
        lines = [
            f"Hasp, dealt by seat {self.position.dealer}. "
            f"Match score {joined(self._scores_after())}, playing to {self.setup.target}",
            f"Trumps: {trumps}. Pot: {details.pot}. Card points: {joined(details.points)}",
        ]
        if calls := [
            f"{s.prediction} (seat {i})" for i, s in enumerate(details.seats) if s.prediction
        ]:
            lines.append(f"Predictions: {', '.join(calls)}")
        if details.HasField("result"):
            reason = details.result.reason.replace("_", " ")
            lines.append(f"The round is over ({reason}) and scores {joined(details.result.gains)}")
        return lines
