"""What the build has made, by a digest of what it was made from."""

import hashlib
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from facedown.wasm.toolchain import cache_folder

_KEPT_SECONDS = 30 * 24 * 3600


def place_for(name: str, *inputs: object) -> Path:
    digest = hashlib.sha256()
    for part in inputs:
        digest.update(hashlib.sha256(part if type(part) is bytes else repr(part).encode()).digest())
    return cache_folder() / "made" / f"{digest.hexdigest()[:20]}-{name}"


def fill(place: Path, make: Callable[[Path], object]) -> Path:
    """`make` writes a draft, so that a build that is killed, or a second one, sees no half file."""
    if not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        draft = place.with_name(f"draft-{secrets.token_hex(4)}-{place.name}")
        make(draft)
        draft.replace(place)
    place.touch()
    return place


def forget_unused() -> None:
    for file in (cache_folder() / "made").glob("*"):
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()
