"""The referee of Oh Hell."""

from facedown.engine.tricks.referee import TrickReferee
from facedown.games.oh_hell.options import Setup


class OhHellReferee(TrickReferee):
    series_type = Setup

    def _deal_event(self) -> str:
        return super()._deal_event() if self._series.rules.schedule else "deal"
