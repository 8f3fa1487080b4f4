"""A digest of what the rules say and do in some fixed matches. It tells when that has changed."""

import hashlib
from random import Random

from facedown.authoring.rules.blame import TooLongError
from facedown.authoring.rules.events import ASKED, Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.recording import Recording
from facedown.authoring.rules.values import encode
from facedown.base.child import pulse
from facedown.engine.chance import Chance
from facedown.errors import RulesError

_SMALL_GAME = 300
"""Moves enough to meet nearly every word of a round that can be solved."""


class _Listener:
    def __init__(self) -> None:
        self.log: list[Event] = []

    def before_round(self) -> None:
        pass

    def after_round(self) -> None:
        pass


def transcript_of(setup: Setup, moves: int = _SMALL_GAME) -> str:
    listener, rng, seed = _Listener(), Random(0), 0
    while moves > 0:
        run = Recording(setup, Chance(seed), listener)
        seed, moves = seed + 1, moves - 1
        try:
            while run.scores is None and moves > 0:
                pulse()
                offered, moves = sorted(run.log[-1].text), moves - 1
                # Of a `Random`'s methods, only this one is the same in every Python.
                run.play(offered[int(rng.random() * len(offered))])
        except RulesError as error:
            if not isinstance(error.__cause__, TooLongError):
                raise
        run.close()
    told = [e._replace(text=sorted(e.text)) if e.kind == ASKED else e for e in listener.log]
    return hashlib.sha256(encode([list(event) for event in told]).encode()).hexdigest()[:16]
