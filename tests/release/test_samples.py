"""The output that docs/playing.md shows is what its commands print."""

import re
import shlex
import subprocess
import sys

from tests.support import REPOSITORY

PAGE = (REPOSITORY / "docs/playing.md").read_text(encoding="utf-8")
ADVICE, REVIEW = re.findall(r"```sh\n([^`]*)```\n\n```text\n([^`]*)```", PAGE)


def output(command, folder, typed=""):
    program = [sys.executable, "-c", "from facedown._cli import main; main()"]
    arguments = program + shlex.split(command)[1:]
    done = subprocess.run(arguments, cwd=folder, input=typed, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_advice(tmp_path):
    command, shown = ADVICE
    typed = "".join(re.findall(r"> (.*\n)", shown))
    printed = output(f"{command} --data-dir .", tmp_path, typed)
    assert [part for part in shown.split("...\n") if part not in printed] == []


def test_the_review(tmp_path):
    commands, shown = REVIEW
    _, printed = (output(command, tmp_path) for command in commands.splitlines())
    assert printed == shown
