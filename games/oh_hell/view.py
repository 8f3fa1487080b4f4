"""One seat's checked view of Oh Hell."""

from facedown.base.phrases import phrase
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.view import TrickView, bid_line, joined
from facedown.games.oh_hell.notation import NOTATION
from facedown.games.oh_hell.options import Setup
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.oh_hell_pb2 import OhHellObservation


class OhHellView(TrickView):
    game = "oh_hell"

    def __init__(self, message: OhHellObservation) -> None:
        self.setup = setup = Setup.of(message.rules)
        standing = setup.read(message)
        self.round_rules = game = setup.game_at(standing)
        super().__init__(message, setup, standing, game)
        self._open_info_set(game, *game.value_scale(self.seat))

    def cost(self, move: int) -> float:
        if self.phase == "bid":
            return move
        return move % SUIT_WIDTH + SUIT_WIDTH * (self.position.trumps >> move & 1)

    def _why_not_call(self, move: str) -> str:
        tricks = self.round_rules.tricks
        if NOTATION.moves.meanings[move][1] > tricks:
            return f"there are only {tricks} tricks"
        return f"the dealer may not make the bids add up to {tricks}"

    def _fill(self, description: DescribeResponse) -> None:
        position, details = self.position, description.oh_hell
        details.trumps = self.turned_up[:1] or "none"
        details.hand_size = self.round_rules.tricks
        lines = self._heading()
        for seat, (bid, taken) in enumerate(zip(position.calls, position.taken, strict=True)):
            details.seats.add(
                cards_held=self.cards_held(seat), bid=bid if bid >= 0 else None, tricks=taken
            )
            if bid >= 0:
                lines.append(bid_line(seat, bid, taken))
        if not self.to_move:
            details.result.gains.extend(self.round_rules.scores(position))
        description.text = "\n".join(lines + self._fill_shared(description))

    def _heading(self) -> list[str]:
        dealt = phrase("Oh Hell, dealt by seat {dealer}. ", dealer=self.position.dealer)
        trumps = phrase("Turned up: {card}" if self.turned_up else "No trumps", card=self.turned_up)
        if not self.setup.scheduled:
            return [dealt + trumps]
        standing = phrase(
            "Round {round} of {rounds}. Match score {score}",
            round=self.standing.round + 1,
            rounds=self.setup.most_rounds,
            score=joined(self.after.scores),
        )
        return [dealt + trumps, standing]
