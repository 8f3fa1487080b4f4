"""The installed version. It is written once, in pyproject.toml."""

from importlib.metadata import version

__version__ = version("facedown")
