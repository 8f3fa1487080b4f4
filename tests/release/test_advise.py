"""`facedown advise`. A refereed match stands in for the real table."""

import json
import random
import re

import pytest

import facedown
from facedown._terminal.notes import Notes
from facedown.engine.registry import BUILT_IN, GAMES
from tests.engine.dealing import hearts_match

VARIANTS = {
    "hasp": [{"targetScore": 5}, {"players": 3, "targetScore": 4}, {"players": 2}],
    "basketball": [{}, {"layout": "columns", "freeThrow": [0.2, 0.9]}],
    "oh_hell": [{}, {"players": 7, "tricks": 1}, {"schedule": [2, 13, 1], "scoring": "penalty"}],
    "hearts": [{"rounds": 2}, {"rounds": 5, "jackOfDiamonds": True}, {"rounds": 3, "players": 5}],
    "spades": [
        {"rounds": 2},
        {"targetScore": 200, "floorScore": -300},
        {"rounds": 2, "players": 3, "blindNil": True, "floorScore": -999},
    ],
}
HASP = ["1", "3", "b2 b6 g1", "y", "p4 v9 y3 y5", "pass", "b5", "pass"]
HEARTS = ["0", "c3 c4 c5 d2 d3 d4 s2 s3 qs ks as 10h ah", "sq", "sk", "sa", "h2 h3 h4", "3"]
BASKETBALL = ["0", "r5 b4 r1", "w1 r3 b6 w4 r2 b1 w6 r4 b3 w2", "r5", "b2"]


class RealTable:
    """Plays at random, and tells the notes only what the seat sees, in bare moves."""

    def __init__(self, game, rules, seed, liked=(), match=None):
        self.match = match or facedown.new_match(game, seed=seed, rules=rules)
        self.liked = liked
        self.seat = seed % self.match.seats
        self.notes = Notes(GAMES[game], rules)
        self.random = random.Random(seed)
        self.asked = set()
        while question := self.notes.question:
            self.let_the_other_side_pass()
            self.asked.add(question.text)
            if question.verbs:
                self.assert_in_step()
                assert question.own == (self.seat in self.match.to_move)
            self.notes.enter(str(self.answer(question)).lower())
        self.assert_in_step()

    def assert_in_step(self):
        assert self.notes.view.describe() == facedown.describe(self.match.observation(self.seat))

    def let_the_other_side_pass(self):
        match = self.match
        while match.game == "spades" and not match.over and match._is_secret(match.turn):
            if match.sides[match.turn] == match.sides[self.seat]:
                return
            self.play(match.turn)

    def play(self, seat):
        legal = self.match.legal_moves(seat)
        move = self.random.choice([move for move in legal if move in self.liked] or legal)
        self.match.play(move, seat)
        return move.partition(":")[2]

    def answer(self, question):
        match, text = self.match, question.text
        if question.verbs:
            return self.play(self.seat if question.own else match.turn)
        if "tip-off" in text:
            return self.play(match.turn)
        if "passed to you" in text and match.game == "spades":
            return " ".join(self.play(match.turn) for _ in range(match.rules.spades.nil_pass))
        while "passed to you" in text and match._is_secret(match.turn):
            self.play(match.turn)
        seen = getattr(match.observation(self.seat), match.game)
        for words, answer in {
            "Your seat": lambda: [self.seat],
            "dealer": lambda: [seen.dealer],
            "Your other": lambda: sorted(
                set(seen.hand) - set(self.notes.entries[-2].upper().split())
            ),
            "Your": lambda: seen.hand,
            "turned up": lambda: [seen.turned_up],
            "passed to you": lambda: seen.received,
            "leads": lambda: [seen.leader],
            "face-up": lambda: [card for card in seen.pile if card != "?"],
            "toss": lambda: [seen.attacker],
            "turned over": lambda: [seen.attack_cards[self.notes.view.facts.attacker]],
            "shoot-out": lambda: seen.shoot_out,
            "Free throws": lambda: [match.record()["chance"][f"throws/{len(seen.discards) - 1}"]],
        }.items():
            if words in text:
                return " ".join(map(str, answer()))
        raise AssertionError(text)


@pytest.fixture
def advise(run, tmp_path):
    def advise(game, lines, *flags, encoding="utf-8", end="\n"):
        keys = "".join(line + end for line in lines).encode(encoding)
        budget = ["--iterations", 50, "--seed", 1]
        return run("advise", game, *budget, "--data-dir", tmp_path, *flags, stdin=keys)

    return advise


def entries(folder):
    [file] = folder.rglob("*.json")
    return json.loads(file.read_text())["entries"]


@pytest.mark.parametrize("game", BUILT_IN)
def test_the_notes_know_just_what_the_referee_shows_the_seat(game):
    for rules in VARIANTS[game]:
        for seed in range(4):
            assert RealTable(game, rules, seed).match.over


