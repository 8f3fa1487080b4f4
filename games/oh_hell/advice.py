"""Follows Oh Hell at a real table."""

from facedown.engine.tricks.follower import TrickFollower
from facedown.games.oh_hell.options import Setup
from facedown.games.oh_hell.view import OhHellView


class OhHellFollower(TrickFollower[OhHellView]):
    series_type = Setup
