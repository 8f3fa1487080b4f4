"""What the expert's adaptive trust is worth among players whom its policy does not explain.

It plays single rounds of Hasp with three such players, one of them its partner. Each way of
reading them gets the same deals.
"""

import argparse
from functools import partial
from statistics import fmean
from typing import Any

from scipy import stats
from strength import SEED
from techniques import choose, trick_knowledge

import facedown

READINGS: dict[str, dict[str, Any]] = {
    "adaptive trust": {},
    "fixed trust": {"opponent_types": [(1, 0.8, 0.03)], "partner_sharpening": 1},
    "no inference": {"opponent_types": ()},
}


def wins(deal: int, others: str, reading: str) -> bool:
    match = facedown.new_match("hasp", seed=deal, rules={"targetScore": 1})
    while not match.over:
        position = match.observation(match.turn)
        if match.turn == 0:
            match.play(choose(position, partial(trick_knowledge, **READINGS[reading])))
        else:
            match.play(facedown.best_move(position, others, seed=deal).move)
    return 0 in match.winners


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000)
    deals = range(SEED, SEED + parser.parse_args().deals)
    for others in ("random", "greedy"):
        results = {name: [float(wins(deal, others, name)) for deal in deals] for name in READINGS}
        adaptive = results.pop("adaptive trust")
        print(f"among {others}, adaptive trust wins {fmean(adaptive):.1%}")
        for name, won in results.items():
            low, high = stats.ttest_rel(adaptive, won).confidence_interval()
            lead = fmean(adaptive) - fmean(won)
            print(f"  {lead:+.1%} ({low:+.1%} to {high:+.1%}) on {name}", flush=True)


if __name__ == "__main__":
    main()
