"""`facedown train` on a game of one's own, as its author runs it."""

import re
import subprocess
from pathlib import Path

import psutil
import pytest

import facedown
from facedown.authoring.learning.model import Model
from facedown.engine.loading import load_file
from facedown.training.authored import workers
from facedown.training.authored.progress import Strength
from facedown.training.authored.pupil import Pupil
from tests.own.helpers import forget_games  # noqa: F401
from tests.server.helpers import COMMAND, wait_until

GAME = '''\
import facedown


@facedown.game(seats=[2, 3], options={"cards": 4})
def duel(table, cards):
    """<b>Play</b> your highest card last."""
    deck = table.pile("deck", [suit + rank for suit in "SH" for rank in "23456789"])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    played = table.pile("played", seen_by=facedown.EVERYONE)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, cards)
    for worth in range(cards):
        for seat, hand in enumerate(hands):
            card = yield table.ask(seat, hand)
            hand.move(card, played)
            table.score(seat, worth * int(card[1]))
    return table.scores
'''
POLICY = (
    "\n\n@duel.policy\ndef lowest(seen):\n    return min(seen.moves, key=lambda card: card[1])\n"
)
RARELY_SCORED = """\
import facedown


@facedown.game(seats=1)
def duel(table):
    for _ in range(12):
        if (yield table.ask(0, list("abcdefgh"))) != "a":
            return [0]
    table.score(0, 1)
    return table.scores
"""
TRAIN = ["train", "duel", "--load", "duel.py", "--jobs", "1"]
BRIEF = [*TRAIN, "--effort", "0.0005", "--deals", "0"]
WEIGHTS, CHECKPOINT = Path("weights/duel/bot.weights"), Path("weights/duel/bot.checkpoint")


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    def write(text):
        (tmp_path / "duel.py").write_text(text)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    write(GAME)
    return write


def progress():
    return Pupil.resume(CHECKPOINT.read_bytes())[1]


def opening(**rules):
    load_file("duel.py")
    return facedown.new_match("duel", seed=1, rules=rules).observation(0)


def test_it_trains_shows_its_strength_and_leaves_a_report(run, write):
    write(GAME + POLICY)
    done = run(*TRAIN, "--minutes", 0.03, "--deals", 1, "--also", "cards=5")
    assert done.code == 0, done.err
    assert "imitating the game's policy" in done.err
    assert len(re.findall(r"ahead of random in \d+%.*ahead of the policy in \d+%", done.err)) > 2
    assert re.search(r"expert: ahead of the untrained one in \d+% \(\d+% to \d+%\)", done.out)
    assert "<polyline" in Path("weights/duel/report.html").read_text()
    done = run(
        "tournament", "duel", "instinct:weights=weights", "random", "--deals", 3, "--jobs", 1
    )
    assert done.code == 0, done.err


def test_it_serves_every_number_of_seats_and_the_options_that_it_practised(run):
    assert run(*TRAIN, "--effort", 0.005, "--deals", 0, "--also", "cards=5").code == 0
    for rules in ({}, {"players": 3}, {"cards": 5}):
        bots = ["instinct:weights=weights", "random"]
        played = facedown.run_tournament("duel", bots, rules=rules, deals=20, seed=0, jobs=1)
        assert played["pairs"][0]["scoreDifference"]["low"] > 0


def test_a_killed_run_resumes_to_the_same_bytes_and_more_time_is_added(run):
    effort = [*TRAIN, "--effort", "0.002", "--deals", "0", "--checkpoint-seconds", "0"]
    with subprocess.Popen([*COMMAND, *effort], stderr=subprocess.DEVNULL) as process:
        wait_until(CHECKPOINT.exists)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert not psutil.wait_procs(children, timeout=20)[1]
    assert progress()["spent"] < progress()["planned"]
    assert "It goes on from" in run(*effort).err
    assert run(*effort, "--out", "straight").code == 0
    assert WEIGHTS.read_bytes() == Path("straight/duel/bot.weights").read_bytes()
    before = progress()
    assert run(*BRIEF).code == 0
    assert progress()["planned"] == pytest.approx(before["spent"] + 0.3)
    assert progress()["curve"][: len(before["curve"])] == before["curve"]
    assert not list(WEIGHTS.parent.glob("*earlier*"))


