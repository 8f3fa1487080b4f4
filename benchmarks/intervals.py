"""How often a candidate's 95% interval holds the mean of its value over seeds."""

import argparse
from collections import defaultdict
from statistics import fmean

from strength import SEED

import facedown
from facedown.engine.registry import GAMES


def covered(match: facedown.Match, iterations: int, seeds: int) -> list[bool]:
    by_move = defaultdict(list)
    for seed in range(seeds):
        answer = facedown.best_move(match.observation(match.turn), iterations=iterations, seed=seed)
        for candidate in answer.candidates:
            by_move[candidate.move].append(candidate)
    found = []
    for candidates in by_move.values():
        mean = fmean(candidate.value for candidate in candidates)
        # A value that never varies would be covered for nothing.
        if any(abs(candidate.value - mean) > 1e-6 for candidate in candidates):
            found += [abs(c.value - mean) <= 1.96 * c.standard_error for c in candidates]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--iterations", type=int, nargs="+", default=[300, 2000])
    parser.add_argument("--positions", type=int, default=30)
    parser.add_argument("--seeds", type=int, default=25)
    options = parser.parse_args()
    for game in options.games:
        for iterations in options.iterations:
            found = []
            for deal in range(options.positions):
                match = facedown.new_match(game, seed=SEED + deal)
                while len(match.moves) < deal * 7 % 24 or len(match.legal_moves(match.turn)) < 2:
                    position = match.observation(match.turn)
                    match.play(facedown.best_move(position, "strong", seed=deal).move)
                    if match.over:
                        break
                else:
                    found += covered(match, iterations, options.seeds)
            print(f"{game}, {iterations}: {fmean(found):.1%} of {len(found):,}", flush=True)


if __name__ == "__main__":
    main()
