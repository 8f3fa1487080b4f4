"""Follows Spades at a real table."""

from facedown.engine.tricks.follower import TrickFollower
from facedown.games.spades.options import Setup
from facedown.games.spades.view import SpadesView


class SpadesFollower(TrickFollower[SpadesView]):
    series_type = Setup
    corrections = (*TrickFollower.corrections, "bags")