def test_weights_of_other_rules_are_refused_and_start_the_next_run(run, write):
    assert run(*BRIEF).code == 0
    first = WEIGHTS.read_bytes()
    write(GAME.replace("23456789", "123456789"))
    with pytest.raises(facedown.InvalidArgumentError, match=r"other rules: version .* is loaded"):
        facedown.best_move(opening(), weights="weights")
    assert "A new run starts from the weights in" in run(*BRIEF).err
    assert facedown.best_move(opening(), "instinct", weights="weights").move
    assert [file.read_bytes() for file in WEIGHTS.parent.glob("*earlier*")] == [first]
    old, new = (Model.from_bytes(file).features for file in (first, WEIGHTS.read_bytes()))
    assert old[:20] == new[:20]


def test_a_damaged_checkpoint_loses_no_weights(run):
    assert run(*BRIEF).code == 0
    CHECKPOINT.write_bytes(CHECKPOINT.read_bytes()[:999])
    done = run(*BRIEF)
    assert (done.code, "is damaged" in done.err, "starts from the weights" in done.err) == (0, 1, 1)


def test_a_game_carries_its_weights_and_a_tournament_notices_new_ones(run, write, monkeypatch):
    write(GAME.replace("seats=[2, 3]", "seats=2, weights='brains'"))
    with pytest.raises(facedown.InvalidArgumentError, match="facedown train makes them"):
        facedown.best_move(opening())
    assert run("check-game", "duel.py", "--games", 2).code == 0
    assert run(*BRIEF).code == 0
    assert Path("brains/duel/bot.weights").exists()
    tournament = ["tournament", "duel", "instinct", "expert:iterations=5,weights=none"]
    tournament += ["--jobs", 1, "--out", "played"]
    assert run(*tournament, "--deals", 1).code == 0
    assert run(*BRIEF).code == 0
    done = run(*tournament, "--deals", 2)
    assert (done.code, "has changed" in done.err) == (2, True)
    seen = opening()
    monkeypatch.chdir("played")
    assert facedown.best_move(seen, "instinct").move


def test_a_policy_that_is_written_after_a_weak_run_is_imitated(run, write):
    assert run(*TRAIN, "--effort", 1e-6, "--deals", 0).code == 0
    write(GAME + POLICY)
    assert "imitating" in run(*BRIEF).err


def test_seats_that_the_rules_refuse_are_left_out(run, write):
    refusal = "    if table.seats > 2: raise facedown.InvalidArgumentError('too many', 'cards')\n"
    write(GAME.replace("    deck = ", f"{refusal}    deck = "))
    done = run(*BRIEF)
    assert (done.code, "3 seats with these options are refused" in done.err) == (0, True)
    assert run(*BRIEF, "--rule", "players=3").code == 2


WAGER = """\
import facedown


@facedown.game(seats=[2, 6], goal="score", version="1")
def duel(table):
    deck = table.pile("deck", "JQK" if table.seats == 2 else map(str, range(99)))
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    deck.shuffle()
    stakes = []
    for seat, hand in enumerate(hands):
        deck.deal(hand, table.seats - 1)
        stakes.append(int((yield table.ask(seat, ["1", "2"]))))
        table.announce("Next")
    best = max(hands, key=max)
    return [sum(stakes) * (hand is best) - stake for hand, stake in zip(hands, stakes)]
"""


def test_a_small_table_is_solved_beside_a_large_one_and_again_when_its_words_change(run, write):
    write(WAGER)
    assert "small enough to solve" in run(*BRIEF).err
    assert len(Model.from_bytes(WEIGHTS.read_bytes()).header.solved) == 1
    write(WAGER.replace("best", "highest"))
    assert facedown.best_move(opening(), "instinct", weights="weights").move
    assert "It goes on from" in run(*BRIEF).err
    write(WAGER.replace("Next", "Who is next?"))
    with pytest.raises(facedown.InvalidArgumentError, match="a solution for other words"):
        facedown.best_move(opening(), "instinct", weights="weights")
    assert "small enough to solve" in run(*BRIEF).err
    assert facedown.best_move(opening(), "instinct", weights="weights").move


