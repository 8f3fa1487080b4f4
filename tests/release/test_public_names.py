"""Whatever the user docs of the last release showed is still there."""

import runpy

import pytest

from tests.own.helpers import forget_games  # noqa: F401
from tests.support import REPOSITORY, require_module

script = runpy.run_path(str(REPOSITORY / "scripts/public_names.py"))
RELEASED = (REPOSITORY / ".ci/released-names.txt").read_text(encoding="utf-8").splitlines()


def test_every_released_name_is_kept():
    require_module("pyspiel")
    require_module("pettingzoo")
    assert script["broken"](RELEASED, script["offered"]()) == []


@pytest.mark.parametrize(
    ("changed", "is_kept"),
    [
        (lambda game, bot=None, *, seed=0, more=1: 0, True),
        (lambda game="hasp", bot=None, seed=0: 0, True),
        (lambda name, bot=None, *, seed=0: 0, False),
        (lambda game, *, bot=None, seed=0: 0, False),
        (lambda game, bot=None, *, seed=1: 0, False),
        (lambda game, bot=None: 0, False),
        (lambda game, bot=None, *, seed=0, more: 0, False),
    ],
)
def test_a_signature_may_only_grow(changed, is_kept):
    def facts(function):
        return ["call", *script["parameters"]("call", function)]

    released = facts(lambda game, bot=None, *, seed=0: 0)
    assert (script["broken"](released, facts(changed)) == []) == is_kept
