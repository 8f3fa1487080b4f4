import sys

import pytest

from facedown._cli import main


@pytest.fixture
def cli(monkeypatch, capfd, tmp_path):
    """Runs the command in this process, in an empty folder: the exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["facedown", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return run
