"""Observations as JSON, copies, records, replay, and review."""

import copy
import json
import pickle
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict, MessageToJson

import facedown
from facedown.engine.loading import load_file
from facedown.engine.match import restore
from tests.own.helpers import forget_games, play_out, some_way_in  # noqa: F401

STYLES = Path(__file__).with_name("styles.py")


def test_every_style_of_game_is_observed_copied_recorded_and_played_by_a_bot():
    for game in load_file(STYLES):
        match = some_way_in(game.id)
        seen = json.loads(MessageToJson(match.observation(match.turn)))
        assert facedown.legal_moves(seen) == match.legal_moves()
        assert facedown.best_move(seen, iterations=10).move in match.legal_moves()
        before = match.record()
        twins = [match.copy(), copy.deepcopy(match), pickle.loads(pickle.dumps(match))]
        records = [play_out(twin).record() for twin in twins]
        assert match.record() == before
        assert records == [play_out(match).record()] * 3
        restored = restore(json.loads(json.dumps(records[0])))
        assert restored.observation(0) == match.observation(0)


def test_an_observation_reads_as_the_story_of_the_game(load):
    version = load()
    match = facedown.new_match("high", seed=1)
    luck = match.record()["chance"]
    assert MessageToDict(match.observation(1)) == {
        "own": {
            "rules": {"game": "high", "version": version, "options": {"rounds": 1}},
            "seat": 1,
            "log": [
                {"pile": {"name": "deck", "cards": ["S2", "S3", "S4"]}},
                {"pile": {"name": "hand 0", "seenBy": [0]}},
                {"pile": {"name": "hand 1", "seenBy": [1]}},
                {"shuffled": {"pile": "deck", "count": 3}},
                {"moved": {"pile": "deck", "to": "hand 0", "count": 1}},
                {
                    "moved": {
                        "pile": "deck",
                        "to": "hand 1",
                        "count": 1,
                        "cards": [luck["shuffle/0"][1]],
                    }
                },
                {"rolled": {"sides": 6, "result": luck["roll/0"] + 1}},
                {"announced": f"Die: {luck['roll/0'] + 1}"},
                {"asked": {"seat": 0}},
            ],
        }
    }
    description = facedown.describe(match.observation(1))
    assert description.text == f"deck: 1 card\nhand 0: 1 card\nhand 1: {luck['shuffle/0'][1]}"
    assert (list(description.to_move), list(description.legal_moves)) == ([0], [])


@pytest.mark.parametrize(
    ("place", "event", "words"),
    [
        (0, {}, r"log\[0\]: is empty"),
        (3, {"shuffled": {"pile": "dek", "count": 3}}, r"log\[3\].shuffled.pile: 'dek' is not"),
        (4, {"moved": {"pile": "deck", "to": "hand 0", "count": 1}}, "must list 1 card"),
        (4, {"moved": {"pile": "deck", "to": "hand 0", "count": 1, "cards": ["S9"]}}, "in no pile"),
        (5, {"moved": {"pile": "deck", "to": "hand 1", "count": 1, "cards": ["S2"]}}, "not seen"),
        (7, {"announced": "Die: 7"}, r"log\[7\]: no deal fits"),
        (8, {"asked": {"seat": 0, "moves": ["show"]}}, r"log\[8\]: no deal fits"),
        (8, {"announced": "Well?"}, "must end with a question"),
    ],
)
def test_an_observation_that_cannot_be_is_refused_at_its_event(load, place, event, words):
    load()
    seen = MessageToDict(facedown.new_match("high", seed=1).observation(0))
    seen["own"]["log"][place] = event
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        facedown.best_move(seen, iterations=1)


def test_a_record_holds_no_code_and_is_replayed_and_reviewed(load, run, tmp_path):
    load()
    record = play_out(facedown.new_match("high", seed=1)).record()
    (tmp_path / "record.json").write_text(text := json.dumps(record))
    assert not any(word in text for word in ("yield", "worth", ".py"))
    done = run("replay", tmp_path / "record.json", "--load", tmp_path / "high.py")
    assert (done.code, "Verified" in done.out) == (0, True)
    done = run(
        "review", tmp_path / "record.json", "--load", tmp_path / "high.py", "--iterations", 9
    )
    assert done.code == 0, done.err


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda record: record.update(scores=[9, 9]), "scores: is"),
        (lambda record: record.update(moves=[[0, "fold"]]), r"moves\[0\]: fold is not one of"),
        (lambda record: record.update(moves=[[1, "show"]]), r"moves\[0\]: seat 0 is to move"),
        (lambda record: record["chance"].pop("roll/0"), "chance.roll/0: is missing"),
        (lambda record: record["chance"].update({"shuffle/0": ["S2"] * 3}), "chance.shuffle/0"),
        (lambda record: record.update(game="higher"), "game: "),
    ],
)
def test_a_record_that_was_tampered_with_is_refused(load, change, words):
    load()
    record = play_out(facedown.new_match("high", seed=1)).record()
    change(record)
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        restore(record)
