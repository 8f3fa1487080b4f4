"""A digest of what the rules say and do in some fixed matches. It tells when that has changed."""

import hashlib
from random import Random

from facedown.authoring.learning.trial import TrialMatch
from facedown.authoring.rules.events import ASKED, Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.recording import Recording
from facedown.authoring.rules.values import encode

_SMALL_GAME = 300
"""Moves enough to meet nearly every word of a round that can be solved."""


def transcript_of(setup: Setup, moves: int = _SMALL_GAME) -> str:
    rng, seed = Random(0), 0
    log: list[Event] = []

    def choose(run: Recording) -> str:
        offered: list[str] = sorted(run.log[-1].text)
        # Of a `Random`'s methods, only this one is the same in every Python.
        return offered[int(rng.random() * len(offered))]

    while moves > 0:
        match = TrialMatch(setup, seed, choose, moves - 1)
        seed, moves = seed + 1, moves - 1 - match.moves
        log += match.log
    told = [e._replace(text=sorted(e.text)) if e.kind == ASKED else e for e in log]
    return hashlib.sha256(encode([list(event) for event in told]).encode()).hexdigest()[:16]
