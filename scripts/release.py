"""Builds the sdist and a wheel from it into dist/, and plays the wheel in clean environments.

For each Python there is one environment with the lowest allowed dependencies that have wheels for
it, and one with the newest. Last, pip installs the committed HEAD from its git URL.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent
PACKAGE_FOLDERS = (  # noqa: SIM905
    "facedown proto base clients engine search games authoring server arena training wasm"
).split()
SOURCE_ONLY = (".pyx", ".pxd", ".pxi", ".h", ".md")
COMPILED = (".so", ".pyd")
AUDITWHEEL = ("--with", "patchelf", "--from", "auditwheel>=6.4", "auditwheel")
GENERATED_C = "facedown/wasm/sources.tar.xz"


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    if subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL).returncode:
        sys.exit(f"error: this step failed: {' '.join(map(str, command))}")


def program(environment: Path, name: str) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin") / name


def find_uv(scratch: Path) -> str | Path:
    """Only uv can resolve to the lowest versions."""
    if found := shutil.which("uv"):
        return found
    run(sys.executable, "-m", "venv", scratch / "uv")
    run(program(scratch / "uv", "pip"), "install", "--quiet", "uv")
    return program(scratch / "uv", "uv")


def copy_sources(target: Path) -> list[str]:
    """Copies what git tracks, so that nothing stale or private can reach a release."""
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    tracked = [name for name in listing.split("\0") if (ROOT / name).is_file()]
    for name in tracked:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    return tracked


def installed_name(source: str) -> str | None:
    """Where a tracked file belongs in the wheel, if anywhere."""
    folder, _, rest = source.partition("/")
    if folder not in PACKAGE_FOLDERS or source.startswith("clients/typescript/"):
        return None
    if source.endswith(SOURCE_ONLY):
        return None
    return {"facedown": source, "proto": rest}.get(folder, f"facedown/{source}")


def wheel_faults(names: list[str], tracked: list[str]) -> list[str]:
    expected = set(filter(None, map(installed_name, tracked)))
    expected.add(GENERATED_C)
    modules = {f"facedown/{name[:-4]}" for name in tracked if name.endswith(".pyx")}
    compiled = {name.partition(".")[0] for name in names if name.endswith(COMPILED)}
    strays = [
        name
        for name in names
        if name not in expected
        and not name.endswith("/")
        and not (name.endswith(COMPILED) and name.partition(".")[0] in modules)
        and not name.startswith("facedown/v1/")
        and not PurePosixPath(name).parts[0].endswith(".dist-info")
    ]
    lacking = sorted((expected - set(names)) | (modules - compiled))
    return [f"lacks {name}" for name in lacking] + [f"holds {name}" for name in strays]


def sdist_faults(names: list[str], tracked: list[str]) -> list[str]:
    made = ("PKG-INFO", "setup.cfg", "facedown.egg-info/")
    needed = tuple(f"{folder}/" for folder in (*PACKAGE_FOLDERS, "docs", "examples", "tests"))
    lacking = [name for name in tracked if name.startswith(needed) and name not in names]
    strays = [name for name in names if name not in tracked and not name.startswith(made)]
    return [f"lacks {name}" for name in lacking] + [f"holds {name}" for name in strays]


def refuse(archive: Path, faults: list[str]) -> None:
    if faults:
        sys.exit("\n".join(f"error: {archive.name} {fault}" for fault in faults))


def with_checkout_build(sdist: Path, target: Path) -> Path:
    """Unpacks it, with the C and the modules that the checkout has made of the same sources."""
    run(sys.executable, "run.py", "--version")
    shutil.unpack_archive(sdist, target)
    [source] = target.iterdir()
    # They must look newer than Cython's own declarations, which are yet to be installed.
    later = time.time() + 24 * 3600
    for made in (*ROOT.glob("build/cython"), *ROOT.glob("build/lib.*")):
        for file in Path(shutil.copytree(made, source / "build" / made.name)).rglob("*"):
            os.utime(file, (later, later))
    return source


def make_portable(uv: str | Path, wheel: Path) -> Path:
    """On Linux, gives it the widest manylinux tag that auditwheel finds it fit for."""
    if sys.platform != "linux":
        return wheel
    run(uv, "tool", "run", "-q", *AUDITWHEEL, "repair", "--wheel-dir", wheel.parent, wheel)
    wheel.unlink()
    [repaired] = wheel.parent.glob("*.whl")
    return repaired


def play(environment: Path) -> None:
    """Runs far from the checkout, where only the installed package can be imported."""
    folder = environment / "work"
    shutil.copytree(ROOT / "examples" / "positions", folder / "positions")
    run(program(environment, "python"), "-I", ROOT / "scripts/smoke.py", cwd=folder)


def release(pythons: list[str], quick: bool, reuse_build: bool, scratch: Path) -> None:
    uv = find_uv(scratch)
    tracked = copy_sources(scratch / "source")
    built = scratch / "dist"
    print("Building the sdist", flush=True)
    run(uv, "build", "-q", "--sdist", "--python", pythons[0], "-o", built, scratch / "source")
    [sdist] = built.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = [entry.name.partition("/")[2] for entry in archive if entry.isfile()]
    refuse(sdist, sdist_faults(names, tracked))
    source = with_checkout_build(sdist, scratch / "unpacked") if reuse_build else sdist

    for index, python in enumerate(pythons):
        print(f"Building a wheel from it for {python}", flush=True)
        run(uv, "build", "-q", "--wheel", "--python", python, "-o", built / str(index), source)
        [wheel] = (built / str(index)).glob("*.whl")
        wheel = make_portable(uv, wheel)
        with zipfile.ZipFile(wheel) as contents:
            refuse(wheel, wheel_faults(contents.namelist(), tracked))
        for resolution in ("lowest-direct", "highest"):
            print(f"Playing {wheel.name} with the {resolution} dependencies", flush=True)
            environment = scratch / f"{index}-{resolution}"
            run(uv, "venv", "-q", "--python", python, environment)
            install = [uv, "pip", "install", "-q", "--python", program(environment, "python")]
            # Naming the project's requirements makes them direct, and so subject to the resolution.
            install += [
                "--resolution",
                resolution,
                "--only-binary",
                ":all:",
                "-r",
                "pyproject.toml",
            ]
            run(*install, wheel)
            play(environment)

    if not quick:
        print("Playing an install from the git URL", flush=True)
        run(pythons[0], "-m", "venv", scratch / "git")
        run(program(scratch / "git", "pip"), "install", "--quiet", f"git+{ROOT.as_uri()}")
        play(scratch / "git")

    if reuse_build:
        print("Passed. A release is compiled afresh, so nothing goes to dist/")
        return
    (ROOT / "dist").mkdir(exist_ok=True)
    for archive_path in (sdist, *built.glob("*/*.whl")):
        print(f"Passed: {shutil.copy(archive_path, ROOT / 'dist')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="*", default=[sys.executable], help="default: this one")
    parser.add_argument("--quick", action="store_true", help="leave out the install from git")
    parser.add_argument(
        "--reuse-build",
        action="store_true",
        help="take the compiled modules from this checkout, and keep no archive",
    )
    arguments = parser.parse_args()
    pythons = [
        shutil.which(name) or parser.error(f"no such Python: {name}") for name in arguments.python
    ]
    with tempfile.TemporaryDirectory(prefix="facedown-release-") as scratch:
        paths = [str(Path(name).absolute()) for name in pythons]
        release(paths, arguments.quick, arguments.reuse_build, Path(scratch))


if __name__ == "__main__":
    main()
