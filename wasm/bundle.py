"""The engine's folder: its scripts, its packs, and the manifest that names them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from facedown.base.version import __version__
from facedown.engine.spec import GameSpec
from facedown.errors import FailedPreconditionError, InvalidArgumentError
from facedown.wasm import cache, packs
from facedown.wasm.compiler import AUTHORING, CORE, build_libraries, build_protobuf
from facedown.wasm.output import temporary_copy
from facedown.wasm.own_files import OwnFiles
from facedown.wasm.toolchain import PYODIDE, Say, Toolchain

WEB = Path(__file__).with_name("web")
_SCRIPTS = ("engine.js", "files.js", "storage.js", "worker.js")


def build_engine(
    games: Sequence[GameSpec], own: OwnFiles, say: Say, *, takes_more: bool
) -> dict[str, bytes]:
    """Its files. One that `takes_more` can be given a user's games as it starts."""
    tools = Toolchain()
    tools.install(say)
    built_in = [game.id for game in games if not game.supervised]
    parts = [CORE, *built_in, *([AUTHORING] if own.load or takes_more else [])]
    made = {"runtime": packs.runtime_pack(tools, build_protobuf(tools, say))}
    for part, library in build_libraries(tools, parts, say).items():
        made[part] = packs.part_pack(tools, part, library)
    if own.files:
        made["own"] = packs.pack({f"~/{name}": f.read_bytes() for name, f in own.files.items()})
    networks = packs.network_packs(built_in)
    cache.forget_unused()

    files = {_file_name(name, data): data for name, data in (made | networks).items()}
    files |= {name: (WEB / name).read_bytes() for name in _SCRIPTS}
    # Not every host knows the type of .mjs.
    files["pyodide.js"] = _self_contained(tools.pyodide / "pyodide.mjs")
    files["pyodide.asm.js"] = _self_contained(tools.pyodide / "pyodide.asm.js")
    files["package.json"] = b'{ "type": "module" }\n'
    files["NOTICE.txt"] = _notice(tools)
    files["manifest.js"] = _manifest(built_in, own, made, networks).encode()
    if own.load:
        _try_out(tools, files)
    return files


def _file_name(pack: str, data: bytes) -> str:
    """A new name for new contents, so that no cache can mix two builds."""
    return f"{pack.replace('/', '-')}.{hashlib.sha256(data).hexdigest()[:10]}.pack"


def _manifest(
    games: Sequence[str], own: OwnFiles, parts: packs.Files, networks: packs.Files
) -> str:
    def url(name: str) -> str:
        return f'new URL("./{name}", import.meta.url)'

    def listed(made: packs.Files) -> Iterator[str]:
        for name, data in made.items():
            file = _file_name(name, data)
            yield f'    "{name}": {{ name: "{file}", url: {url(file)}, size: {len(data)} }},'

    lines = [
        "// Written by Facedown. A bundler finds the engine's files by these URLs.",
        "export default {",
        f"  games: {json.dumps(games)},",
        f"  load: {json.dumps(own.load)},",
        f"  weights: {json.dumps(own.weights)},",
        f"  worker: {url('worker.js')},",
        f"  loader: {url('pyodide.js')},",
        f"  glue: {url('pyodide.asm.js')},",
        "  packs: {",
        *listed(parts),
        "  },",
        "  networks: {",
        *listed(networks),
        "  },",
        "};",
    ]
    return "\n".join(lines) + "\n"


def _self_contained(script: Path) -> bytes:
    """Vite's development server refuses a script that names a package which is not installed."""
    code = script.read_bytes().partition(b"//# sourceMappingURL=")[0]
    return code.replace(b'import("ws")', b"null")


def _notice(tools: Toolchain) -> bytes:
    head = (
        f"Facedown {__version__} is under the Apache License 2.0. This folder also holds:\n\n"
        f"Pyodide {PYODIDE}, under the Mozilla Public License 2.0. Its source, and that of the\n"
        "libraries built into it: https://github.com/pyodide/pyodide\n"
        'In its two scripts, `import("ws")` is replaced by `null`.\n'
        "Python, under the PSF License: https://docs.python.org/3/license.html\n"
    )
    licences = sorted(tools.libraries.glob("*.dist-info/**/LICENSE*"))
    texts = (
        f"\n{file.relative_to(tools.libraries).parts[0].removesuffix('.dist-info')}:\n\n".encode()
        + file.read_bytes()
        for file in licences
    )
    return head.encode() + b"".join(texts)


def _try_out(tools: Toolchain, files: dict[str, bytes]) -> None:
    """A game may need what a browser lacks. Its author should hear that before a player does."""
    with temporary_copy(files) as folder:
        trial = ("--input-type=module", "-", (folder / "engine.js").as_uri())
        said = tools.run("node", *trial, stdin=(WEB / "trial.js").read_bytes())
    fault = said.decode(errors="replace").strip()
    if fault.startswith("the engine cannot start"):
        raise FailedPreconditionError(fault)
    if fault:
        reason = (
            f"this does not run in a browser: {fault}\nA game has most of the standard library "
            "there, its own modules, and the files beside them that they name"
        )
        raise InvalidArgumentError(reason, "--load")
