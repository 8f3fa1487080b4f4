#!/usr/bin/env python3
"""Runs Facedown from this checkout. It first brings .venv and the build up to date.

python3 run.py COMMAND...          facedown COMMAND...; try --help
python3 run.py test [ARGUMENT...]  the tests; the arguments go to pytest
python3 run.py lint                the static checks
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("error: Facedown needs Python 3.11 or newer, and this is " + sys.version.split()[0])

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sysconfig
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
INSTALL = (PYTHON, "-m", "pip", "install", "--no-compile", "--prefer-binary")
STAMPS = VENV / "facedown-stamps"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
GROUPS = PROJECT["dependency-groups"]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def works(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True, input=b"").returncode == 0
    except OSError:
        return False


def require(*command: str | Path) -> None:
    """Runs a step of the setup, and shows its output only if it fails."""
    step = subprocess.run(command, cwd=ROOT, input=b"", capture_output=True)
    if step.returncode:
        say((step.stdout + step.stderr).decode(errors="replace"))
        sys.exit(f"error: this step failed: {shlex.join(map(str, command))}")


def once(name: str, inputs: object, step: Callable[[], None]) -> None:
    """Takes a step, unless it has already succeeded with the same inputs."""
    stamp, digest = STAMPS / name, hashlib.sha256(repr(inputs).encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    stamp.unlink(missing_ok=True)
    step()
    STAMPS.mkdir(exist_ok=True)
    stamp.write_text(digest)


def check_build_tools() -> None:
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("error: Python's C headers are missing. On Debian: apt install python3-dev")
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC")
    if compiler and not shutil.which(shlex.split(compiler)[0]):
        sys.exit(f"error: the C compiler {compiler} is missing. Install it, or name another in CC")


def create_environment() -> None:
    # One that uv made has no pip yet.
    if works(PYTHON, "-c", "import pip"):
        return
    check_build_tools()
    say(f"Creating {VENV}")
    shutil.rmtree(STAMPS, ignore_errors=True)
    for dead_link in PROGRAMS.glob("python*"):
        dead_link.unlink()
    require(sys.executable, "-m", "venv", VENV)


def install(name: str, requirements: list[str]) -> None:
    def step() -> None:
        say(f"Installing the {name} dependencies")
        require(*INSTALL, *requirements)

    once(name, requirements, step)


def install_if_available(requirement: str) -> None:
    """A package with no wheel for this platform is left out, and is tried again the next time."""
    stamp = STAMPS / hashlib.sha256(requirement.encode()).hexdigest()
    if stamp.exists():
        return
    say(f"Installing {requirement}")
    if works(*INSTALL, "--only-binary", ":all:", requirement):
        stamp.touch()
    else:
        say(f"Could not install a wheel of {requirement}, so the tests that need it will skip")


def build() -> None:
    """The files that call for a new build are those that uv watches."""

    def step() -> None:
        say("Compiling the engine; the first time takes a few minutes")
        require(*INSTALL, "--no-build-isolation", "--no-deps", "--editable", ROOT)

    inputs: list[object] = [ROOT]
    for key in PROJECT["tool"]["uv"]["cache-keys"]:
        if "env" in key:
            inputs.append(os.environ.get(key["env"]))
        else:
            inputs += [(path, path.read_bytes()) for path in sorted(ROOT.glob(key["file"]))]
    if not (ROOT / "facedown" / "v1" / "__init__.py").exists():
        (STAMPS / "build").unlink(missing_ok=True)
    once("build", inputs, step)


def hand_over(*command: str | Path) -> NoReturn:
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), *os.get_exec_path()])
    if os.name != "nt":
        os.execvp(command[0], command)
    # Windows cannot replace a process. The child gets Ctrl-C too, and decides what it means.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(arguments: list[str]) -> None:
    if not arguments:
        print(__doc__)
        return
    create_environment()
    install("main", PROJECT["build-system"]["requires"] + PROJECT["project"]["dependencies"])
    build()
    if arguments[0] not in ("test", "lint"):
        hand_over(PROGRAMS / "facedown", *arguments)
    os.chdir(ROOT)
    install("test", GROUPS["test"])
    for requirement in GROUPS["test-optional"]:
        install_if_available(requirement)
    if arguments[0] == "test":
        hand_over(PYTHON, "-m", "pytest", *arguments[1:])
    install("lint", GROUPS["lint"])
    hand_over("bash", ".ci/lint")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
