"""The release script notices what an archive lacks, and what it should not hold."""

import runpy

import pytest

from tests.support import REPOSITORY

release = runpy.run_path(str(REPOSITORY / "scripts/release.py"))

TRACKED = [
    "README.md",
    "clients/typescript/package.json",
    "clients/web/index.html",
    "engine/game.pxd",
    "engine/game.pyx",
    "facedown/py.typed",
    "games/hasp/web/game.js",
    "proto/facedown/v1/game.proto",
    "games/hasp/policy.weights",
]
WHEEL = [
    "facedown-1.dist-info/RECORD",
    "facedown/clients/web/index.html",
    "facedown/engine/game.cpython-311-x86_64-linux-gnu.so",
    "facedown/py.typed",
    "facedown/games/hasp/policy.weights",
    "facedown/games/hasp/web/game.js",
    "facedown/v1/game.proto",
    "facedown/wasm/sources.tar.xz",
]


def test_a_whole_wheel_passes():
    assert release["wheel_faults"]([*WHEEL, "facedown/v1/game_pb2.py"], TRACKED) == []


@pytest.mark.parametrize("name", WHEEL[1:])
def test_a_wheel_that_lacks_a_file_is_refused(name):
    [fault] = release["wheel_faults"]([other for other in WHEEL if other != name], TRACKED)
    assert fault.startswith(f"lacks {name.partition('.')[0]}")


@pytest.mark.parametrize(
    "name",
    ["engine/__init__.py", "facedown/engine/game.c", "facedown/clients/web/node_modules/a.js"],
)
def test_a_wheel_with_a_stray_file_is_refused(name):
    assert release["wheel_faults"]([*WHEEL, name], TRACKED) == [f"holds {name}"]


def test_an_sdist_holds_the_sources_and_nothing_untracked():
    assert release["sdist_faults"]([*TRACKED, "PKG-INFO"], TRACKED) == []
    faults = release["sdist_faults"]([*TRACKED[:-1], "build/game.c"], TRACKED)
    assert faults == ["lacks games/hasp/policy.weights", "holds build/game.c"]
