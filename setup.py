"""Generates the messages, compiles the Cython, and installs every folder under `facedown`."""

import os
import runpy
import shutil
import sys
import sysconfig
import tarfile
from importlib import resources
from pathlib import Path

from Cython.Build import cythonize
from grpc_tools import protoc
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

FOLDERS = "base clients engine search games authoring server arena training wasm".split()  # noqa: SIM905
PXD_TREE = Path("build/pxd")
MESSAGES = Path("facedown/v1")
# FACEDOWN_BUILD=checked turns on bounds checks and the address and undefined-behaviour sanitizers.
CHECKED = os.environ.get("FACEDOWN_BUILD") == "checked"
SUFFIX = "-checked" if CHECKED else ""
CORES = min(os.cpu_count() or 1, 16)


def generate_messages() -> None:
    """Writes facedown/v1, with the .proto files beside the code for other languages to use."""
    protos = sorted(Path("proto").rglob("*.proto"))
    # protoc looks for its plugin on PATH, and this Python's environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    arguments = [
        "protoc",
        "-Iproto",
        f"-I{resources.files('grpc_tools') / '_proto'}",
        "--python_out=.",
        "--pyi_out=.",
        "--grpc_python_out=.",
        "--connectrpc_out=.",
        "--connectrpc_opt=protobuf=google",
        *(path.as_posix() for path in protos),
    ]
    if protoc.main(arguments) != 0:
        sys.exit("protoc failed")
    (MESSAGES / "__init__.py").write_text('"""Generated from proto/facedown/v1."""\n')
    for path in protos:
        shutil.copyfile(path, MESSAGES / path.name)


def sources(pattern: str) -> list[Path]:
    return sorted(
        path
        for folder in FOLDERS
        for path in Path(folder).rglob(pattern)
        if "node_modules" not in path.parts
    )


def dotted(path: Path) -> str:
    return ".".join(["facedown", *path.with_suffix("").parts])


def mirror_declarations() -> None:
    """Cython finds a cimport by its path, so it needs the .pxd files laid out as installed."""
    for copy in PXD_TREE.rglob("*.pxd"):
        if not copy.relative_to(PXD_TREE / "facedown").exists():
            copy.unlink()
    for source in sources("*.pxd"):
        copy = PXD_TREE / "facedown" / source
        copy.parent.mkdir(parents=True, exist_ok=True)
        for package in copy.relative_to(PXD_TREE).parents[:-1]:
            (PXD_TREE / package / "__init__.py").touch()
        if not copy.exists() or copy.read_bytes() != source.read_bytes():
            copy.write_bytes(source.read_bytes())


def may_include(source: Path, header: Path) -> bool:
    return header.parts[0] != "authoring" or source.parts[0] in ("authoring", "training")


def extensions() -> list[Extension]:
    shared = runpy.run_path("base/c_flags.py")
    flags = ["-O3", "-g0", *shared["ROUNDING_FLAGS"], "-fno-wrapv"]
    flags = ["/O2"] if sys.platform == "win32" else flags
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
    headers = sources("*.h")
    return [
        Extension(
            dotted(path),
            [path.as_posix()],
            include_dirs=list(shared["INCLUDE_FOLDERS"]),
            depends=[header.as_posix() for header in headers if may_include(path, header)],
            extra_compile_args=flags + (["-O1", "-g", *sanitizers] if CHECKED else []),
            extra_link_args=sanitizers,
        )
        for path in sources("*.pyx")
    ]


def archive_c(generated: dict[str, list[str]], target: Path) -> None:
    """`facedown site` compiles the same C to WebAssembly, where there may be no checkout."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(target, "w:xz", preset=3) as archive:
        for name, [source] in generated.items():
            archive.add(source, "/".join(name.split(".")[1:]) + ".c")
        for header in sources("*.h"):
            archive.add(header)


class BuildCython(build_ext):
    """Runs Cython only when there is something to compile, so an sdist holds no generated C."""

    def run(self) -> None:
        mirror_declarations()
        translated = cythonize(
            extensions(),
            build_dir=f"build/cython{SUFFIX}",
            include_path=[str(PXD_TREE)],
            nthreads=CORES,
            compiler_directives={
                "language_level": 3,
                "boundscheck": CHECKED,
                "initializedcheck": CHECKED,
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
                # Introspectable functions would be a third of the C compiler's work.
                "binding": False,
            },
        )
        generated = {module.name: module.sources for module in translated}
        for module in self.extensions:
            module.sources = generated[module.name]
        if self.editable_mode:
            # Installers offer a new temporary folder each time, where all would be compiled again.
            tag = f"{sysconfig.get_platform()}-{sys.implementation.cache_tag}"
            self.build_lib = f"build/{'checked/' if CHECKED else ''}lib.{tag}"
        else:
            archive_c(generated, Path(self.build_lib, "facedown/wasm/sources.tar.xz"))
        super().run()

    def copy_extensions_to_source(self) -> None:
        # The copy in place may be newer and still be the wrong one: checked, or not.
        self.force = True
        super().copy_extensions_to_source()


# Cython's worker processes import this file on platforms that do not fork.
if __name__ == "__main__":
    generate_messages()
    setup(
        packages=[".".join(path.parent.parts) for path in Path("facedown").rglob("__init__.py")]
        + [dotted(path.parent) for path in sources("__init__.py")],
        package_dir={"facedown": "facedown"} | {f"facedown.{name}": name for name in FOLDERS},
        package_data={
            "": ["*.pyi", "*.proto", "py.typed", "*.weights", "templates/*", "web/**/*"],
            "facedown.wasm": ["library.c"],
            "facedown._pyinstaller": ["*/*.py"],
        },
        exclude_package_data={"": ["*/node_modules/*", "*.md"]},
        include_package_data=False,
        ext_modules=extensions(),
        cmdclass={"build_ext": BuildCython},
        options={
            "build": {"build_base": "build/checked" if CHECKED else "build"},
            "build_ext": {"parallel": CORES},
        },
    )
