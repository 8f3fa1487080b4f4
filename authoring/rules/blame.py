"""Turns a failure in the author's code into an error that gives their line and shows no card."""

import inspect
import traceback
from pathlib import Path
from types import FrameType
from typing import Any

from facedown.errors import RulesError


class MisuseError(Exception):
    """The rules asked the table for something impossible. Only `detail` may name a card."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason, self.detail = reason, detail


class TooLongError(MisuseError):
    """The game has passed a limit on its length."""


def rules_error(function: Any, error: BaseException, generator: Any = None) -> RulesError:
    """`function` is the rules or the policy. A `generator` that waits tells the line too."""
    place = place_of(function, error, generator)
    what = error.reason if isinstance(error, MisuseError) else f"it raised {type(error).__name__}"
    fault = RulesError(f"{function.__name__} failed at {Path(place[0]).name}:{place[1]}: {what}")
    fault.__cause__ = error
    return fault


def place_of(function: Any, error: BaseException | None, generator: Any = None) -> tuple[str, int]:
    """The innermost line that is in the function's own file."""
    code = inspect.unwrap(function).__code__
    frames: list[tuple[FrameType, int]] = []
    while frame := getattr(generator, "gi_frame", None):
        frames.append((frame, frame.f_lineno))
        generator = generator.gi_yieldfrom
    frames += traceback.walk_tb(error.__traceback__ if error else None)
    lines = [line for frame, line in frames if frame.f_code.co_filename == code.co_filename]
    return code.co_filename, lines[-1] if lines else code.co_firstlineno
