"""Facedown's bots in OpenSpiel's games. It needs the extra `openspiel`."""

from facedown.base.extras import require_extra

require_extra("pyspiel", "openspiel")

from facedown.openspiel._bot import FacedownBot, to_observation  # noqa: E402

__all__ = ["FacedownBot", "to_observation"]
