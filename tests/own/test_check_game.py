"""`facedown check-game` on games with the mistakes that people make. `# here` marks the line."""

import re
import shlex
import textwrap

import pytest
from typer.testing import CliRunner

from facedown._cli import build_app
from facedown.authoring.checking import checker, watchdog
from facedown.errors import InvalidArgumentError
from tests.support import REPOSITORY

GAME = """\
import facedown
{top}

@facedown.game(seats={seats}, options={{"size": 2}})
def small(table, size):
    deck = table.pile("deck", [suit + rank for suit in "SH" for rank in "2345"])
    hands = [table.pile(f"hand {{seat}}", seen_by=seat) for seat in range(table.seats)]
    played = table.pile("played", seen_by=facedown.EVERYONE)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, size)
{middle}
    for seat, hand in enumerate(hands):
        hand.move((yield table.ask(seat, hand)), played)
    return [int(card[1]) for card in played]
{bottom}
"""
LUCK = "Luck that does not come from the table"
# The top of the file, the middle of the game, and what the report must say.
FAULTS = {
    "exception": ("", "if hands[0][0] == 'S5':\n    size / 0  # here", "ZeroDivisionError"),
    "in a helper": ("def top(pile):\n    return pile[9]  # here", "top(deck)", "called from here"),
    "at import": ("RANKS = RANK  # here", "", "Importing the file raised NameError"),
    "syntax": ("", "if size = 2:  # here\n    pass", "SyntaxError"),
    "a pile as a list": ("", "deck.pop()  # here", "A pile reads like a list"),
    "no move": ("", "yield table.ask(0, [c for c in hands[0] if 'S' in c])  # here", "no move"),
    "one score": ("", "if hands[0][0] == 'S5':\n    return 1  # here", "one for each side"),
    "no yield": ("", "table.ask(0, ['a', 'b'])  # here", "only when it is yielded"),
    "no yield from": (
        "def turn(table):\n    yield table.ask(0, 'ab')",
        "yield turn(table)  # here",
        "call it with `yield from`",
    ),
    "rare random": ("import random", "size += random.random() < 1e-9  # here", "random.random"),
    "seeded at import": (
        "import random\ndice = random.Random(1)",
        "table.announce(dice.choice('ab'))  # here",
        "random.choice",
    ),
    "secrets": ("import secrets", "secrets.randbelow(2)  # here", LUCK),
    "urandom": ("from os import urandom", "urandom(1)  # here", "urandom()"),
    "the date": (
        "import datetime",
        "table.announce(datetime.date.today().year)  # here",
        "today()",
    ),
    "numpy": (
        "import numpy.random",
        "bonus = numpy.random.randint(10**9)  # here\ntable.announce(bonus)",
        "bonus differs after it",
    ),
    "state": (
        "seen = []",
        "seen.append(1)  # here\ntable.announce(len(seen))",
        "this changes seen, which games share",
    ),
    "state that is reset": (
        "first = {}",
        "first['card'] = hands[0][0]  # here\nyield table.ask(0, 'a')\ntable.announce(first)",
        "this changes first",
    ),
    "order of a set": (
        "SUITS = list({'red', 'black'})  # here",
        "table.announce(SUITS[0])",
        "use sorted(...)",
    ),
    "asks for ever": (
        "",
        "while deck:  # here\n    for seat in (0, 1):\n        yield table.ask(seat, 'a')",
        "The game never ends",
    ),
    "ends the process": ("import os", "os._exit(0)", "ended their whole process"),
    "peeks at the deck": (
        "",
        "moves = ['stay']\nif deck[-1] == 'S5':  # here\n    moves.append('draw')\n"
        "yield table.ask(0, moves)",
        "'draw'",
    ),
    "offers another's cards": ("", "yield table.ask(0, hands[1])  # here", "depend on a card"),
    "peeks at a secret": (
        "",
        "sign = yield table.ask(0, 'abc', secret=True)\n"
        "yield table.ask(1, [other for other in 'abc' if other != sign])  # here",
        "depend on another seat's secret",
    ),
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(top="", middle="", bottom="", seats=2):
        middle = textwrap.indent(middle, "    ")
        text = GAME.format(top=top, middle=middle, bottom=bottom, seats=seats)
        (tmp_path / "my game.py").write_text(text)
        return "my game.py"

    return write


def check(*arguments):
    result = CliRunner().invoke(build_app(), ["check-game", *arguments], catch_exceptions=False)
    return result.exit_code, re.sub(r"\s+", " ", result.output), result.output


def assert_taught(file, words, *flags):
    code, flowing, output = check(file, *flags)
    assert code == 1, output
    assert words in flowing if isinstance(words, str) else words.search(flowing), output
    with open(file) as source:  # noqa: PTH123
        for number, line in enumerate(source, 1):
            if "# here" in line:
                assert re.search(rf"{file}:{number}\b.*\n +{re.escape(line.strip())}", output), (
                    output
                )
    return shlex.split(re.search(r"To repeat it: facedown check-game (.*)", output)[1])


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_shown_on_its_line(write, name):
    top, middle, words = FAULTS[name]
    assert_taught(write(top, middle), words, "--games", "30")


@pytest.mark.parametrize("name", ["exception", "peeks at the deck"])
def test_the_command_that_it_prints_repeats_the_fault_in_one_game(write, name):
    top, middle, words = FAULTS[name]
    file, *flags = assert_taught(write(top, middle), words)
    assert flags[-2:] == ["--games", "1"]
    assert assert_taught(file, words, *flags) == [file, *flags]


def test_a_fault_that_needs_earlier_games_is_repeated_with_them(write):
    file = write("left = list(range(21))", "left.pop()  # here")
    command = assert_taught(file, "")
    assert int(command[-1]) > 1
    assert check(*command)[0] == 1


def test_every_number_of_seats_is_played(write):
    file = write(seats=[2, 5])
    command = assert_taught(file, "ok small, 2 seats", "--games", "5")
    assert "--rule=players=5" in command
    assert check(file, "--games", "5", "--rule", "size=1", "--rule", "players=5")[0] == 0


def test_options_may_come_from_a_file(write, tmp_path):
    (tmp_path / "house.toml").write_text("[small]\nsize = 5\n")
    command = assert_taught(write(), "too few to deal 5", "--rules", "house.toml")
    assert "--rules=house.toml" in command


@pytest.mark.parametrize(
    "middle",
    ["while size:  # here\n    size += 1\n    size -= 1", "sum(itertools.count())  # here"],
)
def test_a_loop_that_never_yields_is_stopped(write, monkeypatch, middle):
    monkeypatch.setattr(checker, "MOVE_SECONDS", 0.3)
    assert_taught(write("import itertools", middle), "The game never ends", "--games", "1")


def test_rules_that_eat_memory_are_stopped(write, monkeypatch):
    monkeypatch.setattr(watchdog, "_MOST_BYTES", 150 << 20)
    middle = "heap = []\nwhile size:  # here\n    heap.append([size] * 999)"
    assert_taught(write("", middle), "more than 150 MB of memory", "--games", "1")


def test_a_policy_that_fails(write):
    policy = "@small.policy\ndef best(observation):\n    return 'pass'  # here"
    assert_taught(write(bottom=policy), "The policy failed: it must return one of")


def test_a_position_for_which_no_deal_is_found(write):
    middle = (
        "wide = table.pile('wide', map(str, range(30)))\nwide.shuffle()\n"
        "table.announce(zlib.crc32(repr(wide).encode()))"
    )
    code, flowing, _ = check(write("import zlib", middle), "--games", "1")
    assert (code, "a bot found no deal" in flowing) == (0, True)


def test_what_is_harmless_passes(write, capfd):
    middle = (
        "dice = random.Random(table.roll(1000))\ntable.announce(dice.choice('abc'))\n"
        "print('dealt')\nyield table.ask(0, {card[0] for card in hands[0]})\n"
        "hands[1].show(to=0)\nyield table.ask(0, hands[1])"
    )
    code, flowing, _ = check(write("import random", middle), "--games", "10")
    assert (code, "No fault found" in flowing) == (0, True), flowing
    assert "dealt\n" not in capfd.readouterr().err


def test_a_deck_that_is_never_shuffled_gets_a_note(write, tmp_path):
    file = tmp_path / write()
    file.write_text(file.read_text().replace("deck.shuffle()", ""))
    code, flowing, _ = check(file.name, "--games", "2")
    assert (code, "'deck' is never shuffled" in flowing) == (0, True)


@pytest.mark.parametrize(
    ("middle", "noted"),
    [
        ("hands[0].move((yield table.ask(0, hands[0])), deck)", True),
        ("hands[0].move((yield table.ask(0, hands[0])), hands[1])\ndeck.deal(hands[0])", False),
        ("hands[0].move((yield table.ask(0, hands[0], secret=True)), deck)", False),
        (
            "moves = []\nfor seat in (0, 1):\n"
            "    moves.append((yield table.ask(seat, ['bury ' + c for c in hands[seat]])))\n"
            "for seat in (0, 1):\n    hands[seat].move(moves[seat][5:], deck)",
            True,
        ),
    ],
)
def test_a_card_that_is_named_openly_and_laid_face_down_gets_a_note(write, middle, noted):
    code, flowing, _ = check(write("", middle), "--games", "2")
    assert (code, "everyone saw it chosen" in flowing) == (0, noted)


@pytest.mark.parametrize(
    "file", sorted((REPOSITORY / "examples/games").glob("*.py")), ids=lambda file: file.stem
)
def test_the_examples_pass(file):
    code, _, output = check(str(file), "--games", "3")
    assert code == 0, output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.py"], "cannot read missing.py"),
        (["my game.py", "--game", "smal"], "did you mean small"),
        (["my game.py", "--rule", "sise=1"], "did you mean size"),
    ],
)
def test_a_slip_in_the_command_is_no_fault_of_the_game(write, arguments, words):
    write()
    with pytest.raises(InvalidArgumentError, match=words):
        check(*arguments)
