"""The cases in tests/cases/, which come from a separate implementation of the rules."""

import pytest

import facedown
from tests.engine.dealing import hasp_match
from tests.engine.playing import read_cases

ERRORS = {
    "INVALID_ARGUMENT": facedown.InvalidArgumentError,
    "FAILED_PRECONDITION": facedown.FailedPreconditionError,
}


@pytest.mark.parametrize("name", ["hasp.jsonl", "basketball.jsonl"])
def test_legal_moves(name):
    cases = read_cases(name)
    assert len(cases) == 253
    for line, case in enumerate(cases, 1):
        assert facedown.legal_moves(case["observation"]) == sorted(case["legal"]), line


@pytest.mark.parametrize("case", read_cases("refused.jsonl"), ids=lambda case: case["why"])
def test_refusals(case):
    for call in (facedown.legal_moves, facedown.best_move):
        with pytest.raises(ERRORS[case["status"]]):
            call(case["observation"])


def test_whole_hasp_rounds_as_each_seat_sees_them():
    cases = read_cases("hasp_rounds.jsonl")
    assert len(cases) == 138
    for line, case in enumerate(cases, 1):
        for seat, hand in enumerate(case["hands"]):
            seen = {key: case[key] for key in ("rules", "dealer", "turnedUp", "moves")}
            held = [card for card in hand if f"play:{card}" not in case["moves"]]
            description = facedown.describe(
                {"hasp": seen | {"seat": seat, "hand": held, "scores": case["scoresBefore"]}}
            )
            sides = {description.hasp.seats[winner].side for winner in description.winners}
            assert list(description.scores) == case["scoresAfter"], line
            assert (description.hasp.result.reason == "tie") == case["tied"], line
            assert sides == {case["winner"]} - {None}, line
            assert description.phase == ("match_over" if sides else "round_over"), line


def test_whole_hasp_rounds_through_the_referee():
    for line, case in enumerate(read_cases("hasp_rounds.jsonl"), 1):
        match = hasp_match(case["hands"], case["dealer"], case["turnedUp"], case["rules"])
        for move in case["moves"]:
            assert match.round == 0, line
            match.play(move)
        before, after = case["scoresBefore"], case["scoresAfter"]
        assert match.over or match.round == 1, line
        assert match.scores == [new - old for old, new in zip(before, after, strict=True)], line
