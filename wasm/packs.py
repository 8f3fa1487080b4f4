"""Packs what a browser downloads. A pack is a gzipped tar, so its size depends on no host.

Python goes as bytecode, since compiling it would take most of the time to start.
"""

import gzip
import io
import marshal
import tarfile
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

import facedown.errors
from facedown.base.version import __version__
from facedown.errors import InvalidArgumentError
from facedown.wasm import cache
from facedown.wasm.compiler import CORE, part_of
from facedown.wasm.toolchain import Toolchain

Files = Mapping[str, bytes]

_BYTECODE = Path(__file__).with_name("bytecode.py")

# No game's rules want these, and most could not work in a browser.
_STDLIB_LEFT_OUT = frozenset(
    """
    _markupbase _osx_support _pydatetime _pydecimal _pyio _pyrepl
    antigravity bdb cProfile cmd compileall
    ctypes curses dbm doctest email ftplib html http idlelib imaplib mailbox mimetypes modulefinder
    multiprocessing netrc nturl2path optparse pdb pickletools plistlib poplib profile pstats pyclbr
    pydoc smtplib socketserver tabnanny trace unittest wave wsgiref xml xmlrpc zipapp zoneinfo
    """.split()  # noqa: SIM905
)
_STDLIB_PARTS_LEFT_OUT = (
    "asyncio/proactor",
    "asyncio/windows",
    "concurrent/futures/process",
    "importlib/_bootstrap",
    "importlib/metadata",
    "logging/config",
    "logging/handlers",
    "urllib/r",
)
_ENCODINGS = ("__init__", "aliases", "ascii", "cp437", "cp1252", "idna", "latin_1", "punycode")
_PROTOBUF_LEFT_OUT = {"compiler", "testdata", "util"}
_RPC = ("code_pb2", "error_details_pb2", "status_pb2")

# The rest of the library goes as bare source, which is half the size.
_STDLIB_AT_START = frozenset(
    """
    __future__ _colorize _compat_pickle _compression _opcode_metadata _pyodide _weakrefset ast
    _sysconfigdata__emscripten_wasm32-emscripten asyncio base64 bisect bz2 calendar collections
    concurrent contextlib contextvars copy copyreg dataclasses datetime decimal difflib dis
    encodings enum fnmatch fractions functools glob hashlib heapq hmac importlib inspect json
    keyword linecache locale logging numbers opcode operator pathlib pickle pyodide queue random re
    reprlib secrets selectors shutil signal socket statistics string struct subprocess sysconfig
    tempfile textwrap threading token tokenize traceback types typing uuid warnings weakref zipfile
    """.split()  # noqa: SIM905
)


def runtime_pack(tools: Toolchain, protobuf: Path) -> bytes:
    """Python and the libraries: all that is not Facedown's."""

    def make(target: Path) -> None:
        with zipfile.ZipFile(tools.pyodide / "python_stdlib.zip") as whole:
            kept = {name: whole.read(name) for name in whole.namelist() if _is_kept(name)}
        early = {name: kept.pop(name) for name in list(kept) if _top(name) in _STDLIB_AT_START}
        modules = _prepared(tools, early, "bare bytecode") | _prepared(tools, kept, "bare source")
        stdlib = io.BytesIO()
        with zipfile.ZipFile(stdlib, "w") as archive:
            for name, data in sorted(modules.items()):
                archive.writestr(zipfile.ZipInfo(name), data)
        files = _prepared(tools, _library_files(tools), "bare bytecode")
        files["google/_upb/_message.so"] = protobuf.read_bytes()
        files["pyodide/pyodide.asm.wasm"] = (tools.pyodide / "pyodide.asm.wasm").read_bytes()
        files["pyodide/python_stdlib.zip"] = stdlib.getvalue()
        target.write_bytes(pack(files))

    place = cache.place_for("runtime.pack", tools.id, *_method(), protobuf.name)
    return cache.fill(place, make).read_bytes()


def part_pack(tools: Toolchain, part: str, library: Path) -> bytes:
    files = {
        f"facedown/{name}": file.read_bytes()
        for name, file in _package_files().items()
        if part_of(name) == part and file.suffix == ".py"
    }
    files[f"_facedown_{part}.so"] = library.read_bytes()
    if part == CORE:
        # Nothing is installed there, so there is no metadata to read it from.
        files["facedown/base/version.py"] = f"__version__ = {__version__!r}".encode()
    place = cache.place_for(f"{part}.pack", tools.id, *_method(), list(files), *files.values())
    return cache.fill(
        place, lambda target: target.write_bytes(pack(_prepared(tools, files, "bytecode")))
    ).read_bytes()


def network_packs(games: Collection[str]) -> dict[str, bytes]:
    """By labels such as `hasp/four`. Each is apart, since a match needs only one."""
    return {
        f"{file.parent.name}/{file.stem}": pack({f"facedown/{name}": file.read_bytes()}, level=0)
        for name, file in _package_files().items()
        if file.suffix == ".weights" and part_of(name) in games
    }


def pack(files: Files, level: int = 9) -> bytes:
    """The same files give the same bytes."""
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            try:
                archive.addfile(entry, io.BytesIO(data))
            except ValueError:
                raise InvalidArgumentError(f"the path {name} is too long: shorten it") from None
    return gzip.compress(tar.getvalue(), level, mtime=0)


def _method() -> list[bytes]:
    """A pack is made again when the way to make it changes."""
    return [Path(__file__).read_bytes(), _BYTECODE.read_bytes()]


def _prepared(tools: Toolchain, files: Files, form: str) -> dict[str, bytes]:
    given = marshal.dumps(dict(files))
    made = tools.run("python", "-I", "-X", "no_debug_ranges", _BYTECODE, form, stdin=given)
    return dict(marshal.loads(made))


def _top(name: str) -> str:
    return name.removesuffix(".py").partition("/")[0]


def _is_kept(name: str) -> bool:
    if _top(name) == "encodings":
        encoding = Path(name).stem
        return encoding in _ENCODINGS or encoding.startswith(("utf_", "unicode_", "raw_"))
    is_unwanted = _top(name) in _STDLIB_LEFT_OUT or name.startswith(_STDLIB_PARTS_LEFT_OUT)
    return name.endswith(".py") and not is_unwanted


def _package_files() -> dict[str, Path]:
    """By their paths as installed. In a checkout, most folders lie beside the package."""
    package, root = Path(facedown.errors.__file__).parent, Path(__file__).parent.parent
    files = {file.name: file for file in package.glob("*.py")}
    files |= {f"v1/{file.name}": file for file in package.glob("v1/*.py") if _is_message(file)}
    for folder in ("base", "engine", "search", "games", "authoring", "server", "wasm"):
        for file in (root / folder).rglob("*"):
            if file.suffix in (".py", ".weights"):
                files[file.relative_to(root).as_posix()] = file
    return dict(sorted(files.items()))


def _is_message(file: Path) -> bool:
    return file.stem.endswith(("_pb2", "__init__"))


def _library_files(tools: Toolchain) -> dict[str, bytes]:
    root = tools.libraries
    protobuf = root.glob("google/protobuf/**/*.py")
    files = [
        *root.glob("cachetools/*.py"),
        *(file for file in protobuf if not {file.parent.name, file.stem} & _PROTOBUF_LEFT_OUT),
        *(root / f"google/rpc/{name}.py" for name in _RPC),
    ]
    found = {file.relative_to(root).as_posix(): file.read_bytes() for file in files}
    # It is always imported, but is used only if the compiled form fails to load. That should show.
    return found | {"google/protobuf/internal/python_message.py": b""}