@pytest.mark.parametrize(("size", "seeds"), [(1, [4, 7]), (2, [2, 5, 9, 10])])
def test_blind_nils_and_exchanges_are_followed(size, seeds):
    rules = {"rounds": 3, "floorScore": -999, "blindNil": True, "nilPass": size, "trumps": "jokers"}
    tables = [RealTable("spades", rules, seed, ["bid:0", "bid:2", "bid:9"]) for seed in seeds]
    asked = str([table.asked for table in tables])
    for words in ("Your move (blind)", "'s move (blind)", "Your move (pass)", "passed to you"):
        assert words in asked


@pytest.mark.parametrize("seat", [0, 1])
def test_the_choice_of_a_moon_is_followed(seat):
    rules = {"rounds": 1, "moon": "choose", "passing": False}
    table = RealTable("hearts", rules, seat, match=hearts_match(["C", "D", "S", "H"], rules))
    assert table.notes.entries[-1].startswith("moon:")


def test_a_corrected_score_decides_who_is_asked_for_a_blind_nil():
    notes = Notes(GAMES["spades"], {"blindNil": True})
    questions = []
    for entry in ("0", "3", "scores 0 100", "bags 1 2", "scores 100 0", "scores 0 100", "no"):
        notes.enter(entry)
        questions.append(notes.question.text)
    cards, blind = "Your 13 cards", "Your move (blind)"
    assert questions[1:] == [cards, blind, blind, cards, blind, cards]


def test_a_toss_and_a_shoot_out_are_asked_for():
    asked, seeds = "", iter(range(300))
    while not ("toss" in asked and "shoot-out" in asked):
        asked += str(RealTable("basketball", {}, next(seeds)).asked)


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_whole_match_reads_from_a_pipe_in_two_sittings(advise, tmp_path, game):
    rules = tmp_path / "house.txt"
    rules.write_text(json.dumps(VARIANTS[game][0]))
    table = RealTable(game, VARIANTS[game][0], seed=1)
    match, lines = table.match, table.notes.entries
    first = advise(game, lines[:9], "--rules", rules)
    second = advise(game, lines[9:], "--resume")
    text = first.out + second.out
    assert (first.code, second.code, first.err, second.err) == (0, 0, "", "")
    assert "Not taken" not in text
    assert text.count("Best first") >= sum(seat == table.seat for seat, _ in match.moves)
    assert "The likeliest cards" in text
    final = re.search(r"(You \w+).*Final score (.*)\n", text)
    assert (final[1] != "You lose") == (table.seat in match.winners)
    assert list(map(int, re.findall(r"(?<!\d)-?\d+", final[2]))) == match.scores
    assert entries(tmp_path) == lines


def test_the_advice_is_that_of_the_bot(advise):
    observation = {"seat": 1, "dealer": 3, "hand": "B2 B6 G1 P4 V9 Y3 Y5".split()}  # noqa: SIM905
    observation["moves"] = ["trump:Y", "predict:pass", "play:B5", "predict:pass"]
    answer = facedown.best_move({"hasp": observation}, iterations=50, seed=1)
    out = advise("hasp", [*HASP, "ok"]).out
    shown = re.findall(r"^  (play:\w+) +(\S*%)", out, re.MULTILINE)
    assert shown == [(c.move, f"~{c.value:.0%}") for c in answer.candidates]
    assert f"You: {answer.move}\nSeat 2's move" in out


@pytest.mark.parametrize(
    ("game", "before", "wrong", "why"),
    [
        ("hasp", [], "4", "give one number from 0 to 3, not '4'"),
        ("hasp", [], "undo", "nothing to undo"),
        ("hasp", HASP[:2], "b2 b6", "give 3 cards, not 2"),
        ("hasp", HASP[:2], "b2 b2 b6", "B2 is listed too often"),
        ("hasp", HASP[:2], "b2 b6 \x1b[2J", r"'\x1b[2J' is not a card"),
        ("hasp", HASP[:2], "scores 1", "must list 2 scores"),
        ("hasp", HASP[:2], "hand b2 b6 g1", "just the cards"),
        ("hasp", HASP[:4], "scores 1 2", "only before a deal, or when a move is due"),
        ("hearts", HEARTS[:2], "round 2", "only before you give your cards"),
        ("hearts", HEARTS[:3], "sq", "pass:SQ is not legal now"),
        ("hearts", HEARTS[:5], "sq h2 h3", "SQ is somewhere else"),
        ("hearts", HEARTS[:6], "0", "C2"),
        ("hearts", HEARTS, "c9", "C2, which is always led first"),
        ("hasp", HASP[:3], "play:b2", "the move due is trump:"),
        ("hasp", HASP[:4], "p4 v9 y3 b2", "B2 is somewhere else"),
        ("hasp", HASP[:5], "great", "seat 0 has shown V9, which you hold"),
        ("hasp", HASP[:5], "ok", "it is not your move"),
        ("hasp", HASP[:6], "b2", "B2 is in your hand"),
        ("hasp", HASP, "b3", "B3 is not in your hand"),
        ("hasp", HASP, "g1", "choose play:B2, play:B6"),
        ("hasp", HASP, "scores 12 3", "already over"),
        ("hasp", HASP, "hand b2 b6", "holds 7 cards"),
        ("hasp", [*HASP, "b6", "pass"], "b5", "B5 is already played"),
        ("hasp", [*HASP, "b6", "pass"], "", ""),
        ("oh_hell", ["0", "0", "c2 c3 c4 c5 c6 c7 c8", "sa", "2", "2", "2"], "1", "not legal"),
        ("basketball", BASKETBALL, "3", "slot 3 is not free: choose 26, 27, 28, 29"),
        ("basketball", BASKETBALL, "sub:r1", "the move due is attack:"),
        ("basketball", [*BASKETBALL, "26", "r", "r5", "29", "none"], "r5", "somewhere else"),
        ("basketball", [*BASKETBALL, "26", "r", "b5"], "3", "from 0 to 2"),
    ],
)
def test_an_impossible_entry_is_explained_and_changes_nothing(advise, game, before, wrong, why):
    out = advise(game, [*before, wrong]).out
    assert out.count("Not taken") == bool(why)
    assert why in out
    assert "\x1b" not in out
    prompts = re.findall(r"^(.*)> ", out, re.MULTILINE)
    assert prompts[-1] == prompts[-2]


