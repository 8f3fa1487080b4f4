"""`facedown check-game` on whole matches. `# here` marks the line that it must show."""

import re
import textwrap

import pytest

from facedown.errors import InvalidArgumentError
from tests.own.test_check_game import assert_taught, check

MATCH = """\
import facedown
{top}

@facedown.game(seats={seats}, options={{"hands": 4}})
def match(table, hands):
    kept = []
{before}
    for number in range(hands):
{play}
{after}
    return {final}


def hand(table, number, kept):
    deck = table.pile("deck", [suit + rank for suit in "SH" for rank in "2345"])
    hands = [table.pile(f"hand {{seat}}", seen_by=seat) for seat in range(table.seats)]
    played = table.pile("played", seen_by=facedown.EVERYONE)
    deck.shuffle()
    for held in hands:
        deck.deal(held, 2)
{inside}
    for seat, held in enumerate(hands):
        held.move((yield table.ask(seat, held, prompt="Play a card")), played)
    winner = int(played[1][1] > played[0][1])
    {score}
    return winner
"""
PLAY = "winner = yield from table.round(hand, number, kept)"
CARRIES = "carries over more than its result and the scores: it changes"
OUTSIDE = "box = table.pile('box', 'abcdef')\nbox.shuffle()"
# What the report must say, and the parts of the match.
FAULTS = {
    "an exception in a late round": (
        "ZeroDivisionError: division by zero.* from deck to hand 1",
        {"inside": "1 / (3 - number)  # here"},
    ),
    "an exception between rounds": (
        "IndexError.* from hand 1 to played",
        {"play": f"{PLAY}\nkept[0]  # here"},
    ),
    "a call for luck": (
        "it calls random.random",
        {"top": "import random", "inside": "number == 3 and random.random()  # here"},
    ),
    "luck after much work": (
        "bonus differs after it",
        {
            "top": "import numpy.random",
            "inside": "for _ in range(11_000 * (number == 0)):\n    pass",
            "after": "bonus = numpy.random.randint(10**9)  # here\ntable.announce(bonus)",
        },
    ),
    "luck beside a pile from outside": (
        "bonus differs after it",
        {
            "top": "import numpy.random",
            "before": "kept = table.pile('box', 'ab')",
            "inside": "bonus = numpy.random.randint(10**9)  # here\ntable.announce(bonus)",
        },
    ),
    "a peek in the last round": (
        "choices of seat 0 depend on a card .* in 'hand 1'",
        {"inside": "if number == 3:\n    yield table.ask(0, hands[1])  # here"},
    ),
    "a peek after the rounds": (
        "choices of seat 1 depend on a card .* in 'box'",
        {"before": OUTSIDE, "after": "yield table.ask(1, box[:2])  # here"},
    ),
    "a peek at what a round was given": (
        "choices of seat 0 depend on a card",
        {
            "before": f"{OUTSIDE}\nkept = box[:2]",
            "inside": "if number == 2:\n    yield table.ask(0, kept)  # here",
        },
    ),
    "a prompt that peeks": (
        "prompt of seat 0 depends on a card .* would be 'Beat ..' in place of 'Beat ..'",
        {"inside": "text = f'Beat {hands[1][0]}'  # here\nyield table.ask(0, 'ab', prompt=text)"},
    ),
    "a prompt that tells a secret": (
        "prompt of seat 1 depends on another seat's secret",
        {
            "inside": "sign = yield table.ask(0, 'ab', secret=True)\n"
            "yield table.ask(1, 'ab', prompt=sign)  # here"
        },
    ),
    "a list for the game": (
        f"{CARRIES} kept",
        {"inside": "kept.append(number)  # here", "after": "table.announce(len(kept))"},
    ),
    "a list for the next round": (
        f"{CARRIES} kept",
        {"inside": "table.note('last', kept[-1:])\nkept += [number]  # here"},
    ),
    "a list from one round only": (
        f"{CARRIES} kept.* raises IndexError",
        {"inside": "if number == 1:\n    kept.append(1)  # here", "after": "kept[0]"},
    ),
    "a list that ends the game": (
        f"{CARRIES} kept",
        {"play": f"while len(kept) < 3:\n    {PLAY}", "inside": "kept.append(1)  # here"},
    ),
    "a closure": (
        f"{CARRIES} total",
        {
            "before": "total = 0\ndef counted(table):\n    nonlocal total\n"
            "    total += 1 + (yield from hand(table, 0, []))  # here",
            "play": "yield from table.round(counted)",
            "final": "[total, 6]",
        },
    ),
    "an object": (
        f"{CARRIES} kept",
        {
            "top": "class Sheet:\n    __slots__ = ['last']",
            "before": "kept = Sheet()\nkept.last = 0",
            "inside": "kept.last = number + 1  # here",
            "after": "table.announce(kept.last)",
        },
    ),
    "an iterator": (
        f"{CARRIES} kept",
        {"before": "kept = iter('abcd')", "inside": "table.announce(next(kept))  # here"},
    ),
    "a global": (
        "changes last",
        {
            "top": "last = None",
            "inside": "global last\nlast = number  # here",
            "play": f"{PLAY}\ntable.announce(last)",
        },
    ),
    "a global that each game overwrites": (
        f"{CARRIES} TOPS",
        {
            "top": "TOPS = {}",
            "play": f"for number in range(4 * number, 4 * number + 4):\n    {PLAY}",
            "inside": "if number == 15:\n    TOPS['last'] = deck[-1]  # here",
            "after": "table.announce(TOPS)",
        },
    ),
    "an exception before the next round": (
        "left by KeyError, which the game catches",
        {
            "inside": "if number == 1:\n    raise KeyError  # here",
            "play": f"try:\n    {PLAY}\nexcept KeyError:\n    pass",
        },
    ),
    "an exception before a question": (
        "left by KeyError, which the game catches",
        {
            "inside": "if number == 3:\n    raise KeyError  # here",
            "play": f"try:\n    {PLAY}\nexcept KeyError:\n    yield table.ask(0, 'ab')",
        },
    ),
    "no yield from": (
        "never played.*A round is played only with",
        {"play": "table.round(hand, number, kept)  # here", "after": "yield table.ask(0, 'a')"},
    ),
    "a bare yield": (
        "Write `yield from` before table.round",
        {"play": "yield table.round(hand, number, kept)  # here"},
    ),
    "a round that is called": (
        "Do not call it",
        {"play": "yield from table.round(hand(table, number, kept))  # here"},
    ),
    "the table twice": (
        "Do not pass the table",
        {"play": "yield from table.round(hand, table, number, kept)  # here"},
    ),
    "a round in a round": (
        "plain `yield from part",
        {"inside": "yield from table.round(hand, 0, [])  # here"},
    ),
    "a pile from outside": (
        "Lay out the round's piles inside it",
        {"before": "kept = table.pile('box')", "inside": "deck.deal(kept)  # here"},
    ),
    "a set as a result": ("into sorted", {"inside": "return {number}"}),
    "a seat for a side": ("Sides count from 0", {"inside": "table.score(2, 1)  # here"}),
    "scores that are set": ("is a copy", {"inside": "table.scores = [1, 0]  # here"}),
    "scores that are called": ("is a copy", {"inside": "table.scores()  # here"}),
    "a note without a name": ("table.note.name, value", {"inside": "table.note('S')  # here"}),
    "a target that is never reached": (
        "never ends.* 1,000 rounds",
        {"play": f"while max(table.scores) < 9:  # here\n    {PLAY}", "score": "pass"},
    ),
    "a target that may be passed": (
        "never ends.* Other games end soon",
        {"play": f"while table.scores[0] != 3 or table.scores[1] > 3:  # here\n    {PLAY}"},
    ),
    "a standstill in a late round": (
        "never ends.* standstill",
        {
            "play": f"for number in range(50):\n    {PLAY}",
            "inside": "while number == 49 and len(kept) < 1 < table.scores[0] - 80:  # here\n"
            "    yield table.ask(0, ['pass', 'wait'])",
        },
    ),
    "a refusal of some deals": (
        "after some deals only",
        {
            "before": "if table.roll(2) == 1:\n"
            "    raise facedown.InvalidArgumentError('is unlucky', 'hands')  # here"
        },
    ),
}

