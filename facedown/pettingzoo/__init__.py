"""Facedown's games as PettingZoo environments. It needs the extra `pettingzoo`."""

from facedown.base.extras import require_extra

require_extra("pettingzoo", "pettingzoo")

from facedown.pettingzoo._arrays import actions, encode, layout, moves  # noqa: E402
from facedown.pettingzoo._env import env  # noqa: E402

__all__ = ["actions", "encode", "env", "layout", "moves"]
