"""Independent streams of luck from one seed."""

import hashlib

from facedown.engine.spec import View


def derive(seed: int, purpose: str) -> int:
    digest = hashlib.blake2b(f"{seed}/{purpose}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def luck_of(view: View) -> int:
    """For a move that is drawn. One seed does not repeat one choice from turn to turn."""
    return derive(view.seed, view.fingerprint())
