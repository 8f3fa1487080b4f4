"""The referee of a whole match of Hearts."""

from facedown.engine.tricks.referee import TrickReferee
from facedown.engine.tricks.round import Round
from facedown.engine.tricks.series import Standing
from facedown.games.hearts.notation import C2
from facedown.games.hearts.options import SEATS, Setup
from facedown.v1.hearts_pb2 import HeartsObservation


class HeartsReferee(TrickReferee):
    series_type = Setup

    def _observe(
        self, dealt: Round, standing: Standing, seat: int, message: HeartsObservation
    ) -> None:
        super()._observe(dealt, standing, seat, message)
        message.passed.extend(dealt.passed(seat))
        if not dealt.is_passing():
            message.received.extend(dealt.passed((seat - dealt.position.game.pass_to) % SEATS))
            message.leader = dealt.holder(C2)
