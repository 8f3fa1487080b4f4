"""Which edits to a game's files change the version of its rules."""

import sys

import pytest

import facedown
from facedown.engine.loading import load_file
from facedown.engine.match import restore
from tests.own.helpers import forget_games, play_out  # noqa: F401


def test_the_version_is_the_same_in_every_release_and_every_python(load):
    assert load() == "2-b9322808a4d4"


def test_what_the_first_digest_named_opens_under_the_same_rules_alone(load):
    load()
    record = play_out(facedown.new_match("high", seed=1)).record()
    older = record | {"rules": record["rules"] | {"version": "3f7f34a7d9c0"}}
    assert restore(older).record() == record
    load("roll(6)", "roll(60)")
    with pytest.raises(facedown.FailedPreconditionError, match="have changed"):
        restore(older)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  # well", ""),
        ("Show the higher card.", "Win."),
        ("UNUSED = 1", "UNUSED = 2\nimport math\nif __name__ == '__main__':\n    CARDS = []"),
        ('"deck", CARDS', "\n        'deck', CARDS,\n    "),
        ("for hand in hands]\n", "for hand in hands]\n@high.policy\ndef first(seen):\n    pass\n"),
        ("UNUSED = 1", "def wait(observation):\n    return 'wait'"),
        ("UNUSED = 1", "def for_the_policy(cards):\n    return max(cards)"),
        ("UNUSED = 1", "@facedown.game(1)\ndef other(table):\n    yield table.ask(0, 'a')"),
        ("    return 0", '    """None."""\n    return 0'),
    ],
)
def test_an_edit_that_is_not_to_the_rules_keeps_the_version(load, old, new):
    assert load(old, new) == load()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("roll(6)", "roll(60)"),
        ('"S4"', '"S4", "S5"'),
        ("UNUSED = 1", "CARDS.append('S5')"),
        ("int(card[1])", "-int(card[1])"),
        ('"rounds": 1', '"rounds": 10'),
        ("return 0", "return 10"),
    ],
)
def test_changed_rules_say_so_and_the_earlier_ones_still_open_the_record(load, old, new):
    version = load()
    match = play_out(facedown.new_match("high", seed=1))
    record, changed = match.record(), load(old, new)
    words = f"rules of high have changed.*'{version}'.*'{changed}'"
    with pytest.raises(facedown.FailedPreconditionError, match=words):
        restore(record)
    with pytest.raises(facedown.FailedPreconditionError, match=words):
        facedown.describe(match.observation(0))
    load()
    assert restore(record).record() == record


def test_an_author_may_keep_a_version_through_an_edit(load):
    version = load()
    record = play_out(facedown.new_match("high", seed=1)).record()
    assert load(
        "1})\ndef high(table, rounds):", f"1}}, version={version!r})\ndef high(table, rounds=1):"
    )
    assert restore(record).over


def test_what_a_game_takes_from_the_function_around_it_counts():
    def version(size):
        @facedown.game(1)
        def made(table):
            return [len((yield table.ask(0, "abc"[:size])))]

        return facedown.new_match("made").rules.own.version

    assert version(2) == version(2) != version(3)


def test_a_game_typed_at_a_prompt_has_a_version_too():
    def version(top):
        body = "def typed(table):\n    return [(yield table.ask(0, MOVES)) in {'a', 'b'}]"
        exec(f"{top}\n@facedown.game(1)\n{body}", {"facedown": facedown})
        return facedown.new_match("typed").rules.own.version

    assert version("MOVES = 'ab'") == version("MOVES = 'ab'; OTHER = 1") != version("MOVES = 'abc'")


SCORING = "def high(card):\n    return 1\ndef low(card):\n    return -1\n"
# The top of a file, the body of its game, and an edit to either or to scoring.py.
EDITS = {
    "an entry of an entry": ("P = {'S': {}}\nP['S']['2'] = 2", "P", "= 2", "= 20"),
    "del": ("P = [1, 2]\ndel P[0]", "P", "P[0]", "P[1]"),
    "a call that fills a table": ("P = {}\ndef put(n):\n    P[n] = 1\nput(2)", "P", "(2)", "(3)"),
    "that function": ("P = {}\ndef put(n):\n    P[n] = 1\nput(2)", "P", "] = 1", "] = 5"),
    "another name for a table": ("P = []\nQ = P\nQ += [1]", "P", "[1]", "[2]"),
    "a decorator that collects": (
        "P = []\n@P.append\ndef extra():\n    return 7",
        "P[0]()",
        "return 7",
        "return 8",
    ),
    "a function found by its name": ("def s2():\n    return 7", "globals()['s' + '2']", "7", "8"),
    "an empty text": ("", "['', 'a']", "'', ", ""),
    "an import in the function": ("", "from scoring import high", "return 1", "return 2"),
    "an import by name": ("", "__import__('scoring')", "return 1", "return 2"),
    "an import in a try": ("try:\n    import scoring\nfinally:\n    pass", "0", "-1", "-2"),
    "what is imported": ("from scoring import high as P", "P", "import high", "import low"),
    "a library's function": ("from math import floor as P", "P", "floor", "ceil"),
    "the order in a data file": (
        "p = open(__file__.replace('duel', 'scoring')).read().split()[:2]",
        "p",
        "def high(card):",
        "high(card): def",
    ),
    "a text from a data file": (
        "p = open(__file__.replace('duel', 'scoring')).read()",
        "p",
        "return 1",
        "return 2",
    ),
    "a data file that is read further down": (
        "from pathlib import Path",
        "yield P\nP = Path(__file__).with_name('scoring.py').read_text()\ndef other():",
        "return 1",
        "return 2",
    ),
    "a data file": (
        "P = open(__file__.replace('duel', 'scoring')).read().split()",
        "P",
        "return 1",
        "return 2",
    ),
}


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("edit", EDITS)
def test_every_edit_that_may_matter_changes_the_version(tmp_path, monkeypatch, edit):
    top, body, old, new = EDITS[edit]
    game = f"import facedown\n{top}\n@facedown.game(1)\ndef duel(table):\n    {body}\n    yield\n"
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def version(old, new):
        (tmp_path / "scoring.py").write_text(SCORING.replace(old, new))
        (tmp_path / "duel.py").write_text(game.replace(old, new))
        found = load_file(tmp_path / "duel.py")[0].version
        sys.modules.pop("scoring", None)
        return found

    assert version("", "") == version("", "") != version(old, new)
