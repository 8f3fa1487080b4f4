"""The engine in Chromium, as the tables of docs/browser.md: its speed, its size and its start.

Chromium and this process take turns at the same searches. Rates are by processor time.
"""

import argparse
import gzip
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from google.protobuf.json_format import MessageToDict
from playwright.sync_api import Browser, Page, sync_playwright

import facedown
from facedown.engine.loading import load_file
from facedown.engine.registry import BUILT_IN
from facedown.v1.game_pb2 import Observation

WHIST = Path(__file__).resolve().parent.parent / "examples/games/whist.py"
BOTS = ("expert", "ismcts")
MOVES_IN = {"hearts": 12, "basketball": 2, "hasp": 2}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
SEARCH = """async (request) => {
  const { call } = await import("./js/api.js");
  return (await call("BotService/GetMove", request)).move;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosted(game: str, weights: Path | None) -> Iterator[tuple[Path, str]]:
    with TemporaryDirectory() as folder:
        command: list[str | Path] = [Path(sys.executable).with_name("facedown"), "site", game]
        if game == "whist":
            command += ["--load", WHIST, "--weights", weights or "none"]
        subprocess.run([*command, "--out", folder], check=True, capture_output=True)
        handler = partial(QuietHandler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            yield Path(folder), f"http://127.0.0.1:{host.server_port}/"
            host.shutdown()


def download(folder: Path, game: str) -> str:
    """Compressed: what a match needs, with the largest of the game's networks, and then all."""
    files = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    sizes = {file: min(len(data), len(gzip.compress(data))) / 1e6 for file, data in files.items()}
    networks = sorted(sizes[file] for file in folder.glob(f"engine/{game}-*.pack"))
    whole = sum(sizes.values())
    return f"{whole - sum(networks[:-1]):.1f} MB | {whole:.1f} MB"


def first_play(game: str, seed: int) -> Observation:
    """The positions of speed.py."""
    match, moves = facedown.new_match(game, seed=seed), MOVES_IN.get(game, 4)
    while len(match.moves) < moves or len(match.legal_moves()) == 1:
        match.play(facedown.best_move(match.observation(match.turn), "greedy", seed=1).move)
    return match.observation(match.turn)


class Clock:
    """The processor time of the threads of the browser's workers, from Linux's own count."""

    def __init__(self, browser: Browser) -> None:
        self._session = browser.new_browser_cdp_session()
        self._seconds: dict[int, float] = {}

    def __call__(self) -> float:
        for process in self._session.send("SystemInfo.getProcessInfo")["processInfo"]:
            for thread in Path(f"/proc/{process['id']}/task").glob("*"):
                with suppress(OSError):
                    if (thread / "comm").read_text().startswith("DedicatedWorker"):
                        nanoseconds = int((thread / "schedstat").read_text().split()[0])
                        self._seconds[int(thread.name)] = nanoseconds / 1e9
        return sum(self._seconds.values())


def share(page: Page, clock: Clock, game: str, bot: str, weights: Path | None, turns: int) -> str:
    """Of the native iterations a second, in whole calls that take 0.3 s natively."""
    shares = []
    for seed in range(turns + 1):
        observation = first_play(game, seed)
        native = partial(facedown.best_move, observation, bot, seed=1, weights=weights)
        began = time.process_time()
        trial = native(time_ms=50).iterations
        iterations = round(0.3 * trial / (time.process_time() - began))
        began = time.process_time()
        move = native(iterations=iterations).move
        seconds, began = time.process_time() - began, clock()
        budget = {"name": bot, "iterations": iterations, "seed": 1}
        answer = page.evaluate(SEARCH, {"observation": MessageToDict(observation), "bot": budget})
        shares.append(seconds / (clock() - began))
        assert answer == move
    # The first has let the browser optimise the code.
    del shares[0]
    return f"{statistics.median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"


def start(page: Page, clock: Clock, url: str, game: str, turns: int) -> str:
    """From opening the page again to the expert's first move, on a budget of one iteration."""
    page.goto(url)
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    request = {"observation": MessageToDict(first_play(game, 0)), "bot": {"iterations": 1}}
    waits, works = [], []
    for _ in range(turns):
        page.goto(f"{url}engine/NOTICE.txt")
        began, worked = time.monotonic(), clock()
        page.goto(url)
        page.wait_for_selector("[data-key=deal]")
        page.evaluate(SEARCH, request)
        waits.append(time.monotonic() - began)
        works.append(clock() - worked)
    return f"{statistics.median(waits):.1f} s | {statistics.median(works):.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=[*BUILT_IN, "whist"])
    parser.add_argument("--weights", type=Path, help="for Whist")
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--starts", type=int, default=3)
    arguments = parser.parse_args()
    load_file(WHIST)
    sizes, times = "Download | With every variant", "To the first move | The worker's part"
    print(f"| Site | `expert` | `ismcts` | {sizes} | {times} |\n{'|---' * 7}|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        clock = Clock(browser)
        for game in arguments.games:
            weights = arguments.weights if game == "whist" else None
            with hosted(game, weights) as (folder, url), browser.new_context() as context:
                page = context.new_page()
                page.set_default_timeout(120_000)
                starting = start(page, clock, url, game, arguments.starts)
                shares = [share(page, clock, game, bot, weights, arguments.turns) for bot in BOTS]
                cells = (game, *shares, download(folder, game), starting)
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
