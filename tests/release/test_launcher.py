"""The decisions of run.py. CI runs the whole of it, in a fresh clone."""

import importlib.util
import subprocess
import sys

import pytest

from tests.support import REPOSITORY


@pytest.fixture
def launcher(tmp_path):
    """run.py, in a checkout of its own."""
    for name in ("run.py", "pyproject.toml"):
        (tmp_path / name).write_bytes((REPOSITORY / name).read_bytes())
    spec = importlib.util.spec_from_file_location("launcher", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.VENV.mkdir()
    return module


def test_a_step_is_repeated_only_for_new_inputs_or_after_a_failure(launcher):
    taken = []
    for inputs in "aab":
        launcher.once("step", inputs, lambda inputs=inputs: taken.append(inputs))
    with pytest.raises(SystemExit):
        launcher.once("step", "c", sys.exit)
    launcher.once("step", "b", lambda: taken.append("b"))
    assert taken == ["a", "b", "b"]


def test_an_edit_to_compiled_code_rebuilds_and_one_to_python_does_not(launcher, monkeypatch):
    builds = []
    monkeypatch.setattr(launcher, "require", lambda *command: builds.append(command))

    def builds_after_writing(name):
        path = launcher.ROOT / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("edited")
        builds.clear()
        launcher.build()
        return bool(builds)

    assert builds_after_writing("facedown/v1/__init__.py")
    assert not builds_after_writing("engine/match.py")
    for name in ("engine/a/b.pyx", "engine/c.h", "search/d.pxd", "search/e.h", "proto/f.proto"):
        assert builds_after_writing(name)


def test_an_environment_without_pip_gets_one_and_keeps_its_files(launcher):
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", launcher.VENV])
    (launcher.VENV / "mine").touch()
    launcher.create_environment()
    assert launcher.works(*launcher.INSTALL, "--help")
    assert (launcher.VENV / "mine").exists()


def test_a_missing_compiler_is_named(launcher, monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc -pthread")
    with pytest.raises(SystemExit, match="no-such-cc"):
        launcher.check_build_tools()


def test_a_package_without_a_wheel_is_left_out(launcher, monkeypatch, capsys):
    monkeypatch.setattr(launcher, "works", lambda *command: "--only-binary" not in command)
    launcher.install_if_available("peer")
    assert "the tests that need it will skip" in capsys.readouterr().err


def test_without_arguments_it_explains_itself():
    usage = subprocess.check_output([sys.executable, REPOSITORY / "run.py"], text=True)
    assert "python3 run.py test" in usage


def test_the_build_group_repeats_the_build_requirements(launcher):
    assert launcher.GROUPS["build"] == launcher.PROJECT["build-system"]["requires"]
