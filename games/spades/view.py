"""One seat's checked view of Spades."""

from facedown.base.phrases import phrase
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.view import TrickView, bid_line, joined
from facedown.games.spades.notation import NIL, NOTATION, TRICKS
from facedown.games.spades.options import Setup
from facedown.games.spades.rules import Spades
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.spades_pb2 import SpadesDescription, SpadesObservation


class SpadesView(TrickView):
    game = "spades"
    notation = NOTATION

    def __init__(self, message: SpadesObservation) -> None:
        self.setup = setup = Setup.of(message.rules)
        standing = setup.read(message)
        self.round_rules = game = Spades(
            setup.rules, standing.scores, standing.carried, setup.rounds_after(standing)
        )
        super().__init__(message, setup, standing, game)
        self._open_info_set(game)

    def cost(self, move: int) -> float:
        if self.phase == "bid":
            return TRICKS + 1 if move == NIL else move
        return move % SUIT_WIDTH + SUIT_WIDTH * (self.position.trumps >> move & 1)

    def _why_not_call(self, move: str) -> str:
        return f"partners may not bid more than {TRICKS} together"

    def _fill(self, description: DescribeResponse) -> None:
        position, game, details = self.position, self.round_rules, description.spades
        details.spades_broken = (
            bool(position.gone & position.trumps) or not self.setup.rules.spades_must_break
        )
        for seat, (bid, taken) in enumerate(zip(position.calls, position.taken, strict=True)):
            details.seats.add(
                side=self.setup.sides[seat],
                cards_held=self.cards_held(seat),
                bid=bid if bid >= 0 else None,
                tricks=taken,
            )
        for side, bags in enumerate(self.standing.carried):
            contract, tricks = game.progress(position, side)
            details.sides.add(contract=contract, tricks=tricks, bags=self.after.carried[side])
            if not self.to_move:
                line = game.result(position, side, bags)
                details.result.gains.append(sum(line))
                details.result.sides.add(
                    contract_points=line[0], nil_points=line[1], bags=line[2], bag_penalty=line[3]
                )
        description.text = "\n".join(self._summary(details) + self._fill_shared(description))

    def _summary(self, details: SpadesDescription) -> list[str]:
        lines = [
            phrase(
                "Spades, round {round}, dealt by seat {dealer}. "
                "Match score {score}, playing to {target}. Bags {bags}",
                round=self.standing.round + 1,
                dealer=self.position.dealer,
                score=joined(self.after.scores),
                target=self.setup.target,
                bags=joined(self.after.carried),
            )
        ]
        lines += [
            bid_line(number, seat.bid or phrase("nil"), seat.tricks)
            for number, seat in enumerate(details.seats)
            if seat.HasField("bid")
        ]
        if details.HasField("result"):
            gains = joined(details.result.gains)
            lines.append(phrase("The round is over and scores {gains}", gains=gains))
        elif self.phase == "play" and not details.spades_broken:
            lines.append(phrase("Spades are not broken"))
        return lines
