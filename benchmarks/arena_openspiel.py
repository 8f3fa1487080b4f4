"""One of our bots against OpenSpiel's C++ ISMCTSBot in OpenSpiel's own game, on paired deals.

Unlike in a tournament, the peer is handed the true state here, as it expects. Its resampler keeps
the cards that are out of play where they are, so it knows them and our bot does not.
"""

import argparse
import random
import statistics

import pyspiel
from scipy import stats

from facedown.openspiel import FacedownBot

PLAYERS, TRICKS = 4, 7


def lead_on_deal(game: pyspiel.Game, deal: int, ours: pyspiel.Bot, peer: pyspiel.Bot) -> float:
    """Our mean score less the peer's, over both ways of seating them in turn."""
    luck, dealt = random.Random(deal), game.new_initial_state()
    while dealt.is_chance_node():
        dealt.apply_action(luck.choice(dealt.legal_actions()))
    lead = 0.0
    for our_parity in (0, 1):
        state = dealt.clone()
        while not state.is_terminal():
            bot = ours if state.current_player() % 2 == our_parity else peer
            state.apply_action(bot.step(state))
        scores = state.returns()
        lead += sum(scores[our_parity::2]) - sum(scores[1 - our_parity :: 2])
    return lead / PLAYERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default="ismcts")
    parser.add_argument("--time-ms", type=int, default=20)
    parser.add_argument("--peer-time-ms", type=int, default=20)
    parser.add_argument("--exploration", type=float, default=12, help="the peer's")
    parser.add_argument("--deals", type=int, default=500)
    parser.add_argument("--first-deal", type=int, default=0)
    options = parser.parse_args()
    game = pyspiel.load_game("oh_hell", {"players": PLAYERS, "num_tricks_fixed": TRICKS})
    ours = FacedownBot(game, options.bot, time_ms=options.time_ms)
    peer = pyspiel.ISMCTSBot(
        1,
        pyspiel.RandomRolloutEvaluator(1, 2),
        options.exploration,
        0,
        final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        max_wall_clock_time=options.peer_time_ms / 1000,
    )
    deals = range(options.first_deal, options.first_deal + options.deals)
    leads = [lead_on_deal(game, deal, ours, peer) for deal in deals]
    low, high = stats.ttest_1samp(leads, 0).confidence_interval()
    print(
        f"{options.bot} at {options.time_ms} ms less OpenSpiel at {options.peer_time_ms} ms, "
        f"{len(leads)} deals: {statistics.fmean(leads):+.2f} points ({low:+.2f} to {high:+.2f})"
    )


if __name__ == "__main__":
    main()
