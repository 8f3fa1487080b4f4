"""Compiles the C of the native build to WebAssembly: one library for each part of the engine.

A browser loads one library much sooner than dozens. `inside/libraries.py` imports from them.
"""

import re
import shlex
import tarfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from facedown.base.c_flags import INCLUDE_FOLDERS, ROUNDING_FLAGS
from facedown.base.cores import usable_cores
from facedown.errors import FailedPreconditionError
from facedown.wasm import cache
from facedown.wasm.toolchain import Say, Toolchain

CORE = "core"
AUTHORING = "authoring"

_HERE = Path(__file__).resolve().parent
_FLAGS = (
    "-O2",
    "-msimd128",
    "-fPIC",
    "-fvisibility=hidden",
    "-DNDEBUG",
    *ROUNDING_FLAGS,
    # What runs once, as a module is imported, is most of the code.
    "-DCYTHON_SMALL_CODE=__attribute__((cold,minsize))",
    "-DPyMODINIT_FUNC=PyObject*",
    "-w",
)
# At -O2 the link would call wasm-opt, and conda-forge's is too old for this Emscripten.
_LINK_FLAGS = ("-O1", "-g0", "-sSIDE_MODULE=2", "-sWASM_BIGINT", "-Wl,--strip-all")
# Pyodide has only this kind. A library that wants Emscripten's usual one does not load.
_LONGJMP = "-sSUPPORT_LONGJMP=wasm"


def part_of(path: str) -> str | None:
    """Which part a file of the package belongs to, if a browser needs it."""
    match path.split("/"):
        case ["games", game, _, *_]:
            return game
        case ["authoring", folder, *_]:
            return None if folder == "checking" else AUTHORING
        case ["errors.py" | "__init__.py"] | ["wasm", "__init__.py"] | ["wasm", "inside", _]:
            return CORE
        case ["base" | "engine" | "search" | "games" | "server" | "v1", folder, *_]:
            return None if folder == "databases" else CORE
    return None


def build_libraries(tools: Toolchain, parts: Iterable[str], say: Say) -> dict[str, Path]:
    sources = _read_sources()
    modules = {
        part: [name for name in sorted(sources) if name.endswith(".c") and part_of(name) == part]
        for part in parts
    }
    objects = {
        name: cache.place_for(f"{_symbol(name)}.o", tools.id, _FLAGS, *_with_headers(name, sources))
        for names in modules.values()
        for name in names
    }
    if stale := [name for name, place in objects.items() if not place.exists()]:
        say(f"Compiling {len(stale)} of {len(objects)} modules to WebAssembly")
        _compile_all(tools, sources, {name: objects[name] for name in stale})
    for place in objects.values():
        place.touch()
    return {
        part: _link(tools, part, {name: objects[name] for name in names})
        for part, names in modules.items()
    }


def build_protobuf(tools: Toolchain, say: Say) -> Path:
    """Its form in pure Python would take a third of the time to start, and slow every call."""
    root = tools.protobuf_source
    flags = ("-Os", "-fPIC", "-fvisibility=hidden", "-DNDEBUG", "-w", _LONGJMP)
    included = (root, root / "utf8_range")

    def make(target: Path) -> None:
        say("Compiling protobuf to WebAssembly")
        files = sorted(file for file in root.rglob("*.c") if "decode_fast" not in str(file))
        with TemporaryDirectory(prefix="facedown-") as scratch:
            objects = [Path(scratch, f"{number}.o") for number in range(len(files))]
            compile_one = _compiler(tools, flags, included)
            with ThreadPoolExecutor(usable_cores()) as pool:
                list(pool.map(compile_one, objects, files))
            export = "-sEXPORTED_FUNCTIONS=_PyInit__message"
            tools.run("emcc", *_LINK_FLAGS, _LONGJMP, export, *objects, "-o", target)

    return cache.fill(cache.place_for("protobuf.wasm", tools.id, flags, _LINK_FLAGS), make)


def _read_sources() -> dict[str, bytes]:
    """The C and the headers, by their paths. A wheel holds them, and a checkout has built them."""
    if (archived := _HERE / "sources.tar.xz").exists():
        with tarfile.open(archived) as archive:
            return {e.name: file.read() for e in archive if (file := archive.extractfile(e))}
    root, files = _HERE.parent, {}
    for folder in ("engine", "search", "games", "authoring"):
        for header in (root / folder).rglob("*.h"):
            files[header.relative_to(root).as_posix()] = header
        for module in (root / folder).rglob("*.pyx"):
            name = module.relative_to(root).with_suffix(".c").as_posix()
            files[name] = root / "build/cython" / name
    if not files or not all(file.exists() for file in files.values()):
        raise FailedPreconditionError("the engine's C is missing: install Facedown again")
    return {name: file.read_bytes() for name, file in files.items()}


def _with_headers(name: str, sources: Mapping[str, bytes]) -> list[bytes]:
    """So that a change to a header compiles only the modules that include it."""
    names = [name]
    for each in names:
        for included in re.findall(rb'#include "(.+?)"', sources[each]):
            paths = (f"{folder}/{included.decode()}" for folder in INCLUDE_FOLDERS)
            names += [path for path in paths if path in sources and path not in names]
    return [sources[each] for each in names]


def _symbol(name: str) -> str:
    return name.removesuffix(".c").replace("/", "__")


def _compiler(
    tools: Toolchain, flags: Iterable[str], included: Iterable[Path]
) -> Callable[..., bytes]:
    """It takes a target and a source. Going through emcc would add a third of a second to each."""
    all_flags = shlex.split(tools.run("emcc", *flags, "--cflags").decode())
    folders = (f"-I{folder}" for folder in (tools.headers, *included))
    return partial(tools.run, "clang", *all_flags, *folders, "-c", "-o")


def _compile_all(tools: Toolchain, sources: Mapping[str, bytes], to: Mapping[str, Path]) -> None:
    with TemporaryDirectory(prefix="facedown-") as scratch:
        root = Path(scratch)
        for name, text in sources.items():
            if name in to or name.endswith(".h"):
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(text)
        flags = (*_FLAGS, f"-ffile-prefix-map={root}/=")
        compile_to = _compiler(tools, flags, [root / folder for folder in INCLUDE_FOLDERS])

        def compile_one(name: str) -> None:
            # Several packages have a module called `rules`.
            rename = f"-DPyInit_{Path(name).stem}={_symbol(name)}"
            cache.fill(to[name], lambda target: compile_to(target, root / name, rename))

        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(compile_one, to))


def _link(tools: Toolchain, part: str, objects: Mapping[str, Path]) -> Path:
    entry = f"PyInit__facedown_{part}"
    listing = " ".join(
        f'MODULE({_symbol(name)}, "facedown.{name[:-2].replace("/", ".")}")' for name in objects
    )
    stub = _HERE / "library.c"
    flags = [*_FLAGS, *_LINK_FLAGS, f"-DENTRY={entry}", f"-DMODULES={listing}"]
    flags.append(f"-sEXPORTED_FUNCTIONS=_{entry}")
    names = [place.name for place in objects.values()]
    return cache.fill(
        cache.place_for(f"{part}.wasm", flags, stub.read_bytes(), names),
        partial(tools.run, "emcc", *flags, f"-I{tools.headers}", stub, *objects.values(), "-o"),
    )
