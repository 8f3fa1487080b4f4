"""`facedown bench`."""

import hashlib
import json
import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

import facedown
from facedown._cli import position

if TYPE_CHECKING:
    from facedown.v1.game_pb2 import Observation

_POSITIONS_A_GAME = 8


def register(app: typer.Typer) -> None:
    app.command()(bench)


def bench(
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot", metavar="NAME", help="Repeatable.", show_default="ismcts and the strongest"
        ),
    ] = None,
    iterations: Annotated[int, typer.Option(metavar="N", help="For each position.")] = 20_000,
    threads: position.Threads = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Time the search on fixed positions. The signature changes only when play does."""
    from facedown.engine.game import cpu_features
    from facedown.engine.registry import BUILT_IN

    signature = hashlib.blake2b(digest_size=8)
    rows: list[dict[str, Any]] = []
    for game in [game for game in facedown.list_games().games if game.id in BUILT_IN]:
        observations = _positions(game.id)
        for bot in dict.fromkeys(bots or ("ismcts", game.default_bot)):
            began = time.perf_counter()
            answers = [
                facedown.best_move(
                    observation, bot, iterations=iterations, threads=threads, seed=seed
                )
                for seed, observation in enumerate(observations)
            ]
            seconds = time.perf_counter() - began
            for answer in answers:
                signature.update(
                    json.dumps([(c.move, c.visits) for c in answer.candidates]).encode()
                )
            done = sum(answer.iterations for answer in answers)
            rows.append(
                {
                    "game": game.id,
                    "bot": bot,
                    "iterations": done,
                    "iterationsPerSecond": round(done / seconds),
                }
            )
    if as_json:
        found = {"results": rows, "signature": signature.hexdigest(), "cpuFeatures": cpu_features()}
        print(json.dumps(found, indent=2))
        return
    lines = [
        [r["game"], r["bot"], f"{r['iterations']:,}", f"{r['iterationsPerSecond']:,}"] for r in rows
    ]
    print(position.columns([["game", "bot", "iterations", "a second"], *lines]))
    print(f"\nProcessor features: {', '.join(cpu_features()) or 'none'}")
    print(f"Signature: {signature.hexdigest()}")


def _positions(game: str) -> list["Observation"]:
    """Real choices, spread over one seeded match."""
    match, choices = facedown.new_match(game, seed=1), []
    while not match.over:
        observation = match.observation(match.turn)
        if len(match.legal_moves()) > 1:
            choices.append(observation)
        match.play(facedown.best_move(observation, "greedy", seed=1).move)
    return [
        choices[index * len(choices) // _POSITIONS_A_GAME] for index in range(_POSITIONS_A_GAME)
    ]
