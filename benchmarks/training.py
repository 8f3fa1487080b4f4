"""The figures of docs/training.md: bots from `facedown train`. Times are processor time."""

import argparse
import math
import resource
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import cast

import clocked
from strength import SEED

import facedown
from facedown.authoring.declaring import AuthoredGame
from facedown.authoring.learning.model import Model
from facedown.engine.loading import load_file
from facedown.engine.registry import authored_games
from facedown.search.weights import UNTRAINED, Weights, read_weights
from facedown.training.authored.duel import Player, duel
from facedown.training.authored.gauge import gauge
from facedown.training.authored.progress import Strength
from facedown.v1.game_pb2 import Observation
from facedown.v1.own_pb2 import OwnRules

ROOT = Path(__file__).resolve().parents[1]
FILES = [*ROOT.glob("examples/games/*.py")]
FILES += [ROOT / f"tests/own/{name}_games.py" for name in ("large", "learned")]


def train(game: str, out: Path, flags: list[str]) -> None:
    source = str(authored_games()[game].source)
    command = [sys.executable, "-c", "from facedown._cli import main; main()", "train", game]
    subprocess.run([*command, "--load", source, "--out", out, "--deals", "0", *flags], check=True)
    size = (out / game / "bot.weights").stat().st_size / 1e6
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
    print(f"{game}: a file of {size:.2f} MB; the largest process so far took {memory:.0f} MB")


def latency(game: str, weights: Path) -> None:
    """A whole call of `instinct`, in the last tenth of five matches."""
    late = []
    for seed in range(SEED, SEED + 5):
        match, times = facedown.new_match(game, seed=seed), []
        while not match.over:
            seen, began = match.observation(match.turn), time.process_time()
            answer = facedown.best_move(seen, "instinct", seed=len(match.moves), weights=weights)
            times += [time.process_time() - began] * (len(answer.candidates) > 1)
            match.play(answer.move)
        late += times[-1 - len(times) // 10 :]
    print(f"{game}: a late move takes {1000 * statistics.median(late):.2f} ms", flush=True)


def player(text: str, weights: Weights) -> Player:
    """Such as instinct, expert@100, untrained@100 or compiled@10, with the ms of a move."""
    bot, _, ms = text.partition("@")
    if bot == "compiled":
        return partial(compiled_ismcts, float(ms))
    if bot == "untrained":
        bot, weights = "expert", UNTRAINED
    return partial(clocked.play_with, weights, bot=bot, ms=float(ms or 1e6))


def strength_of(game: str, players: tuple[Player, Player], deals: int, seconds: float) -> Strength:
    spec, seeds = cast(AuthoredGame, authored_games()[game]), range(SEED, SEED + deals)
    return Strength.of(duel(spec, OwnRules(), players, seeds, seconds, clock=time.process_time))


def instinct(game: str, weights: Weights, deals: int) -> None:
    """Against the game's policy. It builds no observations, so it is far quicker than a duel."""
    setup = cast(AuthoredGame, authored_games()[game]).definition.setup(OwnRules())
    model = Model.from_bytes(weights.files[game])
    strength = Strength.of(gauge(model, setup, setup.policy, SEED, math.inf, deals))
    print(f"{game}: instinct {strength.against('the policy')}, {deals} deals", flush=True)


def compiled_ismcts(ms: float, observation: Observation) -> str:
    """The compiled game's search, in a position of `plain_oh_hell`."""
    log, seat = observation.own.log, observation.own.seat
    dealt = {
        event.moved.to: list(event.moved.cards) for event in log if event.moved.pile == "stock"
    }
    answers = [event.answered for event in log if event.HasField("answered")]
    hand = [card for card in dealt[f"hand {seat}"] if card not in answers]
    position = {"rules": {"players": 4, "tricks": 7}, "seat": seat, "dealer": 3, "hand": hand}
    moves = [f"{'bid' if answer.isdigit() else 'play'}:{answer}" for answer in answers]
    fields = position | {"turned_up": dealt["turned up"][0], "moves": moves}
    return clocked.play(Observation(oh_hell=fields), "ismcts", ms).partition(":")[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="train passes other flags on")
    parser.add_argument("figure", choices=["train", "latency", "instinct", "duel"])
    parser.add_argument("games", nargs="+")
    parser.add_argument("--bots", nargs=2, default=["expert@100", "greedy"], help=player.__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=math.inf, help="of a duel, at most")
    parser.add_argument("--load", type=Path, action="append", default=[])
    parser.add_argument("--weights", type=Path, default=Path("weights"))
    options, flags = parser.parse_known_args()
    for path in (*FILES, *options.load):
        load_file(path)
    for game in options.games:
        if options.figure == "train":
            train(game, options.weights, flags)
        elif options.figure == "latency":
            latency(game, options.weights)
        elif options.figure == "instinct":
            instinct(game, read_weights(options.weights), options.deals)
        else:
            first, second = (player(bot, read_weights(options.weights)) for bot in options.bots)
            strength = strength_of(game, (first, second), options.deals, options.seconds)
            ours, theirs = options.bots
            print(f"{game}: {ours} {strength.against(theirs)}, {strength.deals} deals", flush=True)


if __name__ == "__main__":
    main()
