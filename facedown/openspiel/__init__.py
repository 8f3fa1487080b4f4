"""Facedown's bots in OpenSpiel's `oh_hell`. It needs the extra `openspiel`."""

try:
    import pyspiel  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'OpenSpiel needs the extra "openspiel": in a checkout, pip install ".[openspiel]"',
        name=error.name,
    ) from None

from facedown.openspiel._bot import FacedownBot
from facedown.openspiel._states import to_observation

__all__ = ["FacedownBot", "to_observation"]
