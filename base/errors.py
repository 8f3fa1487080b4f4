"""Stored pickles of errors name this module. Code imports `facedown.errors`."""

from facedown.errors import *  # noqa: F403
