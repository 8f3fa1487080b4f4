"""Uses every part of an installed Facedown once. release.py runs it, outside the checkout."""

import json
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from urllib.request import Request, urlopen

import facedown

COMMAND = Path(sysconfig.get_path("scripts"), "facedown")


def command(*arguments: str, keys: str = "") -> str:
    done = subprocess.run([COMMAND, *arguments], input=keys, capture_output=True, text=True)
    assert done.returncode == 0, f"facedown {' '.join(arguments)}: {done.stderr}"
    return done.stdout


def check_installation() -> None:
    assert Path(facedown.__file__).is_relative_to(sys.prefix), facedown.__file__
    roots = {path.parts[0] for path in metadata.files("facedown") or []} - {".."}
    assert {root for root in roots if not root.endswith(".dist-info")} == {"facedown"}, roots


def play_every_game() -> None:
    for game in facedown.list_games().games:
        match = facedown.new_match(game.id, seed=1)
        bots = [bot.name for bot in game.bots]
        while not match.over:
            bot = bots[len(match.moves) % len(bots)]
            match.play(facedown.best_move(match.observation(match.turn), bot, iterations=100).move)
        assert match.winners


def use_the_commands() -> None:
    assert "tournament" in command("--help")
    assert "--web" in command("play", "--help")
    assert "Best move" in command("move", "positions/hasp.json")
    arguments = ["oh_hell", "--iterations", "100", "--save", "match.json"]
    # The dealer may not make one of the bids, and a key that is not on the menu does no harm.
    assert "Final score" in command("play", *arguments, keys="hint\n" + "0\n1\n" * 8)
    assert "judged" in command("review", "match.json", "--iterations", "100")
    arguments = ["hasp", "greedy", "random", "--deals", "4", "--jobs", "1", "--out", "results"]
    assert "greedy" in command("tournament", *arguments)
    assert "<svg" in Path("results/report.html").read_text(encoding="utf-8")


def call_both_ports(address: str, url: str) -> None:
    position = json.loads(Path("positions/hasp.json").read_text())
    expected = facedown.best_move(position, iterations=500, seed=1)
    with facedown.Client(address) as client:
        assert client.best_move(position, iterations=500, seed=1).candidates == expected.candidates
        try:
            client.best_move({"hasp": {}})
        except facedown.InvalidArgumentError as error:
            field = error.field
        assert "hasp" in field

    def fetch(path: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(url + path, data, {"Content-Type": "application/json"})) as response:
            return bytes(response.read())

    request = {"observation": position, "bot": {"iterations": 500, "seed": 1}}
    assert json.loads(fetch("/facedown.v1.BotService/GetMove", request))["move"] == expected.move
    table = {"game": "basketball", "players": [{}, {"bot": {"name": "greedy"}}]}
    assert json.loads(fetch("/facedown.v1.TableService/CreateTable", table))["tableId"]
    assert b"Facedown" in fetch("/")
    assert b"facedown_" in fetch("/metrics")


def serve() -> None:
    arguments = ["serve", "--port", "0", "--http-port", "0", "--data-dir", "data"]
    arguments += ["--log-level", "warning"]
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            call_both_ports(*(server.stdout.readline().split()[-1] for _ in range(2)))
        finally:
            server.terminate()
    assert server.returncode == 0 or sys.platform == "win32"


if __name__ == "__main__":
    check_installation()
    play_every_game()
    use_the_commands()
    serve()
    names = ("grpcio", "protobuf", "typer", "rich", "starlette", "uvicorn", "numpy", "scipy")
    print(", ".join(f"{name} {metadata.version(name)}" for name in names))
