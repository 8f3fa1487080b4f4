"""Checks the layers in pyproject.toml with import-linter, Cython's imports included.

import-linter reads only Python, and finds a module by its path. So it is given a copy of the
source, laid out as installed, in which each Cython module is a Python file of its imports.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = "base clients engine search games authoring server arena training wasm".split()  # noqa: SIM905
_IMPORT = re.compile(r"^ *((?:from [\w.]+ )?)c?import (\([^)]*\)|[\w ,.*]+$|[\w ,.*]+(?=#))", re.M)


def imports_only(cython: str) -> str:
    return "".join(f"{source}import {names}\n" for source, names in _IMPORT.findall(cython))


def lay_out(package: Path) -> None:
    for folder in ("facedown", *FOLDERS):
        for source in (ROOT / folder).rglob("*.p*"):
            if source.suffix not in (".py", ".pyx", ".pxd") or not source.stem.isidentifier():
                continue
            place = source.relative_to(ROOT / "facedown" if folder == "facedown" else ROOT)
            copy = package / place.with_suffix(".py")
            copy.parent.mkdir(parents=True, exist_ok=True)
            text = source.read_text(encoding="utf-8")
            with copy.open("a", encoding="utf-8") as file:
                file.write(text if source.suffix == ".py" else imports_only(text))


def check(tree: Path) -> int:
    shutil.copy(ROOT / "pyproject.toml", tree)
    return subprocess.call([Path(sysconfig.get_path("scripts"), "lint-imports")], cwd=tree)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(Path(scratch, "facedown"))
        sys.exit(check(Path(scratch)))
