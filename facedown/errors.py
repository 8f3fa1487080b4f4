"""The errors, which `facedown` itself also offers."""

from facedown.base.errors import *  # noqa: F403
