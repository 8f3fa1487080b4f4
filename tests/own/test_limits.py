"""A game may reach each limit, and neither a game nor an observation may pass one."""

import re

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.authoring.rules import limits
from tests.own.helpers import after, forget_games, start  # noqa: F401
from tests.support import REPOSITORY


def many_cards(table, count):
    for first in range(0, count, 500):
        table.pile("pile", ["x"] * min(500, count - first))


def many_steps(table, count):
    pile = table.pile("pile", ["x"] * 1000)
    for _ in range(count // 1000):
        pile.show()
    for _ in range(count % 1000):
        pile.show("x")


def full_pile(table, count):
    table.pile("more", ["x"] * (count - 600)).move_all(table.pile("pile", ["x"] * 600))


# Each is given the table and a size. The last question is an event too.
GROWING = {
    "piles": (limits.MAX_PILES, lambda table, n: [table.pile(str(i)) for i in range(n)]),
    "cards": (limits.MAX_CARDS, many_cards),
    "a pile": (limits.MAX_PILE_CARDS, full_pile),
    "events": (limits.MAX_EVENTS, lambda table, n: [table.announce("") for _ in range(n - 1)]),
    "steps": (limits.MAX_CARD_STEPS, many_steps),
    "a card": (limits.MAX_NAME, lambda table, n: table.pile("pile", ["♠" * n])),
    "a pile's name": (limits.MAX_NAME, lambda table, n: [table.pile("♠" * n) for _ in "12"]),
    "a text": (limits.MAX_TEXT, lambda table, n: table.announce("♠" * n)),
    "a die": (limits.MAX_DIE, lambda table, n: table.roll(n)),
}


@pytest.mark.parametrize("name", GROWING)
def test_a_game_may_reach_a_limit_and_not_pass_it(name):
    most, script = GROWING[name]
    observation = after(lambda table: script(table, most)).observation(0)
    assert facedown.legal_moves(MessageToDict(observation)) == ["go"]
    with pytest.raises(facedown.FailedPreconditionError, match=f"{most:,}|{most}"):
        after(lambda table: script(table, most + 1))


def test_a_repeated_move_counts_once_towards_the_limit():
    def wide(table, size):
        yield table.ask(0, [str(n) for n in range(size)] * 2)

    match = start(wide, 1, options={"size": limits.MAX_CHOICES})
    assert len(facedown.legal_moves(match.observation(0))) == limits.MAX_CHOICES
    with pytest.raises(facedown.FailedPreconditionError, match="1,000 moves at most"):
        facedown.new_match("wide", rules={"size": limits.MAX_CHOICES + 1})


ASKED = {"asked": {"seat": 0, "moves": ["go"]}}
PILE = {"pile": {"name": "pile", "cards": ["x"] * 1000}}
OVERSIZED = {
    "log: has more than 20,?000": [{"announced": ""}] * 20_000,
    r"log\[1000\].pile: a game has 1,000 piles": [{"pile": {"name": f"{n}"}} for n in range(1001)],
    r"log\[0\].pile.cards: may list 1,000": [{"pile": {"name": "a", "cards": ["x"] * 1001}}],
    "each of 1 to 100 characters": [{"pile": {"name": "a", "cards": ["x" * 101]}}],
    "30,000 cards at most": [PILE, *[{"shuffled": {"pile": "pile", "count": 1000}}] * 31],
    r"log\[0\].announced: may have 1,000 characters": [{"announced": "x" * 1001}],
    r"log\[1\].answered: may have 100 characters": [ASKED, {"answered": "x" * 101}],
    r"log\[0\].asked.moves": [{"asked": {"seat": 0, "moves": list(map(str, range(1001)))}}],
}


@pytest.mark.parametrize("words", OVERSIZED)
def test_an_observation_past_a_limit_is_refused_before_the_rules_run(words):
    runs = []
    after(runs.append)
    own = {"rules": {"game": "scripted"}, "seat": 0, "log": [*OVERSIZED[words], ASKED]}
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        facedown.best_move({"own": own})
    assert len(runs) == 1


def test_the_manual_states_each_limit():
    page = (REPOSITORY / "docs/own-games.md").read_text(encoding="utf-8")
    section = page.partition("## Limits")[2].partition("\n## ")[0]
    stated = re.findall(r"^\|.*\| ±?([\d,]+) \|$", section, re.MULTILINE)
    assert stated == [f"{most:,}" for name, most in vars(limits).items() if name[:4] == "MAX_"]
