"""A small game in a file, with a module beside it, that a test can edit."""

import sys

import pytest

from facedown.engine.loading import load_file

GAME = '''\
import facedown
from house_rules import bonus

CARDS = ["S2", "S3", "S4"]
UNUSED = 1


def worth(card):
    return int(card[1]) + bonus()


@facedown.game(seats=2, options={"rounds": 1})
def high(table, rounds):
    """Show the higher card."""
    deck = table.pile("deck", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(2)]
    deck.shuffle()  # well
    for hand in hands:
        deck.deal(hand)
    table.announce(f"{'Die'}: {table.roll(6):>{rounds}}")
    yield table.ask(0, ["show", "wait"])
    return [worth(hand[0]) for hand in hands]
'''
NEIGHBOUR = "def bonus():\n    return 0\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads the game with a piece of its text replaced, and gives its version."""
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(old="", new=""):
        assert old in GAME + NEIGHBOUR
        sys.modules.pop("house_rules", None)
        (tmp_path / "house_rules.py").write_text(NEIGHBOUR.replace(old, new))
        (tmp_path / "high.py").write_text(GAME.replace(old, new))
        return load_file(tmp_path / "high.py")[-1].version

    yield load
    sys.modules.pop("house_rules", None)
