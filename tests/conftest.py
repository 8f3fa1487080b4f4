"""Real servers on loopback, and the command line, for every test folder."""

import io
import os
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

import facedown
from facedown._cli import main
from facedown.server.app import running
from facedown.server.settings import Settings

_forks = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=lambda: _forks.append(True))


@pytest.fixture(autouse=True)
def _never_fork():
    """After gRPC has run, a fork goes wrong about once in fifty. This makes it fail each time."""
    yield
    forked, _forks[:] = bool(_forks), []
    assert not forked, "the test forked: use subprocess without preexec_fn, or a spawned process"


def _settings(data_dir, **changes):
    defaults = {"port": 0, "http_port": 0, "cores": 2, "grace_seconds": 0, "data_dir": data_dir}
    return Settings(**defaults | changes)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A shared server, at `server.address` for gRPC and `server.http_url` for HTTP."""
    with running(_settings(tmp_path_factory.mktemp("data"))) as server:
        yield server


@pytest.fixture(scope="session")
def client(server):
    with facedown.Client(server.address) as client:
        yield client


@pytest.fixture
def start_server(tmp_path):
    """Starts a server for this test alone. It takes the fields of `Settings`."""
    with ExitStack() as stack:

        def start(data_dir=tmp_path / "data", **changes):
            return stack.enter_context(running(_settings(data_dir, **changes)))

        yield start


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the `facedown` command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["facedown", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=ended.value.code, out=out, err=err)

    return run