def test_a_line_of_several_moves_is_taken_as_far_as_it_is_right(advise, tmp_path):
    advise("hasp", [*HASP[:5], "predict pass, Play : B5 pass g1 pass  # the first trick"])
    assert entries(tmp_path)[5:] == ["predict:pass", "play:B5", "predict:pass"]


def test_undo_goes_back_over_the_end_of_a_round_and_of_the_match():
    notes = RealTable("hasp", {"targetScore": 6}, seed=2).notes
    entered, end = list(notes.entries), notes.view.describe()
    assert sum(entry.startswith("trump:") for entry in entered) > 1
    while len(notes.entries) > 2:
        notes.undo()
    assert (notes.view, notes.question.text) == (None, "Your first 3 cards")
    for entry in entered[2:]:
        notes.enter(entry)
    assert notes.view.describe() == end


def test_corrections_take_effect_and_are_kept(advise):
    advise("hasp", [*HASP, "scores 4 7", "hand b2 b3 g1 p4 v9 y3 y5", "b3", "undo"])
    out = advise("hasp", [], "--resume").out
    assert "Match score 4-7" in out
    assert re.search(r"^  play:B3 ", out, re.MULTILINE)


def test_a_match_can_be_joined_late(advise):
    out = advise("hearts", ["0", "round 3", "scores 20 0 26 6", HEARTS[1]]).out
    assert re.search(r"round 3. Match score 20, 0, 26, 6.*\nPassed across to seat 2", out)
    out = advise("spades", ["0", "3", "bags 9 1", "scores 109 -39", HEARTS[1]]).out
    assert "Bags 9, 1" in out
    out = advise("oh_hell", ["0", "3", "round 2"], "--rule", "schedule=3,2").out
    assert "Your 3 cards> round 2\nYour 2 cards>" in out


@pytest.mark.parametrize(("encoding", "end"), [("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_a_pipe_may_come_from_any_editor(advise, tmp_path, encoding, end):
    advise("hasp", ["１", "", "3", "Ｂ２，b6、G1"], encoding=encoding, end=end)
    assert entries(tmp_path) == ["1", "3", "B2 b6 G1"]


@pytest.mark.parametrize(
    ("game", "flags", "change", "why"),
    [
        ("oh_hell", [], {}, "is of hasp"),
        ("hasp", ["--rule", "players=3"], {}, "has other rules"),
        ("hasp", ["--seat", 2], {}, "is for seat 1"),
        ("hasp", [], {"version": 2}, "this release reads version 1"),
        ("hasp", [], {"entries": ["1", "9"]}, "entries[1]"),
        ("hasp", [], {"entries": None}, "is not a file that"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_and_kept(advise, tmp_path, game, flags, change, why):
    file = tmp_path / "match.json"
    advise("hasp", HASP[1:], "--save", file, "--seat", 1)
    file.write_text(saved := json.dumps(json.loads(file.read_text()) | change))
    result = advise(game, ["b6"], "--save", file, *flags)
    assert (result.code, file.read_text()) == (2, saved)
    assert why in result.err


def test_advice_goes_on_where_it_cannot_save(advise, tmp_path):
    (tmp_path / "file").touch()
    result = advise("hasp", HASP, "--save", tmp_path / "file/match.json")
    assert "Not saved" in result.err
    assert "Best first" in result.out
    assert "there is no match" in advise("hasp", [], "--resume").err
