"""Helpers for tests that need something beyond Facedown's own dependencies."""

import importlib
import os
import shutil
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent


def require_program(name: str, *other_names: str) -> str:
    """The path of a program, under the first of its names that is on PATH."""
    path = next(filter(None, map(shutil.which, (name, *other_names))), None)
    return path or missing(f"the program {name} is not installed")


def require_chromium() -> str:
    """The headless shell comes first, as it loads a page for half the cost."""
    return require_program(
        "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    )


def require_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        missing(f"the Python module {error.name} is not installed")


def missing(reason: str) -> NoReturn:
    """Skips the test, except in CI, where a skip would hide that it never runs."""
    __tracebackhide__ = True
    if os.environ.get("FACEDOWN_REQUIRE_PROGRAMS") == "1":
        pytest.fail(f"{reason}, and FACEDOWN_REQUIRE_PROGRAMS=1 requires it", pytrace=False)
    pytest.skip(reason, allow_module_level=True)
