"""Generates the messages, compiles the Cython, and installs every folder under `facedown`."""

import os
import sys
from importlib import resources
from pathlib import Path

from Cython.Build import cythonize
from grpc_tools import protoc
from setuptools import Extension, setup

FOLDERS = ["engine", "search", "server", "clients", "arena"]
PXD_TREE = Path("build/pxd")
# FACEDOWN_BUILD=checked turns on bounds checks and the address and undefined-behaviour sanitizers.
CHECKED = os.environ.get("FACEDOWN_BUILD") == "checked"


def generate_messages() -> None:
    arguments = [
        "protoc",
        "-Iproto",
        f"-I{resources.files('grpc_tools') / '_proto'}",
        "--python_out=.",
        "--pyi_out=.",
        "--grpc_python_out=.",
        "--connectrpc_out=.",
        "--connectrpc_opt=protobuf=google",
        *sorted(path.as_posix() for path in Path("proto").rglob("*.proto")),
    ]
    if protoc.main(arguments) != 0:
        sys.exit("protoc failed")
    Path("facedown/v1/__init__.py").write_text('"""Generated from proto/facedown/v1."""\n')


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
    for source in sources("*.pxd"):
        copy = PXD_TREE / "facedown" / source
        copy.parent.mkdir(parents=True, exist_ok=True)
        for package in copy.relative_to(PXD_TREE).parents[:-1]:
            (PXD_TREE / package / "__init__.py").touch()
        if not copy.exists() or copy.read_bytes() != source.read_bytes():
            copy.write_bytes(source.read_bytes())


def extensions() -> list[Extension]:
    # Fused multiply-add rounds differently, and one seed must give one answer on every processor.
    flags = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]
    flags += [] if sys.platform == "win32" else ["-fno-math-errno", "-fno-wrapv"]
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
    modules = [
        Extension(
            dotted(path),
            [path.as_posix()],
            include_dirs=["engine"],
            depends=[header.as_posix() for header in sources("*.h")],
            extra_compile_args=flags + (["-O1", "-g", *sanitizers] if CHECKED else []),
            extra_link_args=sanitizers,
        )
        for path in sources("*.pyx")
    ]
    compiled: list[Extension] = cythonize(
        modules,
        build_dir="build/cython-checked" if CHECKED else "build/cython",
        include_path=[str(PXD_TREE)],
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "nonecheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    )
    return compiled


generate_messages()
mirror_declarations()
setup(
    packages=[".".join(path.parent.parts) for path in Path("facedown").rglob("__init__.py")]
    + [dotted(path.parent) for path in sources("__init__.py")],
    package_dir={"facedown": "facedown"} | {f"facedown.{folder}": folder for folder in FOLDERS},
    package_data={
        "": ["*.pyi", "py.typed", "*.weights", "templates/*"],
        "facedown.clients": ["web/**/*"],
    },
    include_package_data=False,
    ext_modules=extensions(),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
