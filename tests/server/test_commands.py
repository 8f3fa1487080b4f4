"""`facedown move`, `analyze` and `bench`."""

import json

import pytest

import facedown
from facedown._cli import position
from facedown.engine.registry import GAMES
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import BAD_CARD, HASP, NOT_ON_TURN, POSITIONS

SAMPLE = POSITIONS / "hasp.json"
BUDGET = ("--bot", "ismcts", "--iterations", 400, "--seed", 1)


@pytest.mark.parametrize("file", sorted(POSITIONS.glob("*.json")), ids=lambda file: file.name)
def test_move_shows_the_position_and_ranks_every_move(run, file):
    result = run("move", file, *BUDGET, "--beliefs", "--threads", 2)
    description = facedown.describe(file.read_bytes())
    answer = facedown.best_move(file.read_bytes(), "ismcts", iterations=400, seed=1, threads=2)
    assert (result.code, result.err) == (0, "")
    assert result.out.startswith(description.text)
    assert GAMES[description.game].value_name in result.out
    assert "unseen card" in result.out
    rows = [line.split()[:2] for line in result.out.splitlines() if "+/-" in line]
    figures = [f"~{c.value:.0%}" if c.rough else f"{c.value:.1%}" for c in answer.candidates]
    assert rows == [[c.move, figure] for c, figure in zip(answer.candidates, figures, strict=True)]


def test_move_reads_stdin_and_asks_a_server_with_a_token(run, start_server, monkeypatch):
    address = start_server(token="sesame").address
    local = json.loads(
        run("move", "-", *BUDGET, "--json", stdin=json.dumps(HASP).encode("utf-16")).out
    )
    assert "needs a token" in run("move", SAMPLE, "--server", address).err
    monkeypatch.setenv("FACEDOWN_TOKEN", "sesame")
    remote = json.loads(run("move", SAMPLE, *BUDGET, "--json", "--server", address).out)
    assert remote["candidates"] == local["candidates"]


@pytest.mark.parametrize(
    ("stdin", "flags", "words"),
    [
        (b"", (), "empty"),
        (b"{", (), "not JSON"),
        (b"[" * 60_000, (), "nested too deeply"),
        (b"[" * 5_000_000, (), "larger than the limit"),
        (BAD_CARD, (), "hasp.hand[0]"),
        (NOT_ON_TURN, (), "seat 1 is to move"),
        (HASP, ("--bot", "oracle"), "bot.name"),
        (HASP, ("--time-ms", 10**8), "from 1 to 60000"),
        (HASP, ("--iterations", 10**30), "bot.iterations"),
        (HASP, ("--threads", 0), "bot.threads"),
        (HASP, ("--seed", -1), "bot.seed"),
        (HASP, ("--server", "nowhere"), "HOST:PORT"),
    ],
    ids=range(12),
)
@pytest.mark.parametrize("command", ["move", "analyze"])
def test_bad_input_exits_2_with_its_cause(run, command, stdin, flags, words):
    data = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
    result = run(command, "-", *flags, stdin=data)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_a_file_that_cannot_be_read_is_named(run, tmp_path):
    for file in (tmp_path, tmp_path / "[red]\x1b[2J.json"):
        result = run("move", file)
        assert result.code == 2
        assert f"cannot read {tmp_path}" in result.err
        assert "\x1b" not in result.err


def test_another_servers_text_cannot_steer_the_terminal():
    answer = pb.GetMoveResponse(move="\x1b[2J", candidates=[pb.Candidate(move="\x1b[2J")])
    assert position.answer_text(facedown.describe(HASP), answer).count(r"\x1b[2J") == 2


@pytest.mark.parametrize(
    ("lowest_wins", "title", "score"),
    [(False, "expected score", "-12.50"), (True, "expected score (lowest is best)", "12.50")],
)
def test_a_game_that_only_a_server_has_is_valued_in_its_scores(lowest_wins, title, score):
    own = {"plays_for_score": True, "lowest_wins": lowest_wins}
    described = pb.DescribeResponse(game="elsewhere", observation={"own": {}}, own=own)
    stay = pb.Candidate(move="stay", value=-12.5, standard_error=0.25, visits=40)
    text = position.answer_text(described, pb.GetMoveResponse(move="stay", candidates=[stay]))
    assert " ".join(text.split()).endswith(f"move {title} visits stay {score} +/- 0.25 40")


def test_analyze_prints_progress_apart_from_its_result(run, server):
    flags = ("--bot", "ismcts", "--iterations", 300_000, "--interval-ms", 10)
    result = run("analyze", SAMPLE, *flags)
    assert "play:B6" in result.err
    assert "300,000 iterations" in result.out
    lines = run("analyze", SAMPLE, *flags, "--json", "--server", server.address).out.splitlines()
    assert ["stoppedBy" in json.loads(line) for line in lines[-2:]] == [False, True]


def test_the_bench_signature_follows_the_search_and_not_the_clock(run):
    def signature(*flags):
        return json.loads(run("bench", "--json", "--bot", "ismcts", *flags).out)["signature"]

    first = signature("--iterations", 200)
    assert f"Signature: {first}" in run("bench", "--bot", "ismcts", "--iterations", 200).out
    assert signature("--iterations", 201) != first
    assert signature("--iterations", 200, "--threads", 2) != first


def test_version(run):
    assert run("--version").out == f"facedown {facedown.__version__}\n"
