"""The referee of a whole match of Spades."""

from facedown.engine.tricks.referee import TrickReferee
from facedown.engine.tricks.round import Round
from facedown.engine.tricks.series import Standing
from facedown.games.spades.exchange import by_parcel
from facedown.games.spades.notation import EXCHANGING
from facedown.games.spades.options import Setup
from facedown.games.spades.rules import Spades
from facedown.v1.spades_pb2 import SpadesObservation


class SpadesReferee(TrickReferee):
    series_type = Setup

    def _observe(
        self, dealt: Round, standing: Standing, seat: int, message: SpadesObservation
    ) -> None:
        super()._observe(dealt, standing, seat, message)
        position, game = dealt.position, dealt.position.game
        assert isinstance(game, Spades)
        if game.is_blindfolded(position, seat):
            message.ClearField("hand")
        if size := message.rules.nil_pass:
            coming = dealt.passed(seat ^ 2)
            message.passed.extend(by_parcel(dealt.passed(seat), size))
            message.received.extend(by_parcel(coming[: len(coming) // size * size], size))
            if position.phase == EXCHANGING:
                message.parcels = position.parcels
