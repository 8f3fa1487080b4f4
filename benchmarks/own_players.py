"""A simple rule player for each example game, as a person might describe good play."""

from collections import Counter

import facedown
from facedown.v1.game_pb2 import Observation

RANKS = "23456789TJQKA"


def _piles(observation: Observation) -> dict[str, list[str]]:
    """With an empty name for each card that the seat does not see."""
    piles = facedown.describe(observation).own.piles
    return {pile.name: list(pile.cards) or [""] * pile.size for pile in piles}


def _moves(observation: Observation) -> list[str]:
    return list(observation.own.log[-1].asked.moves)


def whist(observation: Observation) -> str:
    """Leads high, wins a trick as cheaply as it can unless its partner has it, or plays low."""
    trumps = next(event.shown.cards[0][0] for event in observation.own.log if event.shown.cards)
    trick = _piles(observation)["trick"]
    cards = sorted(_moves(observation), key=lambda card: (card[0] == trumps, RANKS.index(card[1])))
    if not trick:
        return max(cards, key=lambda card: RANKS.index(card[1]))

    def power(card: str) -> tuple[bool, bool, int]:
        return card[0] == trumps, card[0] == trick[0][0], RANKS.index(card[1])

    best = max(trick, key=power)
    partner_has_it = trick.index(best) == len(trick) - 2
    winners = [card for card in cards if power(card) > power(best) and not partner_has_it]
    return (winners or cards)[0]


def go_fish(observation: Observation) -> str:
    """Asks for the rank that it has most of, among the questions that have been put least."""
    held = Counter(card[1] for card in _piles(observation)[f"hand {observation.own.seat}"])
    asked = [event.answered for event in observation.own.log]
    return max(_moves(observation), key=lambda move: (-asked.count(move), held[move[-1]]))


def crazy_eights(observation: Observation) -> str:
    """Saves its eights, and stays in the suit that it has most of."""
    hand = _piles(observation)[f"hand {observation.own.seat}"]
    suits = Counter(card[0] for card in hand if card[1] != "8")
    return max(_moves(observation), key=lambda move: (move[1:] != "8", suits[move[0]]))


def poker(observation: Observation) -> str:
    """Bets a pair or a king, calls with a queen, and gives up a jack."""
    piles = _piles(observation)
    rank = piles[f"hand {observation.own.seat}"][0][1]
    strong = rank == "K" or any(card[1] == rank for card in piles["shared"])
    wishes = ["raise", "bet"] * strong + ["check"] + ["call"] * (strong or rank == "Q") + ["fold"]
    return next(move for move in wishes if move in _moves(observation))
