"""Fetches the pinned compiler, runtime and libraries from conda-forge, npm and PyPI, once."""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from facedown.errors import FailedPreconditionError

# These three go together: a Pyodide loads only what its own Emscripten built for its own Python.
PYODIDE = "0.29.3"
_CONDA = ("emscripten=4.0.9", "clang=21.1.8", "python=3.13", "pip")
_PYODIDE_SHA512 = (
    "22UBuhOJawj7vKUnS7/F3xK+515LJdjiMAHoCfuS6/PbHiOrSQVnYwDe+2sbVwiOZ3sMMexdXICew6NqOMQGgA=="
)
_PROTOBUF = "7.37.1"
_LIBRARIES = (f"protobuf=={_PROTOBUF}", "googleapis-common-protos==1.76.0", "cachetools==8.0.5")
_INSTALLERS = ("micromamba", "mamba", "conda")

# Python's headers are the same on every platform, but for what `configure` found out.
_FOUR_BYTES = "(?:SIZEOF|ALIGNOF)_(?:LONG|SIZE_T|VOID_P|UINTPTR_T|PTHREAD_T)"
_NATIVE_ONLY = r"HAVE_GCC_ASM_\w+|HAVE_\w+UINT128_T|PY_HAVE_PERF_TRAMPOLINE|WITH_MIMALLOC"

Say = Callable[[str], None]


def cache_folder() -> Path:
    chosen = os.environ.get("FACEDOWN_CACHE_DIR")
    return (Path(chosen).expanduser() if chosen else user_cache_path("facedown")).resolve() / "wasm"


class Toolchain:
    def __init__(self) -> None:
        self.id = hashlib.sha256(repr((PYODIDE, _CONDA, _LIBRARIES)).encode()).hexdigest()[:12]
        self.folder = cache_folder() / f"tools-{self.id}"
        self.headers = self.folder / "include"
        self.pyodide = self.folder / "package"
        self.libraries = self.folder / "libraries"
        self.protobuf_source = self.folder / f"protobuf-{_PROTOBUF}"
        self._conda = self.folder / "conda"
        self._stamp = self.folder / "installed"

    @property
    def is_installed(self) -> bool:
        return self._stamp.exists()

    def install(self, say: Say) -> None:
        if self.is_installed:
            return
        installer = _find_installer()
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder.with_suffix(".lock")):
            if self.is_installed:
                return
            say(f"Fetching Emscripten and Pyodide, once: 2 GB in {self.folder}")
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir()
            channel = ("--override-channels", "--channel", "conda-forge")
            _run(installer, "create", "--yes", "--prefix", self._conda, *channel, *_CONDA)
            self._fetch_pyodide()
            self._fetch_libraries()
            self._adapt_headers()
            self._stamp.touch()

    def run(self, program: str, *arguments: str | Path, stdin: bytes = b"") -> bytes:
        """One of its own programs, which no other Emscripten or Python of the user's may steer."""
        programs = self._conda / "bin"
        foreign = re.compile(r"EM(CC|SDK|_).*|PYTHON.*|LLVM|BINARYEN|NODE_JS|C(_INCLUDE_)?PATH")
        environment = {k: v for k, v in os.environ.items() if not foreign.fullmatch(k)}
        environment["PATH"] = os.pathsep.join([str(programs), *os.get_exec_path()])
        return _run(programs / program, *arguments, env=environment, cwd=self.folder, stdin=stdin)

    def _fetch_pyodide(self) -> None:
        self.run("npm", "pack", f"pyodide@{PYODIDE}")
        archive = self.folder / f"pyodide-{PYODIDE}.tgz"
        if hashlib.sha512(archive.read_bytes()).digest() != base64.b64decode(_PYODIDE_SHA512):
            raise FailedPreconditionError(f"npm's {archive.name} does not have the pinned checksum")
        self._unpack(archive)

    def _fetch_libraries(self) -> None:
        pure = ("--only-binary", ":all:", "--platform", "any", "--no-deps", "--no-compile")
        self.run("python", "-m", "pip", "install", *pure, "--target", self.libraries, *_LIBRARIES)
        self.run("python", "-m", "pip", "download", "--no-binary", "protobuf", _LIBRARIES[0])
        self._unpack(self.folder / f"protobuf-{_PROTOBUF}.tar.gz")

    def _unpack(self, archive: Path) -> None:
        with tarfile.open(archive) as contents:
            contents.extraction_filter = getattr(tarfile, "data_filter", None)
            contents.extractall(self.folder)
        archive.unlink()

    def _adapt_headers(self) -> None:
        shutil.copytree(self._conda / "include/python3.13", self.headers)
        config = self.headers / "pyconfig.h"
        text = re.sub(rf"(#define {_FOUR_BYTES}) 8", r"\1 4", config.read_text())
        config.write_text(re.sub(rf"#define (?:{_NATIVE_ONLY}) 1", "", text))


def _find_installer() -> str:
    if sys.platform == "win32":
        raise FailedPreconditionError("WebAssembly cannot be built on Windows itself: use WSL")
    if found := next(filter(None, map(shutil.which, _INSTALLERS)), None):
        return found
    raise FailedPreconditionError(
        "the compiler comes from conda-forge, so micromamba, mamba or conda must be on PATH. "
        'This installs the first: "${SHELL}" <(curl -L https://micro.mamba.pm/install.sh)'
    )


def _run(
    *command: str | Path,
    env: dict[str, str] | None = None,
    cwd: Path | None = None,
    stdin: bytes = b"",
) -> bytes:
    step = subprocess.run(command, input=stdin, capture_output=True, env=env, cwd=cwd)
    if step.returncode:
        said = (step.stderr or step.stdout).decode(errors="replace").strip().splitlines()
        raise FailedPreconditionError("\n".join([f"{Path(command[0]).name} failed:", *said[-20:]]))
    return step.stdout
