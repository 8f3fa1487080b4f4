"""One seat's checked view of Oh Hell."""

from facedown.engine.spec import MATCH_OVER, top_scorers
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.view import TrickView
from facedown.games.oh_hell.notation import NOTATION
from facedown.games.oh_hell.options import complete_rules
from facedown.games.oh_hell.rules import OhHell
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.oh_hell_pb2 import OhHellObservation


class OhHellView(TrickView):
    game = "oh_hell"
    notation = NOTATION

    def __init__(self, message: OhHellObservation) -> None:
        self.rules = complete_rules(message.rules)
        self._game = OhHell(self.rules.players, self.rules.tricks)
        super().__init__(message, self._game, turns_up=True)
        self._open_info_set(self._game)
        self.phase = self.phase or MATCH_OVER

    def cost(self, move: int) -> float:
        if self.phase == "bid":
            return move
        return move % SUIT_WIDTH + SUIT_WIDTH * (self.position.trumps >> move & 1)

    def _why_not_call(self, move: str) -> str:
        if NOTATION.moves.meanings[move][1] > self.rules.tricks:
            return f"there are only {self.rules.tricks} tricks"
        return f"the dealer may not make the bids add up to {self.rules.tricks}"

    def _fill(self, description: DescribeResponse) -> None:
        observation, details = description.observation.oh_hell, description.oh_hell
        observation.rules.CopyFrom(self.rules)
        details.trumps = self.turned_up[0]
        description.scores.extend(self._game.scores(self.position))
        if not self.to_move:
            description.winners.extend(top_scorers(description.scores))
        lines = [f"Oh Hell, dealt by seat {self.position.dealer}. Turned up: {self.turned_up}"]
        for seat, (bid, taken) in enumerate(
            zip(self.position.calls, self.position.taken, strict=True)
        ):
            details.seats.add(
                cards_held=self.cards_held(seat), bid=bid if bid >= 0 else None, tricks=taken
            )
            if bid >= 0:
                lines.append(f"Seat {seat} bid {bid} and has taken {taken}")
        description.text = "\n".join(lines + self._fill_shared(observation, details))