def test_a_reading_that_may_be_chance_does_not_tie_the_weights_to_the_policy(
    run, write, monkeypatch
):
    write(GAME + POLICY)
    for name, strength in {"": (3, 0.33, 0.03, 0.9), "tied": (90, 0.2, 0.1, 0.3)}.items():
        monkeypatch.setattr(Strength, "of", lambda _results, of=strength: Strength(*of))
        assert run(*BRIEF, "--out", f"weights{name}").code == 0
        model = Model.from_bytes(Path(f"weights{name}/duel/bot.weights").read_bytes())
        assert bool(model.header.policy) == bool(name)


def test_without_the_policy_the_weights_are_as_if_the_game_had_none(run, write):
    # Only the policy would ever show the survey a score.
    write(RARELY_SCORED)
    assert run(*TRAIN, "--effort", 1e-6, "--deals", 0, "--out", "without").code == 0
    write(RARELY_SCORED + "\n\n@duel.policy\ndef first(seen):\n    return seen.moves[0]\n")
    assert run(*TRAIN, "--effort", 1e-6, "--deals", 0, "--no-policy").code == 0
    assert WEIGHTS.read_bytes() == Path("without/duel/bot.weights").read_bytes()


def test_the_game_s_own_folder_may_be_given_as_the_place_to_write(run):
    assert run(*BRIEF).code == 0
    assert "It goes on from" in run(*BRIEF, "--out", WEIGHTS.parent).err
    assert list(Path().rglob("*.weights")) == [WEIGHTS]


def test_a_print_in_the_rules_does_not_bury_the_progress(write):
    write(GAME.replace("    deck.shuffle()", "    deck.shuffle()\n    print('dealing')"))
    done = subprocess.run([*COMMAND, *BRIEF], capture_output=True, text=True, check=True)
    assert (done.stderr.count("dealing"), "left out" in done.stderr) == (10, True)


def test_luck_that_is_not_the_table_s_is_refused_before_any_practice(run, write):
    write("import random\n" + GAME.replace("worth * int", "random.randint(1, 6) * int"))
    done = run(*BRIEF)
    assert (done.code, "check-game finds the line" in " ".join(done.err.split())) == (2, True)
    assert not WEIGHTS.exists()


SCORING = "            table.score("
FEATURES = "\n\n@duel.features\ndef facts(seen):\n    return {('low', 'no move'): 1}\n"
FAULTS = {
    "raises": (GAME.replace(SCORING, f"            [][worth]\n{SCORING}"), r"17.*IndexError"),
    "hangs": (GAME.replace(SCORING, f"            while 1: pass\n{SCORING}"), r"17: it ran for 1"),
    "policy": (GAME + POLICY.replace("min(", "sorted("), "one of the observation's moves"),
    "features": (GAME + FEATURES, "one of the moves"),
}


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_is_reported_with_the_author_s_line(run, write, monkeypatch, kind):
    monkeypatch.setattr(workers, "_HANG_SECONDS", 1 if kind == "hangs" else 30)
    write(FAULTS[kind][0])
    done = run(*BRIEF)
    assert done.code != 0
    assert re.search(rf"duel\.py:.*{FAULTS[kind][1]}", " ".join(done.err.split())), done.err
    assert not WEIGHTS.exists()


def test_check_game_tries_the_features(run, write):
    write(GAME + FEATURES)
    done = run("check-game", "duel.py", "--games", 2)
    assert (done.code, "one of the moves" in " ".join(done.out.split())) == (1, True)


@pytest.mark.parametrize(
    ("flags", "field"),
    [
        (["--minutes", "0"], "--minutes"),
        (["--minutes", "nan"], "--minutes"),
        (["--minutes", "1", "--effort", "1"], "--effort"),
        (["--from-shipped"], "--from-shipped"),
        (["--from", "nowhere"], "--from"),
        (["--also", "colour=1"], "colour"),
        (["--out", "duel.py"], "--out"),
    ],
)
def test_a_slip_is_named(run, flags, field):
    done = run(*TRAIN, *flags)
    assert (done.code, field in done.err) == (2, True)
