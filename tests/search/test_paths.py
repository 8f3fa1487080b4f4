"""One seed gives one answer on every processor, and each feature is used only where it exists."""

import json
import os
import platform
import subprocess
import sys

import pytest

import facedown
from facedown.engine.game import cpu_features
from tests.engine.playing import VARIANTS, positions
from tests.support import REPOSITORY, require_program

DISABLE, PORTABLE = "FACEDOWN_DISABLE_CPU_FEATURES", "FACEDOWN_PORTABLE"
ANSWER_ALL = """
import json, sys
from facedown import best_move as think
from facedown.engine.game import cpu_features
answers = [
    [
        (c.move, c.visits, c.value)
        for bot, n in (("ismcts", 2000), ("expert", 60))
        for c in think(p, bot, iterations=n, seed=1).candidates
    ]
    for p in json.load(sys.stdin)
]
print(json.dumps([cpu_features(), answers]))
"""
on_x86_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="it emulates from x86 Linux"
)


def run(*command, text="", **variables):
    environment = {k: v for k, v in os.environ.items() if k not in (DISABLE, PORTABLE)} | variables
    done = subprocess.run(command, input=text, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def search():
    """Every game's searches, in a new process: its features and its answers."""
    sample = []
    for game, variants in VARIANTS.items():
        for rules in (variants[0], variants[-1]):
            found = [p for p in positions(game, rules, 1) if len(facedown.legal_moves(p)) > 1]
            sample += found[:: len(found) // 3 + 1]

    def search(*emulator, step=1, **variables):
        command = [*emulator, sys.executable, "-c", ANSWER_ALL]
        return json.loads(run(*command, text=json.dumps(sample[::step]), **variables).stdout)

    return search


@pytest.fixture(scope="module")
def native(search):
    return search()


@pytest.mark.parametrize("feature", cpu_features())
def test_doing_without_one_feature_changes_no_answer(feature, search, native):
    gone = {feature, "avx2"} if feature == "sse2" else {feature}
    assert search(**{DISABLE: feature}) == [[f for f in native[0] if f not in gone], native[1]]


def test_the_portable_code_gives_the_same_answers(search, native):
    assert search(**{PORTABLE: "1"}) == [[], native[1]]


@on_x86_linux
def test_this_build_runs_on_a_processor_without_the_features(search, native):
    emulator = require_program("qemu-x86_64")
    assert search(emulator, "-cpu", "core2duo", step=4) == [["sse2"], native[1][::4]]


def test_the_variable_is_read_as_people_type_it_and_an_unknown_name_is_pointed_out():
    code = "from facedown.engine.game import cpu_features; print(*cpu_features())"
    done = run(sys.executable, "-c", code, **{DISABLE: " BMI2 , Avx2;neon sse"})
    assert not {"bmi2", "avx2", "neon"} & set(done.stdout.split())
    assert "sse is not one of popcnt, bmi2, sse2, avx2, neon" in done.stderr


def build(folder, compiler, *flags):
    includes = [f"-I{REPOSITORY / name}" for name in ("engine", "search")]
    source, program = REPOSITORY / "tests/engine/paths.c", folder / "paths"
    flags = ["-O1", "-ffp-contract=off", "-Wall", "-Werror", *includes, *flags]
    run(require_program(compiler), *flags, source, "-o", program)
    return program


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("paths"), "cc")


@pytest.fixture(scope="module")
def digest(program):
    return run(program, **{PORTABLE: "1"}).stdout.strip()


@on_x86_linux
@pytest.mark.parametrize(
    ("processor", "features"),
    [
        ("core2duo", "sse2"),
        ("Nehalem", "popcnt sse2"),
        ("Haswell", "popcnt bmi2 sse2 avx2"),
        ("Haswell,-xsave", "popcnt bmi2 sse2"),
        ("EPYC-Rome", "popcnt sse2 avx2"),
        ("EPYC-Milan", "popcnt bmi2 sse2 avx2"),
    ],
)
def test_each_processor_gets_the_features_that_suit_it(processor, features, program, digest):
    emulator = require_program("qemu-x86_64")
    assert run(emulator, "-cpu", processor, program).stdout == f"{features} {digest}\n"


@on_x86_linux
def test_arm_gives_the_same_answers_with_neon_and_without(tmp_path, digest):
    command = require_program("qemu-aarch64"), build(tmp_path, "aarch64-linux-gnu-gcc", "-static")
    assert run(*command).stdout == f"neon {digest}\n"
    assert run(*command, **{DISABLE: "neon"}).stdout == f"{digest}\n"
