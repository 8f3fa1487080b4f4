"""Builds the WebAssembly with the real commands, and calls it in Node."""

import itertools
import json
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from facedown.wasm.toolchain import Toolchain
from tests.support import missing, require_program

# Optimising Python's own code takes as long as starting it, and most engines end before it pays.
UNOPTIMISED = ("--no-wasm-tier-up", "--no-wasm-dynamic-tiering")


def require_toolchain():
    """A test should not fetch two gigabytes unasked."""
    if not Toolchain().is_installed:
        missing("the WebAssembly toolchain is not fetched: run facedown wasm --out build/engine")


def build(*arguments):
    """Runs `facedown site` or `facedown wasm`."""
    require_toolchain()
    command = [Path(sys.executable).with_name("facedown"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


class RefusedError(Exception):
    """Its argument is the error, as the Connect protocol has it."""


class Local:
    def __init__(self, process):
        self._process = process
        self._ids = itertools.count(1)
        self._heard = defaultdict(list)

    def begin(self, method, request):
        self._tell(id=(call := next(self._ids)), method=method, request=request)
        return call

    def cancel(self, call):
        self._tell(cancel=call)

    def has_news(self, call):
        return bool(self._heard[call])

    def answers(self, call):
        while True:
            while not self._heard[call]:
                line = json.loads(self._process.stdout.readline())
                self._heard[line["id"]].append(line)
            if "answer" in (line := self._heard[call].pop(0)):
                yield line["answer"]
            elif line["end"]:
                raise RefusedError(line["end"])
            else:
                return

    def __call__(self, method, **request):
        [answer] = self.answers(self.begin(method, request))
        return answer

    def _tell(self, **order):
        print(json.dumps(order), file=self._process.stdin, flush=True)


@contextmanager
def local_engine(folder, flags=UNOPTIMISED, **options):
    """`flags` are for Node. Paths among the options are given as URLs."""
    given = json.dumps(options, default=Path.as_uri)
    bridge = Path(__file__).with_name("bridge.js")
    command = [require_program("node"), *flags, bridge, (folder / "engine.js").as_uri(), given]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:
        yield Local(node)


@contextmanager
def file_host(folder):
    """Python's own file server, which sends no special header and compresses nothing."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.shutdown()
