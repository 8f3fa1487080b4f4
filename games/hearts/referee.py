"""The referee of a whole match of Hearts."""

from facedown.engine.game import members
from facedown.engine.tricks.referee import TrickReferee
from facedown.engine.tricks.round import Round
from facedown.engine.tricks.series import Standing
from facedown.games.hearts.options import Setup
from facedown.v1.hearts_pb2 import HeartsObservation


class HeartsReferee(TrickReferee):
    series_type = Setup

    def _observe(
        self, dealt: Round, standing: Standing, seat: int, message: HeartsObservation
    ) -> None:
        super()._observe(dealt, standing, seat, message)
        message.passed.extend(sorted(dealt.passed(seat)))
        if not dealt.is_passing():
            game = dealt.position.game
            message.received.extend(sorted(dealt.passed((seat - game.pass_to) % game.seats)))
            message.leader = dealt.holder(members(game.deck)[0])
