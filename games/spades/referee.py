"""The referee of a whole match of Spades."""

from facedown.engine.tricks.referee import TrickReferee
from facedown.games.spades.options import Setup


class SpadesReferee(TrickReferee):
    series_type = Setup
