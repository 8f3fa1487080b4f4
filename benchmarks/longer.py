"""What the expert gains from 100 ms over 10 ms, where a tournament is too coarse to tell.

It plays itself at 10 ms. Wherever 100 ms would move otherwise, a third and longer search with
another seed values both moves. That judge shares their networks, and so their blind spots.
"""

import argparse
import statistics

from scipy import stats
from strength import SEED

import facedown

SHORT_MS, LONG_MS, JUDGE_MS = 10, 100, 200
# By game: the rules, and the deals.
PLANS = {"hasp": ({"targetScore": 1}, 80), "oh_hell": ({}, 50), "basketball": ({}, 20)}


def gain_of_one_seat(match: facedown.Match, deal: int) -> float:
    """In units of a candidate's value, as the mean over the seats."""
    gain = 0.0
    while not match.over:
        position = match.observation(match.turn)
        short = facedown.best_move(position, time_ms=SHORT_MS, seed=3 * deal).move
        long = facedown.best_move(position, time_ms=LONG_MS, seed=3 * deal + 1).move
        if long != short:
            judged = facedown.best_move(position, time_ms=JUDGE_MS, seed=3 * deal + 2)
            values = {candidate.move: candidate.value for candidate in judged.candidates}
            gain += values[long] - values[short]
        match.play(short)
    return gain / match.seats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(PLANS))
    for game in parser.parse_args().games:
        rules, deals = PLANS[game]
        gains = [
            gain_of_one_seat(facedown.new_match(game, seed=deal, rules=rules), deal)
            for deal in range(SEED, SEED + deals)
        ]
        low, high = stats.ttest_1samp(gains, 0).confidence_interval()
        mean = statistics.fmean(gains)
        print(f"{game}: {deals} deals, {mean:+.2%} a seat ({low:+.2%} to {high:+.2%})", flush=True)


if __name__ == "__main__":
    main()
