"""What `facedown tournament` gains from a second core, what its harness costs, and its memory."""

import argparse
import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

BOT = "ismcts:iterations=1000"


@dataclass(frozen=True)
class Run:
    matches: int
    seconds: float
    bot_seconds: float
    peak_mb: float


def run(*arguments: str, watch_memory: bool = False) -> Run:
    """The whole command, from its start to its reports."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-c", "from facedown._cli import main; main()", "tournament"]
        started, peak = time.perf_counter(), 0
        with psutil.Popen(
            [*command, *arguments, "--seed=0", "--out", out],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while watch_memory and process.poll() is None:
                with contextlib.suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                time.sleep(0.1)
        seconds = time.perf_counter() - started
        results = json.loads(Path(out, "results.json").read_bytes())
    thinking = sum(bot["moves"] * bot["msPerMove"] for bot in results["timings"].values())
    return Run(results["matches"], seconds, thinking / 1000, peak / 2**20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="a factor on every number of deals")
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()

    def deals(count: int) -> str:
        return f"--deals={max(round(count * options.size), 1)}"

    def cores(game: str, count: int, jobs: int) -> Run:
        return run(game, BOT, BOT, deals(count), f"--jobs={jobs}")

    pairs = [(cores("hasp", 120, 1), cores("hasp", 120, 2)) for _ in range(options.repeats)]
    ratios = [one.seconds / two.seconds for one, two in pairs]
    print(
        f"Two cores v one, {pairs[0][0].matches:,} matches of Hasp, {BOT}: "
        f"{statistics.median(ratios):.2f} times ({min(ratios):.2f}-{max(ratios):.2f})",
        flush=True,
    )
    singles = {
        "hasp": pairs[0][0],
        "basketball": cores("basketball", 200, 1),
        "oh_hell": cores("oh_hell", 1000, 1),
    }
    for game, one in singles.items():
        print(
            f"Time outside the bots' moves, start-up included, {game}: "
            f"{1 - one.bot_seconds / one.seconds:.1%} of {one.seconds:.1f} s",
            flush=True,
        )
    for count in (5000, 50_000):
        quick = run(
            "oh_hell", "random", "greedy", "--rule=tricks=2", deals(count), watch_memory=True
        )
        print(f"Peak memory of all processes, {quick.matches:,} matches: {quick.peak_mb:.1f} MB")


if __name__ == "__main__":
    main()
