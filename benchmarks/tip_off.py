"""The most that a player could gain at basketball's tip-off by knowing the expert's choices.

For each of its hands, the exploiter takes the card that does best against what the expert would
open with, over the hands that the expert may hold. Positions are valued by the expert. Choosing on
the same samples that score the choice can only overstate the gain.
"""

import argparse
import random
import statistics
from typing import Any

from scipy import stats
from strength import SEED

import facedown
from facedown.games.basketball.notation import kinds
from facedown.games.basketball.position import first_attacker

EXPLOITER, EXPERT = 0, 1


def opening(pile: list[str], hand: list[str]) -> str:
    position = {"basketball": {"seat": 0, "hand": hand, "pile": pile}}
    return facedown.best_move(position, iterations=150, seed=SEED).move.removeprefix("open:")


def exploiters_chance(pile: list[str], hands: list[list[str]], cards: list[str]) -> float:
    first = first_attacker(*kinds(cards))
    chances = []
    for seat in (EXPLOITER, EXPERT) if first is None else (first,):
        hand = list(hands[seat])
        hand.remove(cards[seat])
        seen: dict[str, Any] = {"seat": seat, "attacker": seat, "attackCards": cards}
        position = {"basketball": seen | {"hand": hand, "pile": pile}}
        value = facedown.best_move(position, iterations=40, seed=SEED).candidates[0].value
        chances.append(value if seat == EXPLOITER else 1 - value)
    return statistics.fmean(chances)


def gain_on_deal(deal: int, samples: int) -> float:
    position = facedown.new_match("basketball", seed=deal).observation(EXPLOITER)
    pile, hand = list(position.basketball.pile), list(position.basketball.hand)
    unseen, luck = list(facedown.describe(position).basketball.unseen), random.Random(deal)
    totals = dict.fromkeys(hand, 0.0)
    for _ in range(samples):
        other = luck.sample(unseen, 3)
        reply = opening(pile, other)
        for card in totals:
            totals[card] += exploiters_chance(pile, [hand, other], [card, reply]) / samples
    return max(totals.values()) - totals[opening(pile, hand)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--samples", type=int, default=30)
    options = parser.parse_args()
    gains = [gain_on_deal(SEED + deal, options.samples) for deal in range(options.deals)]
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    print(f"Winning chance gained: {statistics.fmean(gains):.2%} ({low:.2%} to {high:.2%})")


if __name__ == "__main__":
    main()