RUMMY = """\
import facedown

DECK = [suit + rank for suit in "CDHS" for rank in "23456789"]


def loose(cards):
    return [card for card in cards if sum(other[1] == card[1] for other in cards) < 3]


def hand(table, stock, hands, discard):
    stock.shuffle()
    for held in hands:
        stock.deal(held, 7)
    for seat in [0, 1] * 8:
        stock.deal(hands[seat])
        hands[seat].move((yield table.ask(seat, hands[seat])), discard)
        moves = ["go on"] + ["knock"] * (len(loose(hands[seat])) < 2)
        if (yield table.ask(seat, moves)) == "knock":
            table.score(seat, 1)
            return


def piles(table):
    hands = [table.pile(f"hand {{seat}}", seen_by=seat) for seat in (0, 1)]
    return table.pile("stock", DECK), hands, table.pile("discard", seen_by=facedown.EVERYONE)


@facedown.game(seats=2)
def rummy(table):
    stock, hands, discard = piles(table)
    while max(table.scores) < 20:
        {play}
    return table.scores
{policy}
"""
GATHERING = """for pile in (*hands, discard):
            pile.move_all(stock)
        yield from hand(table, stock, hands, discard)"""
IN_ROUNDS = "yield from table.round(lambda table: hand(table, *piles(table)))"
POLICY = """
@rummy.policy
def collect(observation):
    ranks = [card[1] for card in observation.pile(f"hand {observation.seat}")]
    moves = observation.moves
    return "knock" if "knock" in moves else min(moves, key=lambda card: ranks.count(card[1]))
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(**parts):
        usual = {"play": PLAY, "seats": 2, "final": "table.scores"}
        usual |= dict.fromkeys(["top", "before", "after", "inside"], "")
        parts = usual | {"score": "table.score(winner, 1)"} | parts
        for part, depth in {"before": 1, "play": 2, "after": 1, "inside": 1}.items():
            parts[part] = textwrap.indent(parts[part], "    " * depth)
        (tmp_path / "match.py").write_text(MATCH.format(**parts))
        return "match.py"

    return write


def passes(*arguments):
    code, flowing, output = check(*arguments)
    assert code == 0, output
    return flowing


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_shown_on_its_line(write, name):
    words, parts = FAULTS[name]
    assert_taught(write(**parts), re.compile(words), "--games", "12")


def test_what_is_harmless_passes_without_a_note(write):
    file = write(
        top="WORTH = {}",
        before=OUTSIDE,
        play=f"try:\n    {PLAY}\nexcept KeyError:\n    break\nkept = [winner]\n"
        "box.deal(table.pile('won', seen_by=0))\nyield table.ask(0, 'ab', prompt=str(kept))",
        inside="WORTH[number] = 2 * number\nif number == 3:\n    raise KeyError\n"
        "yield table.ask(1, 'ab', prompt=f'You hold {hands[1][0]}, after {kept}')",
    )
    flowing = passes(file, "--games", "12")
    assert ("12 games, 36 rounds" in flowing, "note" in flowing) == (True, False)


def test_what_an_earlier_round_told_of_a_hidden_card_is_no_peek(write):
    inside = "table.announce(kept) if number == 0 else (yield table.ask(0, kept))"
    passes(write(before=f"{OUTSIDE}\nkept = box[:2]", inside=inside), "--games", "12")


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("A round changes kept.* kept.append", {"inside": "kept.append(number)"}),
        ("playouts must run to the end of the match", {"score": "pass"}),
        ("lowest_wins=True", {"final": "[-score for score in table.scores]"}),
        ("table.scores is a copy", {"score": "table.scores[winner] += 1"}),
        ("gain from table.round.* deck.shuffle", {"play": "yield from hand(table, number, kept)"}),
        (
            "everyone saw it chosen",
            {"inside": "if number == 2:\n    hands[0].move((yield table.ask(0, hands[0])), deck)"},
        ),
    ],
)
def test_what_is_seldom_meant_gets_a_note(write, words, parts):
    assert re.search(words, passes(write(**parts), "--games", "4"))


def test_an_answer_about_a_card_that_was_then_played_openly_gets_no_note(write):
    inside = (
        "pair = table.pile('pair', 'KK', seen_by=0)\n"
        "pair.move((yield table.ask(0, pair)), table.pile('up', seen_by=facedown.EVERYONE))\n"
        "pair.move_all(table.pile('down'))"
    )
    assert "note" not in passes(write(inside=inside), "--games", "2")


def test_a_reshuffle_of_the_discards_is_no_new_hand(write):
    inside = "hands[0].move((yield table.ask(0, hands[0], secret=True)), deck)\ndeck.shuffle()"
    file = write(inside=inside, play="yield from hand(table, number, kept)")
    assert "note" not in passes(file, "--games", "4", "--rule", "hands=1")


def test_it_counts_the_positions_without_a_deal(write):
    inside = (
        "if number == 3:\n    wide = table.pile('wide', map(str, range(30)))\n    wide.shuffle()\n"
        "    table.announce(zlib.crc32(repr(wide).encode()))"
    )
    flowing = passes(write(top="import zlib", inside=inside), "--games", "1")
    assert re.search(r"In [12] of 6 positions.* no deal got past this table.announce", flowing)


def test_the_rounds_that_are_run_grow_no_faster_than_the_match(write, tmp_path):
    def rounds_run(hands):
        counter = tmp_path / str(hands)
        file = write(inside=f"with open({str(counter)!r}, 'a') as file:\n    file.write('.')")
        passes(file, "--games", "1", "--rule", f"hands={hands}")
        return len(counter.read_text())

    assert rounds_run(200) - rounds_run(100) < 8 * 100


@pytest.mark.parametrize("policy", ["", POLICY], ids=["alone", "with a policy"])
@pytest.mark.parametrize("play", [GATHERING, IN_ROUNDS], ids=["gathering", "in rounds"])
def test_a_game_that_only_purpose_ends_passes(tmp_path, play, policy):
    file = tmp_path / "rummy.py"
    file.write_text(RUMMY.format(play=play, policy=policy))
    flowing = passes(str(file), "--games", "2")
    assert ("Aimless play can pass a limit" in flowing) == (play == GATHERING)
    assert ("would gain from table.round" in flowing) == (play == GATHERING)


def test_a_game_that_is_only_long_passes(write):
    file = write(inside="for _ in range(100):\n    table.announce('Well')")
    assert "1 game, 200 rounds" in passes(file, "--games", "1", "--rule", "hands=200")


def test_a_standstill_that_a_seat_can_leave_is_a_note(write):
    inside = (
        "steps = 0\nwhile number == 1 and steps < 30:\n"
        "    steps = (steps + 1) * ((yield table.ask(0, ['back', 'on', 'halt'])) == 'on')"
    )
    assert "Aimless play can pass a limit" in passes(write(inside=inside), "--games", "1")


def test_a_late_end_that_one_game_misses_is_a_note(write):
    file = write(
        before="hands = 400 if table.roll(2) == 1 else 10**6",
        inside="for _ in range(30):\n    table.announce('Well')",
    )
    assert "Other games did end" in passes(file, "--seed", "2", "--games", "1")


REFUSING = "if hands > {most}:\n    raise facedown.InvalidArgumentError('is too many', 'hands')"


def test_an_option_that_the_rules_refuse_is_a_slip_in_the_command(write):
    file = write(before=REFUSING.format(most=4), seats=[2, 3])
    with pytest.raises(InvalidArgumentError, match=r"^rules.hands: is too many$"):
        check(file, "--rule", "hands=5")


def test_a_number_of_seats_that_the_rules_refuse_is_skipped(write):
    file = write(before=REFUSING.format(most="2 * table.seats - 1"), seats=[3, 2])
    assert re.match(
        r"skip match, 2 seats: .*hands: is too many ok match, 3 seats", passes(file, "--games", "2")
    )


def test_rules_that_refuse_their_own_defaults_are_at_fault(write):
    assert_taught(write(before=REFUSING.format(most=1)), "refuse their own default options")
