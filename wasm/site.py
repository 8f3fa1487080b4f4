"""A static site: the server's page, with the engine in place of the server."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence

from facedown.engine.spec import GameSpec
from facedown.server.page import page_files
from facedown.wasm.bundle import WEB

# The server sends its policy as a header, which a file host would not.
_POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'"
)
_HEAD = f"""\
    <meta http-equiv="Content-Security-Policy" content="{_POLICY}">
    <meta name="facedown-engine" content="engine/engine.js">
"""


def build_site(games: Sequence[GameSpec], engine: Mapping[str, bytes]) -> dict[str, bytes]:
    boards = tuple(f"/games/{game.field}/" for game in games)
    files = {
        path.removeprefix("/"): file.read_bytes()
        for path, file in page_files().items()
        if path.startswith(boards) or not path.startswith("/games/")
    }
    files["index.html"] = files["index.html"].replace(
        b"    <title>", f"{_HEAD}    <title>".encode()
    )
    files |= {f"engine/{name}": data for name, data in engine.items()}
    return files | {"offline.js": _service_worker(files)}


def _service_worker(files: Mapping[str, bytes]) -> bytes:
    """A browser takes a new build when this script differs, so it has a digest of all."""
    digests = {name: b64encode(hashlib.sha256(files[name]).digest()).decode() for name in files}
    build = hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()[:16]
    # Half an upload must not be kept for good. But a host or the author may rewrite the page.
    exact = {n: f"sha256-{digests[n]}" if n.startswith("engine/") else "" for n in sorted(files)}
    head = f'const BUILD = "{build}";\nconst FILES = {json.dumps(exact)};\n\n'
    return head.encode() + (WEB / "offline.js").read_bytes()
