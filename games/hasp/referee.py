"""The referee of a whole match of Hasp."""

from facedown.engine.tricks.referee import TrickReferee
from facedown.engine.tricks.round import Round
from facedown.engine.tricks.series import Standing
from facedown.games.hasp.notation import FIRST_CARDS, NAMING
from facedown.games.hasp.options import Setup
from facedown.v1.hasp_pb2 import HaspObservation


class HaspReferee(TrickReferee):
    series_type = Setup

    def _observe(
        self, dealt: Round, standing: Standing, seat: int, message: HaspObservation
    ) -> None:
        super()._observe(dealt, standing, seat, message)
        if dealt.position.phase == NAMING:
            first = seat * dealt.position.game.tricks
            message.hand[:] = sorted(dealt.order[first : first + FIRST_CARDS])
