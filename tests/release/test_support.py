"""A missing program skips a test on a newcomer's machine, and fails it in CI."""

import sys

import pytest

from tests.support import require_module, require_program


@pytest.mark.parametrize("require", [require_program, require_module])
@pytest.mark.parametrize(
    ("required", "outcome"), [("", pytest.skip.Exception), ("1", pytest.fail.Exception)]
)
def test_what_is_missing_is_named(monkeypatch, require, required, outcome):
    monkeypatch.setenv("FACEDOWN_REQUIRE_PROGRAMS", required)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="no_such") as raised:
        require("no_such_thing")
    assert raised.type is outcome


def test_what_is_there_is_returned():
    assert require_program("no_such_thing", sys.executable) == sys.executable
    assert require_module("sys") is sys
