"""Whether the expert's value of `none` in Hasp is honest: what it says, and what then happens.

The match is one round, so a value is the chance that the call holds. A weak hand that gives it some
chance is made to call, and experts play the round out.
"""

import argparse
import statistics
from itertools import count

from best_response import SEED, share

import facedown
from facedown.engine.match import Match

NONE = "predict:none"
WEAK, SOME_CHANCE = 20, 0.05
"""The most that the hand's strengths add up to, and the least value at a first look."""


def value_of_none(match: Match, iterations: int, seed: int) -> float:
    seen = match.observation(match.turn)
    answer = facedown.best_move(seen, iterations=iterations, seed=seed, threads=1)
    return next(candidate.value for candidate in answer.candidates if candidate.move == NONE)


def play(match: Match, bot: str, iterations: int | None = None) -> None:
    seen = match.observation(match.turn)
    match.play(facedown.best_move(seen, bot, iterations=iterations, seed=1, threads=1).move)


def call(seed: int, iterations: int) -> tuple[float, bool] | None:
    """The stated chance and the result, if the deal has a hand to call from."""
    match = facedown.new_match("hasp", seed=seed, rules={"targetScore": 1})
    play(match, "instinct")
    while NONE in match.legal_moves():
        strengths = [int(card[1:]) for card in match.observation(match.turn).hasp.hand]
        is_weak = max(strengths) <= 6 and sum(strengths) <= WEAK
        if is_weak and value_of_none(match, iterations // 4, 0) > SOME_CHANCE:
            # A second search, since the first was picked for its hope.
            stated, side = value_of_none(match, iterations, 1), match.sides[match.turn]
            match.play(NONE)
            while not match.over:
                play(match, "expert", iterations)
            return stated, match.scores[side] > 0
        play(match, "instinct")
        play(match, "instinct")
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--iterations", type=int, default=1000)
    options = parser.parse_args()
    calls = filter(None, (call(seed, options.iterations) for seed in count(SEED)))
    stated, held = zip(*(next(calls) for _ in range(options.calls)), strict=True)
    print(f"It says {statistics.fmean(stated):.1%}, and the call holds in {share(held)}")


if __name__ == "__main__":
    main()
