"""Positions that really arose, and every game that could have led to one."""

import random
import re
from collections import Counter
from functools import cache
from itertools import permutations
from pathlib import Path

import pytest

import facedown
from facedown.authoring.rules.events import ASKED, MOVED
from facedown.authoring.rules.recording import Recording
from facedown.engine import registry
from facedown.engine.loading import load_file

_FILES = [Path(__file__).with_name(f"{n}.py") for n in ("small_games", "large_games", "styles")]
_EXAMPLE_FILES = sorted((Path(__file__).parents[2] / "examples" / "games").glob("*.py"))
SMALL, LARGE, STYLES = (
    re.findall(r"@facedown\.game.*\ndef (\w+)", file.read_text("utf-8")) for file in _FILES
)
EXAMPLES = [file.stem for file in _EXAMPLE_FILES]
# Random players hardly ever knock.
_STALL_AT_RANDOM = {"gin_rummy"}


@pytest.fixture(scope="module", autouse=True)
def sample_games():
    """Import this, and a module's tests have all those games."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_registered", dict(registry.authored_games()))
        for file in (*_FILES, *_EXAMPLE_FILES):
            load_file(file)
        yield


def positions(name, seed, rules=None):
    """One match, before each of its moves, which are random as far as the game allows."""
    rng, match = random.Random(seed), facedown.new_match(name, rules=rules, seed=seed)
    while not match.over:
        yield match
        if name in _STALL_AT_RANDOM and rng.random() < 0.8:
            match.play(facedown.best_move(match.observation(match.turn), "greedy").move)
        else:
            match.play(rng.choice(match.legal_moves()))


def position(name, seed, share, rules=None):
    """The match after this share of its moves."""
    moves = sum(1 for _ in positions(name, seed, rules))
    return next(m for n, m in enumerate(positions(name, seed, rules)) if n >= share * (moves - 1))


def view_of(match, seat=None):
    return registry.open_view(match.observation(match.turn if seat is None else seat))


def seen(events, seat):
    """A true log as one seat sees it, in the form of `view.events`."""
    log = []
    for kind, first, second, size, cards, text, seats, _ in events:
        text = frozenset(text) if kind == ASKED else None if kind == MOVED else text
        told = (cards or None, text) if seats >> seat & 1 else (None, None)
        log.append((kind, first, second, size, *told))
    return log


def as_logged(view):
    """Which of several copies moved is left out, as the finder does not follow it."""
    return [(*e[:4], e.cards or None, None if e.kind == MOVED else e.text) for e in view.live]


class _Luck:
    """Follows a list of choices, and notes the other ways at each choice past its end."""

    def __init__(self, choices, pending):
        self.choices, self.pending, self.made, self.chance = choices, pending, [], 1.0

    def choose(self, ways):
        if len(self.made) < len(self.choices):
            way = self.choices[len(self.made)]
        else:
            way = ways[0]
            self.pending += [[*self.made, other] for other in ways[1:]]
        self.made.append(way)
        self.chance /= len(ways)
        return way

    def shuffle(self, _name, cards):
        return self.choose(_orders(tuple(sorted(cards))))

    def pick(self, _name, sides):
        return self.choose(range(sides))


@cache
def _orders(cards):
    return sorted(set(permutations(cards)))


def every_game(view):
    """The true chance of each whole log that looks like the view's, found by trying them all."""
    chances, pending, logged = Counter(), [[]], as_logged(view)
    while pending:
        luck = _Luck(pending.pop(), pending)
        run = Recording(view.setup, luck)
        while len(run.log) < len(logged) and seen(run.log, view.seat) == logged[: len(run.log)]:
            moves = sorted(set(run.log[-1].text))
            answer = view.live[len(run.log)].text or luck.choose(moves)
            if answer not in moves:
                break
            run.play(answer)
        if seen(run.log, view.seat) == logged:
            chances[whole(run.log)] += luck.chance
        run.close()
    total = chances.total()
    return {game: chance / total for game, chance in chances.items()}


def whole(events):
    return tuple(
        (event.cards, None if event.kind in (ASKED, MOVED) else event.text) for event in events
    )
