import json
import subprocess

import pytest

import facedown
from facedown.search.review import plan_review, review
from facedown.v1.bot_service_pb2 import Bot, Candidate, GetMoveResponse
from tests.tables.seats import FACEDOWN

JUDGE = ["--bot", "ismcts", "--iterations", "2000"]


def played(game, seed, rules=None, first_call=None):
    """A match of greedy bots. With `first_call`, the first seat that can make that move does."""
    match = facedown.new_match(game, seed=seed, rules=rules)
    while not match.over:
        if first_call in match.legal_moves():
            match.play(first_call)
            first_call = None
        else:
            match.play(facedown.best_move(match.observation(match.turn), "greedy").move)
    return match


@pytest.fixture(scope="module")
def blunder():
    return played("hasp", 3, {"targetScore": 3}, "predict:all").record()


def run(*arguments, stdin=b""):
    command = [*FACEDOWN, "review", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def verdict_after(*searches):
    """Each search is (best's value, played move's value, their standard error, visits)."""
    record = played("oh_hell", 1).record()
    decision = plan_review(record, None, Bot())[1][0]
    other = next(move for move in decision.view.legal_moves() if move != decision.move)
    for best, value, error, visits in searches:
        assert decision.next_bot() is not None
        candidates = [
            Candidate(move=other, value=best, standard_error=error, visits=1000),
            Candidate(move=decision.move, value=value, standard_error=error, visits=visits),
        ]
        decision.add(GetMoveResponse(move=other, candidates=candidates))
    assert decision.next_bot() is None
    return decision.verdict()


def test_a_blunder_is_the_worst_move(blunder):
    result = review(blunder, "ismcts", iterations=5000)
    assert [[move.seat, move.move] for move in result.moves] == blunder["moves"]
    worst = max(result.moves, key=lambda move: move.loss)
    assert (worst.move, worst.best_move, worst.mistake) == ("predict:all", "predict:pass", True)
    assert worst.loss == pytest.approx(worst.best_value - worst.value)
    assert not worst.unjudged
    assert result == review(json.dumps(blunder), "ismcts", iterations=5000)


@pytest.mark.parametrize(
    ("searches", "mistake"),
    [
        ([(0.6, 0.4, 0.01, 500), (0.6, 0.45, 0.01, 500)], True),
        ([(0.6, 0.4, 0.01, 500), (0.5, 0.5, 0.01, 500)], False),
        ([(0.6, 0.4, 0.1, 500)], False),
        ([(0.6, 0.59, 0.0001, 5000)], False),
        ([(0.6, 0.0, 0.0, 2)], False),
        ([(0.6, None, None, 0)], False),
    ],
    ids=["clear twice", "not repeated", "noisy", "tiny", "two equal samples", "untried"],
)
def test_only_a_clear_and_repeated_loss_is_a_mistake(searches, mistake):
    assert verdict_after(*searches).mistake == mistake


def test_a_tiny_budget_finds_no_mistakes_in_sound_play():
    match = facedown.new_match("basketball", seed=2)
    while not match.over:
        observation = match.observation(match.turn)
        match.play(facedown.best_move(observation, "ismcts", iterations=3000, seed=1).move)
    moves = review(match, "ismcts", iterations=100).moves
    assert sum(move.loss > 0.05 for move in moves) > 10
    assert not any(move.mistake for move in moves)
    assert sum(move.unjudged for move in moves) > len(moves) / 2


def test_the_usual_budget_judges_every_move_even_where_a_proof_ends_it_early():
    moves = review(played("hasp", 2), seat=0).moves
    assert any(move.rough for move in moves)
    assert not any(move.unjudged for move in moves)


def test_hidden_cards_do_not_change_a_verdict():
    def first_bid(record):
        return review(record, "ismcts", iterations=500).moves[0]

    match = facedown.new_match("oh_hell", seed=5)
    seen = match.observation(match.turn).oh_hell
    match.play("bid:3")
    record = match.record()
    (event,) = (name for name, luck in record["chance"].items() if isinstance(luck, list))
    known = {*seen.hand, seen.turned_up}
    unseen = [card for card in record["chance"][event] if card not in known]
    redealt = [card if card in known else unseen.pop() for card in record["chance"][event]]
    assert redealt != record["chance"][event]
    assert first_bid(record | {"chance": record["chance"] | {event: redealt}}) == first_bid(record)


def test_one_seat_gets_the_same_verdicts_and_forced_moves_are_valued():
    match = played("oh_hell", 4)
    everyone = review(match, "ismcts", iterations=300)
    one = review(match, "ismcts", iterations=300, seat=2)
    assert list(one.moves) == [move for move in everyone.moves if move.seat == 2]
    assert (one.top_score, one.moves[-1].forced, one.moves[-1].HasField("value")) == (
        17,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("change", "settings", "field"),
    [
        ({}, {"bot": "greedy"}, "bot.name"),
        ({}, {"seat": 4}, "seat"),
        ({}, {"iterations": 0}, "bot.iterations"),
        ({"scores": [99, 0]}, {}, "scores"),
        ({"version": 2}, {}, "version"),
    ],
)
def test_refusals_name_the_field(blunder, change, settings, field):
    with pytest.raises(facedown.InvalidArgumentError) as refusal:
        review(blunder | change, **settings)
    assert refusal.value.field == field


def test_the_command_reads_a_line_of_a_tournament_file(blunder, tmp_path):
    file = tmp_path / "matches.jsonl"
    records = [played("oh_hell", 1, first_call="bid:7").record(), blunder | {"deal": 1}]
    file.write_bytes("".join(json.dumps(r) + "\r\n" for r in records).encode("utf-16"))
    code, out, _ = run(file, "--line", 2, *JUDGE)
    assert code == 0
    assert "winning chance" in out
    assert out.splitlines()[3].split()[3:6:2] == ["predict:all", "predict:pass"]
    _, out, _ = run(file, "--line", 1, *JUDGE)
    assert "expected score" in out
    assert "bid:7" in out
    assert "%" not in out
    for arguments, message in [([], "--line: is required"), (["--line", 3], "no record on line 3")]:
        code, out, err = run(file, *arguments)
        assert (code, out) == (2, "")
        assert message in err


def test_the_command_prints_json_for_an_indented_record(blunder):
    text = json.dumps(blunder, indent=2).encode("utf-8-sig")
    _, out, _ = run("-", "--json", *JUDGE, stdin=text)
    moves = json.loads(out)["moves"]
    assert [[move["seat"], move["move"]] for move in moves] == blunder["moves"]
