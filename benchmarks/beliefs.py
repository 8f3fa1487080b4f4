"""How well the expert's beliefs match where the cards really were, in self-play."""

import argparse
import math
import statistics
from collections import defaultdict

from scipy import stats
from strength import SEED

import facedown

GAMES = {"hasp": {"targetScore": 1}, "oh_hell": {}, "hearts": {"rounds": 1}, "basketball": {}}
FIRST = {"hearts": 12}
BINS = 5


def guesses(match: facedown.Match, bot: str) -> list[tuple[float, bool]]:
    """Each chance that the bot gives to an unseen card being in a place, and whether it is."""
    position = match.observation(match.turn)
    answer = facedown.best_move(position, bot, iterations=1, seed=SEED, beliefs=True)
    hands = {}
    for seat in set(range(match.seats)) - {match.turn}:
        seen = getattr(match.observation(seat), match.game)
        hands[f"seat:{seat}"] = list(seen.hand)
        for card in getattr(seen, "own_known", ()):
            hands[f"seat:{seat}"].remove(card)
    found = []
    for belief in answer.beliefs:
        holder = next((name for name, hand in hands.items() if belief.card in hand), None)
        if holder:
            hands[holder].remove(belief.card)
        for place in belief.places:
            found.append(
                (place.chance, place.name == holder if holder else place.name not in hands)
            )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
    options = parser.parse_args()
    for game in options.games:
        bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
        gains, losses = [], []
        for deal in range(SEED, SEED + options.deals):
            match = facedown.new_match(game, seed=deal, rules=GAMES[game])
            bits: dict[str, list[float]] = {"expert": [], "ismcts": []}
            while not match.over:
                # Every fifth turn, from the first at which all hands are whole.
                if len(match.moves) >= FIRST.get(game, 1) and len(match.moves) % 5 == deal % 5:
                    for bot, cost in bits.items():
                        found = guesses(match, bot)
                        cost += [-math.log2(chance) for chance, right in found if right]
                        for guess in found if bot == "expert" else ():
                            bins[min(int(guess[0] * BINS), BINS - 1)].append(guess)
                position = match.observation(match.turn)
                iterations = 30 if game == "basketball" else 1000
                match.play(facedown.best_move(position, iterations=iterations, seed=deal).move)
            if bits["expert"]:
                losses.append(statistics.fmean(bits["ismcts"]))
                gains.append(losses[-1] - statistics.fmean(bits["expert"]))
        low, high = stats.ttest_1samp(gains, 0).confidence_interval()
        print(
            f"{game}: uniform beliefs cost {statistics.fmean(losses):.3f} bits a card, and the "
            f"expert's {statistics.fmean(gains):.3f} less ({low:.3f} to {high:.3f})"
        )
        for _, found in sorted(bins.items()):
            said, was = (statistics.fmean(column) for column in zip(*found, strict=True))
            print(f"  said {said:.1%}, was {was:.1%}, in {len(found):,} cases", flush=True)


if __name__ == "__main__":
    main()
